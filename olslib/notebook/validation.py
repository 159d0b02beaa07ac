"""A check's result in words, for nbgrader's Validate, which would call any score partial credit."""

import sys
from typing import Any

UNJUDGED = "Only its form is checked here. Whether it is right is judged after you hand in."
FAULTS = {"not attempted": "Not attempted.", "partial": "Partly right.", "wrong": "Not right yet."}


def report_score(score: Any) -> None:
    for outcome, _ in score.cards:
        # Validate fails a cell that writes to stderr, and shows what it wrote.
        if outcome.mistake == "not loaded":
            print(outcome.message, file=sys.stderr)
        elif outcome.points and outcome.status in FAULTS:
            print(f"{outcome.name}: {FAULTS[outcome.status]}", file=sys.stderr)
        elif outcome.status == "recorded":
            for stream in (sys.stdout, sys.__stdout__):  # the second is `nbgrader validate`'s own
                print(f"{outcome.name}: {UNJUDGED}", file=stream, flush=True)
