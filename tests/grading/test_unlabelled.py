"""Masters in which only the tests carry nbgrader's labels."""

import pytest

from autograder.engine import Limits
from autograder.release.run import release_homework
from tests.grading.courses import (
    cell,
    grade,
    graded,
    hand_in,
    make_course,
    notebook,
    solution,
    table,
    text,
)

BLANK = "side = ...\ndef cube(n):\n    return None"
RIGHT = "side = 3\ndef cube(n):\n    return n**3"
MARKED = f"### BEGIN SOLUTION\n{RIGHT}\n### END SOLUTION"


def cubes(*answer):
    prompt = text("# Cubes\n\nSet `side` to 3, and write `cube(n)`.")
    test = graded("test", 5, "assert side == 3", "assert cube(2) == math.pow(2, 3)")
    return notebook([prompt, cell("import math"), *map(cell, answer), test])


@pytest.mark.parametrize("master", [BLANK, "", MARKED, RIGHT])
def test_the_students_own_cell_is_what_is_graded(tmp_path, master):
    course = make_course(tmp_path, cubes(master))
    work = {"right": [RIGHT], "wrong": [RIGHT.replace("**", "*")], "blank": [BLANK], "gone": []}
    work |= {"split": RIGHT.split("\n", 1), "comment": ["# no idea"]}
    for student, answer in work.items():
        hand_in(course, student, cubes(*answer))
    grade(course)
    rows = table(course)
    assert {name for name in work if rows[name]["score"] == "5"} == {"right", "split"}
    assert rows["right"]["status"] == "graded"
    assert "n**3" not in (course.reports("hw") / "results/gone.json").read_text()


def test_the_answered_copy_is_preferred_to_the_blank_original(tmp_path):
    course = make_course(tmp_path, cubes(BLANK))
    hand_in(course, "ann", cubes(BLANK))
    hand_in(course, "ann", cubes(RIGHT), name="mine.ipynb")
    assert [(each.score, each.status) for each in grade(course).grades] == [(5, "graded")]


def test_such_a_master_is_released_where_nbgrader_allows_it(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("c.ClearSolutions.enforce_metadata = False")
    made = release_homework(make_course(tmp_path, cubes(MARKED)), "hw", Limits())
    assert b"n**3" not in made.files["hw.ipynb"]


def test_an_unlocked_value_is_the_students_to_change_but_a_helper_is_not(tmp_path):
    def book(number, helper, answer):
        given = [cell(f"number = {number}"), cell(f"def same(a, b):\n    return {helper}")]
        test = graded("test", 1, "assert same(twice, 2 * number)")
        return notebook([text("# Twice your number"), *given, solution("twice", answer), test])

    course = make_course(tmp_path, book(1, "a == b", "twice = 2 * number"))
    hand_in(course, "ann", book(7, "a == b", "twice = number + number"))
    hand_in(course, "bob", book(20270104, "a == b", "twice = number + number"))
    hand_in(course, "cat", book(1, "a != b", "twice = 0"))
    assert [each.score for each in grade(course).grades] == [1, 1, 0]
