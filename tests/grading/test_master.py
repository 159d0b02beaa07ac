"""Reading masters."""

import pytest

from autograder.errors import CourseError
from autograder.reading import read_master
from tests.grading.courses import (
    averages,
    graded,
    make_course,
    notebook,
    save,
    solution,
    task,
    text,
)


def test_questions_are_named_by_heading_and_hold_no_mark_scheme(tmp_path):
    cells = [
        text("## Slope\n```python\n# not a heading\n```"),
        solution("slope", "slope = 2"),
        graded("sign", 1, "assert slope > 0"),
        graded("size", 1.5, "assert slope == 2"),
        task(
            "plot", 2, "## Plot\nDraw it.\n=== BEGIN MARK SCHEME ===\nAxes\n=== END MARK SCHEME ==="
        ),
    ]
    master = read_master(make_course(tmp_path, notebook(cells)), "hw")
    assert [(q.title, q.answers) for q in master.questions] == [
        ("Slope (sign)", ("slope",)),
        ("Slope (size)", ()),
        ("Plot", ()),
    ]
    assert (master.max_score, master.notebooks[0].cells[-1].released) == (4.5, "## Plot\nDraw it.")


def test_notebooks_that_share_an_id_get_a_column_each(course):
    save(course.source("hw") / "more.ipynb", notebook([graded("test_mean", 1, "pass")]))
    names = [question.name for question in read_master(course, "hw").questions]
    assert names == ["hw/test_mean", "test_variance", "test_spread", "why", "more/test_mean"]


def test_data_files_count_as_part_of_the_master(course):
    before = read_master(course, "hw").fingerprint
    save(course.source("hw") / ".ipynb_checkpoints/hw-checkpoint.ipynb", averages())
    assert read_master(course, "hw").fingerprint == before
    save(course.source("hw") / "data/wages.csv", "1,2")
    master = read_master(course, "hw")
    assert (master.files, master.fingerprint != before) == ({"data/wages.csv": b"1,2"}, True)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ([graded("a", 1, "pass"), graded("a", 1, "pass")], "2 cells with the id a"),
        ([graded("a", "many", "pass")], "cell 1: its points are 'many'"),
        ([graded("a", 1, "### BEGIN HIDDEN TESTS\npass")], "never closed"),
        ([graded("a", 1, "pass\n### END HIDDEN TESTS")], "has no BEGIN HIDDEN TESTS"),
    ],
)
def test_a_broken_master_is_refused(tmp_path, cells, cause):
    with pytest.raises(CourseError, match=cause):
        read_master(make_course(tmp_path, notebook(cells)), "hw")
