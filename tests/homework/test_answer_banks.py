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
                assert marked.outcomes and not marked.faults, (source, marked.faults)
                assert marked.score == problem.points, source


def test_wrong_answers_lose_marks_and_are_told_why(hw):
    for problem, entry, marked in harness.wrong_answers(hw):
        assert marked.faults, entry["source"]
        assert marked.score < problem.points or not problem.points, entry["source"]
        assert all(fault.diagnosis and fault.status != "not attempted" for fault in marked.faults)
        if not entry["source"].startswith("%%proof"):  # tests/proofs pins what a proof is told
            told = marked.mistakes[0] if marked.mistakes else None
            assert told == entry.get("mistake"), (entry["source"], marked.faults)


def test_nine_mistakes_in_ten_are_named(hw):
    assert harness.named(hw) >= 0.9 * len(harness.wrong_answers(hw))


def test_a_blank_is_not_attempted_and_earns_nothing(hw):
    for problem in problems(hw).values():
        marked = mark(problem, problem.stub)
        assert marked.score == 0, problem.id
        assert {outcome.status for outcome in marked.outcomes} == {"not attempted"}, problem.id


def test_students_see_one_line_of_each_check(hw):
    for problem in problems(hw).values():
        for test in problem.visible_tests:
            assert re.fullmatch(r'olslib\.check\.problem\("[^"]+"\)', test.strip()), test


def test_a_mistake_in_a_function_or_an_extra_is_named_before_handing_in(hw):
    for problem, entry, marked in harness.wrong_answers(hw):
        is_code = re.search(r"check\.(function|plot)\(", problem.tests[0])
        if is_code or (not problem.points and "check.example(" not in problem.tests[0]):
            before = mark(problem, entry["source"], visible=True)
            assert before.mistakes == marked.mistakes, entry["source"]


def test_most_points_are_automatic(hw):
    cells = harness.master(hw).cells
    written = [cell for cell in cells if utils.is_grade(cell) and cell.cell_type == "markdown"]
    automatic = sum(problem.points for problem in problems(hw).values())
    by_hand = sum(cell.metadata.nbgrader.points for cell in written)
    assert len(written) <= 1
    assert all("BEGIN MARK SCHEME" in cell.source for cell in written)
    assert automatic >= 0.85 * (automatic + by_hand)
