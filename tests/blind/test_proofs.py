"""Valid proofs, written without sight of the checker, earn full marks."""

from pathlib import Path

import pytest

from olslib.proofs import theorem
from tests.proofs.homework_theorems import THEOREMS

CELLS = Path(__file__).with_name("first_batch.txt").read_text("utf-8").split("%%proof ")[1:]
PROOFS = [cell.split("\n", 1) for cell in CELLS]


@pytest.mark.parametrize(("name", "text"), PROOFS, ids=[name for name, _ in PROOFS])
def test_every_step_is_accepted(name, text):
    report = theorem(THEOREMS[name]).check(text)
    refused = [line for line in report.lines if line.status not in ("verified", "stated")]
    assert [(line.text, line.message) for line in refused] == []
    assert report.complete
