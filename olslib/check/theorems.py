"""Give marks for a proof."""

import sys
from collections.abc import Sequence
from typing import Any

from olslib.check.finding import Finding, right
from olslib.check.score import Score, conclude

_FAULTS = {
    "false": ("false step", "is false"),
    "unjustified": ("step not justified", "is true, but not justified"),
    "ill-formed": ("ill-formed step", "is ill-formed"),
    "unverified": ("step not verified", "could not be verified"),
}


def proof(name: str, *, points: float, hints: Sequence[str] = ()) -> Score:
    """Check the cell `%%proof name` against the theorem called `name`, with credit for progress."""
    namespace = sys._getframe(1).f_globals
    try:
        theorem = namespace[name]
    except KeyError:
        return conclude(name, _missing("the cell that states the theorem"), points, hints)
    try:
        text = namespace[f"{name}_proof"]
    except KeyError:
        text = None
    if not isinstance(text, str):
        return conclude(
            name, _missing(f"your proof, in a cell that starts `%%proof {name}`"), points, hints
        )
    return conclude(name, _judge(name, theorem.check(text)), points, hints)


def _missing(cell: str) -> Finding:
    return Finding("not attempted", 0, f"First run {cell}.")


def _judge(name: str, report: Any) -> Finding:
    if not report.attempted:
        advice = f"Write your proof under `%%proof {name}`, in place of the two lines there."
        return Finding("not attempted", 0, advice)
    if report.complete:
        return right("The proof is complete.")
    status: Any = "partial" if report.progress else "wrong"
    for line in report.lines:
        if line.status in _FAULTS:
            mistake, verdict = _FAULTS[line.status]
            step = line.text.strip()
            diagnosis = f"Line {line.number}, `{step}`, {verdict}. {line.message}".strip()
            return Finding(status, report.progress, diagnosis, mistake=mistake, step=step)
    diagnosis = "Every step holds, but they do not yet join the two sides of the goal."
    return Finding(status, report.progress, diagnosis, mistake="goal not reached")
