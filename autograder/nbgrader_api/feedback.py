"""Makes nbgrader's commands and buttons write and release our feedback, and none that is stale."""

from nbgrader.converters import GenerateFeedback
from nbgrader.exchange.default import ExchangeReleaseFeedback

import autograder.nbgrader_api.mends  # noqa: F401 (every use of the Formgrader loads this module)
from autograder.course import Course, matching
from autograder.errors import CourseError
from autograder.grading.records import is_graded, refresh, require_fresh
from autograder.lms.feedback import return_by_exchange
from autograder.nbgrader_api.refusals import reported_by
from autograder.nbgrader_api.takeover import Takeover
from autograder.wording import counted


class Feedback(Takeover):
    """Named by `c.GenerateFeedback.exporter_class`.

    The stock command would keep a page that lacks the latest marks, and pass over unreadable work.
    """

    @staticmethod
    def run(converter: GenerateFeedback, course: Course, hw: str) -> None:
        if is_graded(course, hw) or hw == converter.coursedir.assignment_id:  # and not by a pattern
            whom = counted(len(_refresh(course, hw, converter.coursedir.student_id)), "student")
            converter.log.info("The feedback on %s is up to date for %s.", hw, whom)


class ReleaseFeedback(ExchangeReleaseFeedback):
    """Named by `c.ExchangeFactory.release_feedback`. It does what `export --to exchange` does."""

    def start(self) -> None:
        course = Course(self.coursedir.root, self.config)
        wanted = matching(course.assignments(), self.coursedir.assignment_id)
        if not (graded := [hw for hw in wanted if is_graded(course, hw)]):
            super().start()
        for hw in graded:
            with reported_by(self):
                students = _refresh(course, hw, self.coursedir.student_id or "*")
                held = return_by_exchange(course, hw, students)
                for student, reason in held.items():
                    self.log.warning("Feedback not released to %s: %s.", student, reason)
                if len(held) == len(students):
                    raise CourseError(f"No feedback on {hw} could go through the exchange.")
            self.log.info(
                "Released feedback for %s.", counted(len(students) - len(held), "student")
            )


def _refresh(course: Course, hw: str, pattern: str) -> list[str]:
    """Brings every page up to date that can be, and returns the students who were asked for."""
    grades = {grade.student: grade for grade in refresh(course, hw)}
    chosen = [grades[student] for student in matching(grades, pattern)]
    require_fresh(hw, chosen)
    return [grade.student for grade in chosen if grade.status != "missing"]
