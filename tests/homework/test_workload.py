"""What the graded sets ask of a student: how long they take, and how much is on real data."""

import re
from dataclasses import dataclass

import pytest

from tests.homework import harness

GRADED = [hw for hw in harness.HOMEWORKS if hw != "hw00"]
MINUTES_TO_HAND_IN = 10


@dataclass
class Section:
    """A numbered problem, from its heading to the next."""

    minutes: int
    points: float = 0
    loads_data: bool = False


def sections(hw):
    found = []
    for cell in harness.master(hw).cells:
        grading = cell.metadata.nbgrader
        if cell.cell_type == "markdown" and re.match(r"## \d+\. ", cell.source):
            estimate = re.search(r"\*About (\d+) minutes\.\*", cell.source)
            assert estimate, f"{hw}: say how long {cell.id} takes"
            found.append(Section(int(estimate[1])))
        elif grading.grade:
            found[-1].points += grading.points
        elif "olslib.data(" in cell.source:
            found[-1].loads_data = True
    return found


def real_share(problems):
    """A written answer about another problem's data does not count."""
    return sum(p.points for p in problems if p.loads_data) / sum(p.points for p in problems)


@pytest.mark.parametrize("hw", GRADED)
def test_real_data_carries_a_third_of_the_marks(hw):
    assert 1 / 3 <= real_share(sections(hw)) < 1


@pytest.mark.parametrize("hw", GRADED)
def test_the_marked_problems_fit_in_three_hours(hw):
    marked = [problem.minutes for problem in sections(hw) if problem.points]
    assert sum(marked) + MINUTES_TO_HAND_IN <= 180


@pytest.mark.parametrize("hw", GRADED)
def test_optional_problems_come_last(hw):
    marked = [problem.points > 0 for problem in sections(hw)]
    assert marked == sorted(marked, reverse=True)
