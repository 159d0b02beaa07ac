"""Give marks for a proof."""

import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from olslib.check.finding import Finding, right
from olslib.check.outcome import Status
from olslib.check.score import Score, conclude

if TYPE_CHECKING:
    from olslib.proofs import Report

_FAULTS = {
    "false": "false step",
    "unjustified": "step not justified",
    "ill-formed": "ill-formed step",
    "unverified": "step not verified",
}


def proof(name: str, *, points: float, hints: Sequence[str] = ()) -> Score:
    """Check the cell `%%proof name` against the theorem called `name`, with credit for progress."""
    return conclude(name, _find(name, sys._getframe(1).f_globals), points, hints).released_as(
        "proof"
    )


def _find(name: str, namespace: Mapping[str, Any]) -> Finding:
    theorem, text = _fetch(namespace, name), _fetch(namespace, f"{name}_proof")
    if not hasattr(theorem, "check"):
        return _missing("the cell that states the theorem")
    if not isinstance(text, str):
        return _missing(f"your proof, in a cell that starts `%%proof {name}`")
    return _judge(name, theorem.check(text))


def _fetch(namespace: Mapping[str, Any], name: str) -> Any:
    try:
        return namespace[name]  # not `.get`, which a grader's namespace could not intercept
    except KeyError:
        return None


def _missing(cell: str) -> Finding:
    return Finding("not attempted", 0, f"First run {cell}.")


def _judge(name: str, report: "Report") -> Finding:
    if not report.attempted:
        advice = f"Write your proof under `%%proof {name}`, in place of the two lines there."
        return Finding("not attempted", 0, advice)
    if report.complete:
        return right("The proof is complete.")
    status: Status = "partial" if report.progress else "wrong"
    waits = report.waits_for_a_person
    reader = " A person will read this proof and mark it." if waits else ""
    if line := report.first_failure:
        mistake, step = line.fallacy or _FAULTS[line.status], " ".join(line.text.split())
        diagnosis = f"Line {line.number}: `{step}`\n{line.message}{reader}"
        return Finding(status, report.progress, diagnosis, mistake=mistake, step=step, waits=waits)
    diagnosis = reader.strip() or "Every step holds, but they do not yet reach the goal."
    return Finding(status, report.progress, diagnosis, mistake="goal not reached", waits=waits)
