"""From a download or the exchange to submitted/."""

from pathlib import Path

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lms.download import File, open_download
from autograder.lms.exchange import sort_exchange
from autograder.lms.filing import Filed, file_all
from autograder.lms.plain import sort_plain
from autograder.lms.record import Record
from autograder.lms.sorting import Sorted, sort_lms


def collect(record: Record, path: Path | None, source: str | None) -> tuple[Sorted, Filed]:
    """Collect from `path`, as `source` if that is given and otherwise as its names suggest."""
    course = record.course
    if path is None:
        found = sort_exchange(course, record.hw)
        return found, file_all(record, found)
    submitted, place = course.folder("submitted"), path.resolve()
    if place.is_relative_to(submitted) or submitted.is_relative_to(place):
        raise CourseError(f"{path} overlaps {submitted}. Name the download itself.")
    with open_download(path) as files:
        found = sort_download(course, record.hw, files, source)
        filed = file_all(record, found)
    _note_names(record, filed.new + filed.updated)
    return found, filed


def sort_download(course: Course, hw: str, files: list[File], source: str | None) -> Sorted:
    """Every file ends up either placed or left, with a reason."""
    notebooks = [path.stem for path in course.source(hw).glob("*.ipynb")]
    work = [file for file in files if not file.is_litter]
    found = None if source == "folder" else sort_lms(work, hw, notebooks, source)
    if found is None and source in (None, "folder"):
        others = [name for name in course.assignments() if name != hw]
        found = sort_plain(work, hw, notebooks, others)
    found = found or Sorted(str(source))
    placed = {item.file for item in found.placed}
    for file in files:
        if file.is_litter:
            found.left[file.path] = "left behind by a program, not handed in"
        elif file not in placed:
            found.left.setdefault(file.path, f"not named like a {found.source.title()} submission")
    return found


def _note_names(record: Record, students: list[str]) -> None:
    """Give the gradebook the LMS's names, except where it has a name already."""
    names = {student: record.attempts[student][-1].name for student in students}
    if not any(names.values()):
        return

    from autograder.nbgrader_api.students import add_names

    add_names(record.course, {student: name for student, name in names.items() if name})
