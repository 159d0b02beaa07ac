"""Finds the tests that fail a right answer only because the judge is a separate process."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from autograder import engine
from autograder.master import Master

_known: dict[tuple, set[str]] = {}


def out_of_reach(
    master: Master, cells: list[engine.Cell], limits: engine.Limits, sandbox: bool
) -> set[str]:
    """The tests in which the master's own solutions would score more in a single process."""
    solved = tuple(replace(c, source=c.master_source) for c in cells if c.role != "scratch")
    key = (master.fingerprint, solved, limits)
    if key not in _known:
        run = partial(engine.run_notebook, files=master.files, limits=limits, sandbox=sandbox)
        apart = zip(solved, run(solved, hidden_markers=master.hidden_markers), strict=True)
        lost = {c.id: r.score for c, r in apart if r.score is not None and r.score < c.points}
        together = run([replace(cell, role="scratch") for cell in solved]) if lost else []
        _known[key] = {r.id for r in together if r.id in lost and _scores_more(r, lost[r.id])}
    return _known[key]


def _scores_more(run: engine.CellRun, score: float) -> bool:
    """By nbgrader's rules, for a test that ran as an ordinary cell."""
    for output in run.outputs:
        if output["output_type"] == "error" or output.get("name") == "stderr":
            return False
        if output["output_type"] == "execute_result":
            with suppress(KeyError, ValueError):
                return float(output["data"]["text/plain"]) > score
    return True
