"""Which of a gradebook's columns is the homework's. A wrong guess would overwrite grades."""

import re

from autograder.errors import CourseError
from autograder.lms.gradebooks import Column, Gradebook
from autograder.lms.sheet import Sheet, squash

HOMEWORK = (
    r"(?:hw|homework|problem\W*set|pset|ps|assignment)[\W_]*([0-9]+(?:[._-][0-9]+)*+)(?![a-z])"
)
OTHER_WORK = "quiz|exam|midterm|final|test|attendance|participation|project|essay|total"


def choose_column(
    kind: Gradebook, sheet: Sheet, hw: str, wanted: str | None, out_of: float
) -> Column:
    columns = kind.columns(sheet)
    if kind.name == "moodle":  # a worksheet is for one assignment
        return columns[0]
    if wanted:
        matches = [c for c in columns if _parts(sheet.header[c.index]) == _parts(wanted)]
        matches = matches or [c for c in columns if _parts(c.title) == _parts(wanted)]
    else:
        matches = [c for c in columns if _parts(c.title) == _parts(hw)]
        matches = matches or [c for c in columns if _number(c.title) == (_number(hw) or -1)]
        if not matches and len(columns) == 1 and _is_free(kind, sheet, columns[0], hw):
            matches = columns
    if len(matches) == 1:
        return matches[0]
    if not matches and (not columns or kind.name == "csv"):
        added = kind.add_column(sheet, wanted or hw, f"{out_of:g}")
        if added:
            return added
    if not columns:
        raise CourseError(
            f"{sheet.name} has no grade column. Create one in the LMS, and download it again."
        )
    problem = "more than one column" if matches else "no column"
    titles = "".join(f"\n  {sheet.header[column.index]}" for column in matches or columns)
    raise CourseError(
        f"{sheet.name} has {problem} for {wanted or hw}. Choose one with --column TITLE:{titles}"
    )


def _parts(title: str) -> list[str]:
    """The same for lab03 and `Lab 3`, but not for hw1.1 and `HW 11`."""
    pieces = map(squash, re.split("([0-9]+)", title))
    return [piece.lstrip("0") for piece in pieces if piece]


def _number(title: str) -> list[str] | None:
    """2 from hw02, `Homework 2: OLS` or `Problem Set #2`."""
    match = re.search(rf"\b{HOMEWORK}", title, re.IGNORECASE)
    return _parts(match[1]) if match else None


def _is_free(kind: Gradebook, sheet: Sheet, column: Column, hw: str) -> bool:
    """A download of one column is meant for us, unless it has grades or another's name."""
    ours, theirs = ({int(n) for n in re.findall("[0-9]+", text)} for text in (hw, column.title))
    graded = any(re.search("[0-9]", row[column.index]) for row in kind.students(sheet))
    other = any(word not in hw.lower() for word in re.findall(OTHER_WORK, column.title.lower()))
    return not graded and not other and theirs <= ours
