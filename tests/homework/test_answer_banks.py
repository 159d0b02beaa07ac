"""Test the tests: every homework in source/ against its bank of right and wrong answers."""

import re

import pytest
from nbgrader import utils

from tests.homework import harness
from tests.homework.harness import bank, mark, problems

pytestmark = pytest.mark.parametrize("hw", harness.HOMEWORKS)


def test_every_problem_has_two_right_answers_and_three_wrong_ones(hw):
    assert bank(hw).keys() == problems(hw).keys()
    for name, answers in bank(hw).items():
        assert len({entry["source"] for entry in answers["right"]}) >= 2, name
        assert len({entry["source"] for entry in answers["wrong"]}) >= 3, name


def test_right_answers_earn_full_marks_before_and_after_handing_in(hw):
    for name, problem in problems(hw).items():
        for source in [problem.solution, *(entry["source"] for entry in bank(hw)[name]["right"])]:
            for visible in (True, False):
                marked = mark(problem, source, visible=visible)
                assert marked.score == problem.points > 0, (source, marked.faults)


def test_wrong_answers_lose_marks_and_are_told_why(hw):
    for problem, entry, marked in harness.wrong_answers(hw):
        assert marked.score < problem.points, entry["source"]
        assert all(fault.diagnosis and fault.status != "not attempted" for fault in marked.faults)
        told = marked.mistakes[0] if marked.mistakes else None
        assert told == entry.get("mistake"), (entry["source"], marked.faults)


def test_nine_mistakes_in_ten_are_named(hw):
    assert harness.named(hw) >= 0.9 * len(harness.wrong_answers(hw))


def test_a_blank_is_not_attempted_and_earns_nothing(hw):
    for problem in problems(hw).values():
        marked = mark(problem, problem.stub)
        assert marked.score == 0, problem.id
        assert {outcome.status for outcome in marked.outcomes} == {"not attempted"}, problem.id


def test_visible_checks_hold_no_number_or_choice(hw):
    for problem in problems(hw).values():
        for test in problem.visible_tests:
            assert not re.search(r'check\.(number|choice)\(\s*"\w+",\s*(?!\s|\w+=)', test), test
            assert "expected=" not in test, test


def test_most_points_are_automatic_and_the_summary_knows_how_many(hw):
    cells = harness.master(hw).cells
    written = [cell for cell in cells if utils.is_grade(cell) and cell.cell_type == "markdown"]
    automatic = sum(problem.points for problem in problems(hw).values())
    by_hand = sum(cell.metadata.nbgrader.points for cell in written)
    assert len(written) <= 1
    assert all("BEGIN MARK SCHEME" in cell.source for cell in written)
    assert automatic >= 0.85 * (automatic + by_hand)
    assert any(f"check.summary(points={automatic:g})" in cell.source for cell in cells)


def test_run_all_goes_past_an_unanswered_cell(hw):
    for cell in harness.master(hw).cells:
        if cell.cell_type == "code" and utils.is_solution(cell):
            assert "raises-exception" in cell.metadata.get("tags", []), cell.id
