"""Finds the tests that cannot run in the judge, by trying them on the master's own answers."""

import functools
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.engine.plan import jobs
from autograder.engine.sandbox.attempt import Attempt, run_to_end
from autograder.engine.types import Cell, Limits

_trying = threading.Lock()  # so that a whole class waits for one trial


@dataclass(frozen=True)
class Trial:
    beside: frozenset[str]  # the tests that must run in one process with the student's code
    theirs: dict[str, bytes]  # the master's files that are part of an answer: not for the judge


def try_master(
    cells: Sequence[Cell],
    files: Mapping[str, bytes],
    editable: Sequence[str],
    limits: Limits,
    sandbox: bool,
    markers: tuple[str, str],
) -> Trial:
    master = jobs.solved(cells), tuple(files.items()), frozenset(editable)
    with _trying:
        return _try_master(*master, limits, sandbox, markers)


@functools.lru_cache(maxsize=32)
def _try_master(
    cells: tuple[Cell, ...],
    contents: tuple[tuple[str, bytes], ...],
    editable: frozenset[str],
    limits: Limits,
    sandbox: bool,
    markers: tuple[str, str],
) -> Trial:
    """Set aside the tests that fail, until the rest all pass without them."""
    plan, files = jobs.plan_of(cells, markers), dict(contents)
    beside = plan.intrusive
    theirs = {name: files[name] for name in editable & files.keys()}
    # `olslib.check` is made to work in the judge, so long as the answers are in the notebook.
    doubtful = {i: c for i, c in enumerate(cells) if c.id in plan.plain or (theirs and c.points)}
    while left := {i: cell for i, cell in doubtful.items() if cell.id not in beside}:
        run = run_to_end(jobs.across(cells, beside, limits, markers), files, theirs, sandbox)
        failed = {cell.id for i, cell in left.items() if not _passed(run, i, cell.points)}
        if not failed and run.rewritten <= theirs.keys():
            break
        beside |= failed
        theirs |= {name: files[name] for name in run.rewritten}
    return Trial(beside, theirs)


def _passed(run: Attempt, position: int, points: float) -> bool:
    report = run.runs.get(position, {})
    shown = report.get("outputs", []) + report.get("ending", [])
    raised = any("ename" in output for output in shown)  # the only sign, if it has no points
    return run.score(position) == points and not (raised or report.get("obstacles"))
