"""The last look at a notebook before students get it."""

from pathlib import Path

import nbformat
from nbgrader.utils import compute_checksum, is_solution

from autograder.course import Course
from autograder.errors import CourseError

MARKERS = {
    "ClearSolutions.begin_solution_delimeter": "BEGIN SOLUTION",
    "ClearHiddenTests.begin_test_delimeter": "BEGIN HIDDEN TESTS",
    "ClearMarkScheme.begin_mark_scheme_delimeter": "BEGIN MARK SCHEME",
}


def check_no_solutions(course: Course, path: Path) -> None:
    """Refuse a master copied here by mistake, or a student version that someone has filled in."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a notebook: {error}") from error
    markers = [course.setting(option, default) for option, default in MARKERS.items()]
    for number, cell in enumerate(notebook.cells, start=1):
        found = [marker for marker in markers if marker in cell.source]
        # nbgrader stamps each cell that it releases with a checksum.
        if is_solution(cell) and cell.metadata.nbgrader.get("checksum") != compute_checksum(cell):
            found.append("an answer that is not the released stub")
        if found:
            raise CourseError(
                f"Cell {number} of {path} holds {found[0]}, so nothing was published. "
                "`olscourse release` writes the student version afresh."
            )
