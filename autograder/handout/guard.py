"""The last look at a notebook before students get it."""

from pathlib import Path

import nbformat

from autograder.course import Course
from autograder.errors import CourseError
from autograder.markers import course_markers
from autograder.nbgrader_api.checksum import checksum


def check_no_solutions(course: Course, path: Path) -> None:
    """Refuse a master copied here by mistake, or a student version that someone has filled in."""
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a notebook: {error}") from error
    markers = [kind.begin for kind in course_markers(course)]
    for number, cell in enumerate(notebook.cells, start=1):
        found = [marker for marker in markers if marker in cell.source]
        # nbgrader stamps each cell that it releases with a checksum.
        grading = cell.metadata.get("nbgrader", {})
        if grading.get("solution") and grading.get("checksum") != checksum(
            cell.source, cell.cell_type, grading
        ):
            found.append("an answer that is not the released stub")
        if found:
            raise CourseError(
                f"Cell {number} of {path} holds {found[0]}, so nothing was published. "
                "`olscourse release` writes the student version afresh."
            )
