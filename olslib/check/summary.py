"""Where a student stands: every problem of the homework, with what its checks last said."""

import ast
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from olslib.check import score
from olslib.check.outcome import Outcome
from olslib.check.overview import Part, Row, Summary
from olslib.notebook.history import Run, digest, history
from olslib.notebook.saved import saved_cells


class Graded(NamedTuple):
    """A cell that carries points. `olscourse release` lists them in the summary's cell."""

    kind: str  # "test", "manual" or "task"
    id: str
    digest: str  # of its text as released
    points: float


def summary(*, points: float = 0, outline: Sequence[tuple] = ()) -> Summary | None:
    """Every problem with its latest result. `olscourse release` fills in `outline`.

    Without one, as in a master, it lists the checks that have run, out of `points` if given.
    """
    from IPython import get_ipython

    shell = get_ipython()
    if shell and not hasattr(shell, "kernel"):
        return None  # the grader runs the checks in another process, so none is known here
    if not outline:
        rows = [Row(name, [_part(outcome)]) for name, outcome in score.latest.items()]
        if (rest := round(points - sum(o.points for o in score.latest.values()), 6)) > 0:
            rows.append(Row("Other checks", [Part("not run", rest)]))
        return Summary(rows)
    saved = saved_cells()
    return Summary(
        Row(heading, [part for cell in cells for part in _parts(Graded(*cell), saved)], anchor)
        for heading, anchor, cells in outline
    )


def _parts(cell: Graded, saved: dict[str, str]) -> Iterator[Part]:
    if cell.kind == "manual" and cell.id in saved:
        is_blank = digest(saved[cell.id]) in (cell.digest, digest(""))
        yield Part("not written" if is_blank else "written", cell.points)
    elif cell.kind != "test":
        yield Part("by hand", cell.points)
    elif run := history.runs.get(cell.digest):
        parts = _scored(run, cell.points)
        # The grader too comes back to a check whose answer may lie further down.
        is_blank = any(part.state == "not attempted" for part in parts)
        if is_blank or any(history.revised.get(name, 0) > run.number for name in _names(run)):
            parts = _scored(_run_again(run), cell.points)
        yield from parts
    else:
        yield Part("not run", cell.points)


def _names(run: Run) -> set[str]:
    """The names that a test may depend on."""
    names = set(re.findall(r"\w+", run.source))
    names |= {outcome.name for outcome, _ in getattr(run.value, "cards", ())}
    return names | {f"{name}_proof" for name in names}


def _scored(run: Run, points: float) -> list[Part]:
    """A test cell's result, by nbgrader's rules if it is no check of ours."""
    if isinstance(run.value, score.Score):
        parts = [_part(outcome) for outcome, _ in run.value.cards]
        hidden = round(points - sum(part.points for part in parts), 6)
        if points and hidden == points:  # the checks' numbers are not loaded
            return [Part("not run", points)]
        return [*parts, Part("recorded", hidden)] if hidden > 0 else parts
    if run.error:
        is_blank = run.error in ("NotImplementedError", "NameError")
        return [Part("not attempted" if is_blank else "wrong", points)]
    if type(run.value) is float and 0 <= run.value < points:
        return [Part("partial" if run.value else "wrong", points, run.value)]
    return [Part("right", points, points)]


def _run_again(run: Run) -> Run:
    """Run a test cell out of sight, leaving the student's names as they are."""
    from IPython.utils.capture import capture_output

    shell, value = history.shell, None
    namespace: dict[str, Any] = dict(shell.user_ns)
    try:
        with capture_output():
            cell = shell.transform_ast(ast.parse(shell.transform_cell(run.source)))
            last = cell.body.pop() if cell.body and isinstance(cell.body[-1], ast.Expr) else None
            exec(compile(cell, "<check>", "exec"), namespace)
            if last:
                value = eval(compile(ast.Expression(last.value), "<check>", "eval"), namespace)
    except Exception as error:
        return Run(run.number, run.source, type(error).__name__, None)
    return Run(run.number, run.source, "", value)


def _part(outcome: Outcome) -> Part:
    earned = 0 if outcome.status == "recorded" else outcome.earned
    return Part(outcome.status, outcome.points, earned, outcome.name)
