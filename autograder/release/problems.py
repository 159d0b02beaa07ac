"""What stands in the way of a release, and where."""

from dataclasses import dataclass

from nbformat import NotebookNode

from autograder.course import Course
from autograder.errors import CourseError


@dataclass(frozen=True)
class Problem:
    file: str  # relative to the homework's source folder
    place: str  # empty when the whole file is meant
    cause: str

    def __str__(self) -> str:
        return f"{self.file}{self.place and ', '}{self.place}: {self.cause}"


def refuse(course: Course, hw: str, problems: list[Problem]) -> None:
    """Raises if there is any problem."""
    if problems:
        lines = "".join(f"\n  {problem}" for problem in problems)
        raise CourseError(
            f"{hw} is not sound, so its release is left as it was. In {course.source(hw)}:{lines}"
        )


def grading(cell: NotebookNode) -> dict:
    """The cell's nbgrader metadata, empty for an ordinary cell."""
    return cell.metadata.get("nbgrader", {})


def cell_name(notebook: NotebookNode, index: int) -> str:
    """A cell as its author can find it: by position, and by id or else its first words."""
    cell = notebook.cells[index]
    label = grading(cell).get("grade_id") or cell.source.strip().partition("\n")[0][:40]
    return f"cell {index + 1} ({label})" if label else f"cell {index + 1}"
