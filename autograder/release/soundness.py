"""Grades the master's answers and the blank notebook, just as a student's will be graded."""

import math
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder.engine.types import Limits
from autograder.grading.submission import grade_submission
from autograder.master import Master, MasterNotebook
from autograder.pages.verdicts import verdicts
from autograder.release.answered import answered, model_answers
from autograder.release.problems import Problem
from autograder.results import Cell, Result
from autograder.submission.folder import Submission


def try_out(
    master: Master, released: dict[str, bytes], limits: Limits
) -> tuple[list[Problem], list[Problem]]:
    """What makes the homework unsound, and the errors that cost no point."""
    solved = released | {
        _file(book): answered(released[_file(book)], model_answers(book))
        for book in master.notebooks
    }

    def grade(files: dict[str, bytes]) -> Result:
        # Only the instructor's code runs, so this works where nothing can be confined.
        return grade_submission(master, Submission(files=files), limits, sandbox=False)

    with ThreadPoolExecutor() as pool:
        best, blank = pool.map(grade, [solved, released])
    problems: list[Problem] = []
    warnings: list[Problem] = []
    for book in master.notebooks:
        own_file = _completed_by_students(master, book)
        problems += _problems(book, best, blank, has_answers=not own_file)
        if own_file:
            cause = f"students complete {own_file}, so its tests are not proven to pass."
            warnings.append(Problem(_file(book), "", cause))
        else:
            warnings += _raised(book, best)
    return problems, warnings


def _completed_by_students(master: Master, book: MasterNotebook) -> str:
    """A file that the notebook uses and students edit. It goes out as it is, so has no answers."""
    code = "\n".join(cell.source for cell in book.cells if cell.cell_type == "code")
    used = (
        file for file in master.editable if re.search(rf"\b{re.escape(Path(file).stem)}\b", code)
    )
    return next(used, "")


def _raised(book: MasterNotebook, best: Result) -> Iterator[Problem]:
    solved = best.cells(book.name)
    for number, cell in enumerate(book.cells, 1):
        if cell.id in solved and (error := _error(solved[cell.id])):
            cause = f"with the master's answers, it raises {error}"
            yield Problem(_file(book), f"cell {number} ({cell.id})", cause)


def _problems(
    book: MasterNotebook, best: Result, blank: Result, has_answers: bool
) -> Iterator[Problem]:
    solved, untouched = best.cells(book.name), blank.cells(book.name)
    if book.cells and not solved:
        yield Problem(_file(book), "", f"it cannot be graded. {' '.join(best.notes)}")
        return
    first_error = ""
    for number, cell in enumerate(book.cells, 1):
        place = f"cell {number} ({cell.id})"
        if not (run := solved.get(cell.id)):
            continue
        if run.problem:
            yield Problem(_file(book), place, f"with the master's answers, it {run.problem}")
        elif cell.kind != "test":
            if not first_error and (error := _error(run)):
                first_error = f"Before it, {place} raised {error}"
        elif has_answers and (not math.isclose(run.score or 0, cell.points) or _error(run)):
            earns = f"the master's answers earn {run.score or 0:g} of {cell.points:g} points."
            causes = [earns, _error(run), *_complaints(run), first_error]
            yield Problem(_file(book), place, " ".join(filter(None, causes)))
        elif cell.id in untouched and (free := untouched[cell.id].score):
            cause = (
                f"a blank notebook earns {free:g} of {cell.points:g} points. "
                "Make the test depend on the student's answer."
            )
            yield Problem(_file(book), place, cause)


def _error(cell: Cell) -> str:
    errors = (item for item in cell.outputs if item["output_type"] == "error")
    return next((f"{e['ename']}: {e['evalue']}".rstrip(": .") + "." for e in errors), "")


def _complaints(cell: Cell) -> list[str]:
    return [found.text for found in verdicts(cell.outcomes) if found.status != "right"]


def _file(book: MasterNotebook) -> str:
    return f"{book.name}.ipynb"
