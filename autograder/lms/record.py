"""What `collect` knows about an assignment: who handed in what, when, and through which LMS."""

from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path

from autograder.course import Course
from autograder.stored import read_record, write_record
from autograder.times import find_zone, to_utc


@dataclass(frozen=True)
class Attempt:
    source: str  # canvas, moodle, blackboard, brightspace, exchange or folder
    name: str = ""  # the student's, as the LMS spells it
    prefix: str = ""  # what the LMS put before each file's name; feedback goes back under it
    time: str = ""  # ISO, with no offset if the LMS gave none
    serial: int = 0  # Canvas has no times, but numbers its uploads in order
    late: bool = False
    has_notebook: bool = False
    digest: str = ""


class Record:
    """collected/HW/record.json. Each student's attempts are in order, the latest last."""

    def __init__(self, course: Course, hw: str) -> None:
        self.course = course
        self.folder = course.root / "collected" / hw
        stored = read_record(self.folder / "record.json")
        self.deadline_zone: str = stored.get("deadline_zone", "")
        self.lms_zone: str = stored.get("lms_zone", "")
        self.attempts: dict[str, list[Attempt]] = {
            student: [Attempt(**attempt) for attempt in attempts]
            for student, attempts in stored.get("attempts", {}).items()
        }

    def save(self) -> None:
        attempts = {student: [asdict(a) for a in made] for student, made in self.attempts.items()}
        zones = {"deadline_zone": self.deadline_zone, "lms_zone": self.lms_zone}
        write_record(self.folder / "record.json", {**zones, "attempts": attempts})
        (self.folder / ".gitignore").write_text("*\n")

    def current(self, student: str) -> Attempt | None:
        """The attempt to grade: the latest, unless it has no notebook and an earlier one has."""
        made = self.attempts.get(student, [])
        candidates = [attempt for attempt in made if attempt.has_notebook] or made
        return candidates[-1] if candidates else None

    @property
    def zone(self) -> str:
        """Where the LMS's clock is, if anyone has said."""
        return (
            self.lms_zone or self.deadline_zone or self.course.setting("NbGraderAPI.timezone", "")
        )

    def shelf(self, student: str) -> Path:
        """Where the attempts that are not graded are kept."""
        return self.folder / "earlier" / student

    def handed_in(self, attempt: Attempt) -> datetime | None:
        """When, in UTC. None if the LMS gave no time, or one whose zone we do not know."""
        if not attempt.time:
            return None
        time = datetime.fromisoformat(attempt.time)
        if time.tzinfo:
            return to_utc(time)
        return to_utc(time, find_zone(self.zone)) if self.zone else None


def collection_notes(course: Course, hw: str) -> dict[str, list[str]]:
    """What a TA should know about how each student's work arrived."""
    record = Record(course, hw)
    notes: dict[str, list[str]] = {}
    for student, made in record.attempts.items():
        current = record.current(student)
        notes[student] = ["Canvas marks this as late."] if current and current.late else []
        if current != made[-1]:
            notes[student].append("The last attempt has no notebook, so an earlier one is graded.")
        elif len(made) > 1:
            notes[student].append(f"The latest of {len(made)} attempts is graded.")
    return notes
