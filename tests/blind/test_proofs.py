"""Valid proofs, written without sight of the checker, earn full marks."""

from pathlib import Path

import pytest

from olslib.proofs import Theorem, theorem
from tests.homework import harness
from tests.proofs.homework_theorems import THEOREMS


def each_proof(file):
    cells = Path(__file__).with_name(file).read_text("utf-8").split("%%proof ")[1:]
    proofs = [cell.split("\n", 1) for cell in cells]
    return pytest.mark.parametrize(("name", "text"), proofs, ids=[name for name, _ in proofs])


def assert_accepted(report):
    refused = [line for line in report.lines if line.status not in ("verified", "stated")]
    assert [(line.text, line.message) for line in refused] == []
    assert report.complete


@pytest.fixture(scope="module")
def homework():
    problems = [problem for hw in harness.HOMEWORKS for problem in harness.problems(hw).values()]
    return {
        k: v for problem in problems for k, v in problem.given.items() if isinstance(v, Theorem)
    }


@each_proof("first_batch.txt")
def test_proofs_of_the_syllabus_results(name, text):
    assert_accepted(theorem(THEOREMS[name]).check(text))


@each_proof("second_batch.txt")
def test_proofs_of_the_homework(homework, name, text):
    assert_accepted(homework[name].check(text))
