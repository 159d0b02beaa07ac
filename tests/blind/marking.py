"""Mark batches of proofs that were written without sight of the checker or its guide."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean

from olslib.proofs import Theorem
from tests.homework import harness

BATCHES = sorted(Path(__file__).with_name("batches").glob("*.toml"))


@dataclass(frozen=True)
class Figures:
    right: int
    right_with_full_marks: int
    flawed: int
    flawed_with_full_marks: int
    distance: float  # mean points between a flawed proof's mark and its label
    waiting: int


@cache
def homework_theorems():
    problems = [problem for hw in harness.HOMEWORKS for problem in harness.problems(hw).values()]
    given = (item for problem in problems for item in problem.given.items())
    return {name: value for name, value in given if isinstance(value, Theorem)}


def figures(batch):
    proofs = tomllib.loads(batch.read_text("utf-8"))["proof"]
    marked = [(p["mark"], homework_theorems()[p["theorem"]].check(p["text"])) for p in proofs]
    right = [report for mark, report in marked if mark == 100]
    flawed = [(mark, report) for mark, report in marked if mark < 100]
    return Figures(
        len(right),
        sum(report.complete for report in right),
        len(flawed),
        sum(report.complete for _, report in flawed),
        fmean(abs(100 * report.progress - mark) for mark, report in flawed),
        sum(report.waits_for_a_person for _, report in marked),
    )
