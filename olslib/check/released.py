"""Checks as students get them: one line in the test cell, and numbers in a folded cell.

Every check's `Score` can say what students need of it, as a kind of check and its arguments.
`olscourse release` packs those, `load` unpacks them and `problem` runs them.
"""

import binascii
import sys
import zlib
from collections.abc import Callable
from typing import Any

from olslib.check import answers, functions, plots, sampling, theorems
from olslib.check.outcome import Outcome
from olslib.check.packing import pack, unpack
from olslib.check.score import Score, total

VERSION = 1
# Students' notebooks hold these names and the arguments of these functions.
KINDS: dict[str, Callable[..., Score]] = {
    "number": answers.number,
    "choice": answers.choice,
    "function": functions.released,
    "samples": sampling.released,
    "plot": plots.released,
    "proof": theorems.proof,
}
_NOT_LOADED = (
    "Run the cells at the top of the notebook first, with the folded one that loads the checks. "
    "If there is no such cell, the homework must be released again, by `olscourse release`."
)

Checks = list[tuple[str, dict[str, Any]]]  # each has its kind and its arguments
_problems: dict[str, Checks] = {}


def problem(label: str) -> Score:
    """Check one problem. In a master no numbers are loaded, and the hidden lines do the work."""
    if label not in _problems:
        outcome = Outcome(label, "not attempted", 0, 0, _NOT_LOADED, _NOT_LOADED, "not loaded")
        return Score([(outcome, ())])
    notebook = sys._getframe(1).f_globals
    # A check looks for the answer among the globals of its caller.
    return total(
        *(
            eval("check(**arguments)", notebook, {"check": KINDS[kind], "arguments": arguments})
            for kind, arguments in _problems[label]
        )
    )


def load(packed: str) -> None:
    """Take in the numbers of every problem in a notebook."""
    try:
        content = unpack(packed)
    except (binascii.Error, zlib.error):
        raise ValueError("This cell was changed. Copy it from a fresh download.") from None
    if content["version"] > VERSION:
        raise ValueError("This homework needs a newer olslib. Install the course again.")
    _problems.clear()
    _problems.update(content["problems"])


def numbers(score: Any) -> Checks:
    """What students get of a master's test cell, given its last value."""
    if not isinstance(score, Score) or not 0 < len(score.releases) == len(score.cards):
        raise ValueError(
            "End the cell with a check, or a `check.total` of checks, other than `again` and "
            "`simulation`."
        )
    return [release() for release in score.releases]


def packed(problems: dict[str, Checks]) -> str:
    """What `load` takes."""
    return pack({"version": VERSION, "problems": problems})
