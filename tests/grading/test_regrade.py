"""Grading again: what is run, what is kept, and what is withdrawn."""

import _imp
import shutil
from datetime import datetime, timedelta

import pytest

from autograder import engine
from autograder.course import Course
from autograder.errors import CourseError
from autograder.grading import writer
from autograder.grading.pool import local_pool
from autograder.grading.records import refresh
from autograder.grading.summary import summary
from autograder.nbgrader_api.gradebook import open_gradebook
from tests.engine.notebooks import computing
from tests.grading.courses import (
    averages,
    find,
    grade,
    gradebook_scores,
    graded,
    hand_in,
    mark,
    save,
    table,
)


@pytest.fixture
def marked(course):
    """Ann is right and has 2.5 by hand. Bob's range is 9."""
    hand_in(course, "ann")
    hand_in(course, "bob", spread="spread = 9")
    grade(course)
    mark(course, "ann", "why", 2.5, "Say what would cancel.")
    return course


def edit_master(course, change):
    master = averages()
    change(master["cells"], lambda grade_id: find(master, grade_id))
    save(course.source("hw") / "hw.ipynb", master)


def scores(course):
    return {student: row["score"] for student, row in table(course).items()}


def test_marks_reach_every_output_without_running_code(marked, monkeypatch):
    monkeypatch.delattr(engine, "run_notebook")
    ann, bob = refresh(marked, "hw")
    assert (ann.score, ann.to_mark, bob.score, bob.to_mark) == (9.5, 0, 3, 1)
    assert table(marked)["ann"]["why"] == "2.5"
    assert "Say what would cancel." in (marked.feedback("ann", "hw") / "hw.html").read_text()
    assert "9.5" in (marked.reports("hw") / "index.html").read_text()
    assert grade(marked).graded == []
    assert gradebook_scores(marked) == {"ann": 9.5, "bob": 3}


def test_only_a_changed_submission_is_run_again(marked):
    hand_in(marked, "bob")
    hand_in(marked, "cat", mean="")
    before = {g.student: (g.status, g.score) for g in refresh(marked, "hw")}
    assert before == {"ann": ("graded", 9.5), "bob": ("review", 3), "cat": ("missing", None)}
    assert [g.stale for g in refresh(marked, "hw")] == [False, True, True]
    run = grade(marked)
    assert (sorted(run.graded), run.moved) == (["bob", "cat"], {"bob": (3, 7)})
    assert scores(marked) == {"ann": "9.5", "bob": "7", "cat": "4"}


def test_saving_the_master_with_outputs_changes_nothing(marked):
    edit_master(marked, lambda cells, at: cells[at("setup")].update(execution_count=4))
    assert grade(marked).graded == []


def test_a_mended_test_shows_whose_score_moved(marked):
    lenient = graded("test_spread", 4, "assert spread >= 1", "assert spread in (8, 9)")
    edit_master(marked, lambda cells, at: cells[at("test_spread")].update(lenient))
    run = grade(marked)
    assert run.moved == {"bob": (3, 7)}
    assert "  bob  3 -> 7" in summary(marked, run)
    assert gradebook_scores(marked) == {"ann": 9.5, "bob": 7}
    assert [row["notes"] for row in table(marked).values()] == ["", ""]


def test_tests_can_be_added_and_removed(marked):
    def change(cells, at):
        del cells[at("test_mean")]
        cells.append({"id": "extra", **graded("test_even", 10, "assert spread % 2 == 0")})

    edit_master(marked, change)
    assert grade(marked).moved == {"ann": (9.5, 18.5), "bob": (3, 2)}
    assert gradebook_scores(marked) == {"ann": 18.5, "bob": 2}
    assert table(marked)["ann"]["max_score"] == "19"
    assert "test_mean" not in table(marked)["ann"]
    with open_gradebook(marked) as gradebook:
        assert gradebook.find_assignment("hw").max_score == 19


def test_marks_return_with_a_cell_that_was_removed(marked):
    edit_master(marked, lambda cells, at: cells.pop(at("why")))
    assert grade(marked).moved == {"ann": (9.5, 7)}
    assert gradebook_scores(marked)["ann"] == 7
    edit_master(marked, lambda cells, at: None)
    ann = grade(marked).grades[0]
    assert (ann.score, ann.marks["why"].comment) == (9.5, "Say what would cancel.")


def test_a_marked_answer_that_changes_is_flagged_until_marked_again(marked):
    hand_in(marked, "ann", why="A better answer.")
    ann = grade(marked).grades[0]
    assert (ann.status, ann.score) == ("review", 9.5)
    mark(marked, "ann", "why", 3)
    assert refresh(marked, "hw")[0].status == "graded"


def test_unreadable_work_keeps_no_score_and_loses_no_mark(marked):
    for student in ("ann", "bob"):
        hand_in(marked, student, "{")
    grade(marked)
    assert scores(marked) == {"ann": "", "bob": ""}
    assert gradebook_scores(marked) == {"ann": 2.5}
    assert not marked.autograded("bob", "hw").exists()
    assert "cut short" in (marked.feedback("bob", "hw") / "hw.html").read_text()
    hand_in(marked, "ann")
    assert grade(marked).grades[0].score == 9.5


def test_a_removed_submission_is_missing(marked):
    shutil.rmtree(marked.submitted("bob", "hw"))
    with open_gradebook(marked) as gradebook:
        gradebook.add_student("=dan()")
    grade(marked)
    rows = table(marked)
    assert [(rows[s]["status"], rows[s]["score"]) for s in ("bob", "'=dan()")] == [
        ("missing", "")
    ] * 2
    assert "bob" not in gradebook_scores(marked)
    assert not marked.feedback("bob", "hw").exists()


def test_deleted_outputs_are_written_again_without_running_code(marked):
    for step in ("autograded", "feedback"):
        shutil.rmtree(marked.folder(step))
    (marked.root / "gradebook.db").unlink()
    assert grade(marked).graded == []
    assert gradebook_scores(marked) == {"ann": 7, "bob": 3}
    assert (marked.autograded("bob", "hw") / "hw.ipynb").exists()
    assert (marked.feedback("bob", "hw") / "hw.html").exists()


def test_a_longer_timeout_reruns_only_those_who_met_it(course):
    hand_in(course, "quick", "")
    hand_in(course, "slow", spread=f"{computing(1.5)}\nspread = 8")
    assert grade(course, limits=engine.Limits(cell_seconds=0.5)).grades[1].status == "review"
    run = grade(course)
    assert (run.graded, run.grades[1].status, run.grades[1].score) == (["slow"], "graded", 7)


def test_whoever_met_the_wall_limit_is_graded_again(course):
    hand_in(course, "asleep", spread="import time\ntime.sleep(1000)")
    hand_in(course, "looping", spread="while True: pass")
    limits = engine.Limits(cell_seconds=0.3)
    assert [each.status for each in grade(course, limits=limits).grades] == ["review"] * 2
    assert grade(course, limits=limits).graded == ["asleep"]


def test_lateness_follows_the_deadline_extensions_and_policy(marked):
    for student in ("ann", "bob"):
        save(marked.submitted(student, "hw") / "timestamp.txt", "2027-01-15 14:00:00 UTC")
    with open_gradebook(marked) as gradebook:
        gradebook.update_or_create_assignment("hw", duedate=datetime(2027, 1, 15, 12))
        gradebook.find_submission("hw", "bob").extension = timedelta(days=1)
        gradebook.db.commit()
    run = grade(marked)
    assert run.graded == []
    assert [(g.seconds_late, g.score) for g in run.grades] == [(7200, 9.5), (0, 3)]
    assert table(marked)["ann"]["notes"] == "Late by 2 hours."

    save(marked.root / "nbgrader_config.py", "c.LateSubmissionPlugin.penalty_method = 'zero'")
    strict = Course(marked.root)
    assert [g.score for g in refresh(strict, "hw")] == [0, 3]
    with open_gradebook(strict) as gradebook:
        assert gradebook.find_submission("hw", "ann").late_submission_penalty == 9.5
    save(marked.submitted("ann", "hw") / "timestamp.txt", "soon")
    assert refresh(strict, "hw")[0].status == "review"


def test_a_fault_in_the_grader_stops_nobody_else(course, monkeypatch):
    hand_in(course, "ann")
    hand_in(course, "bob", spread="spread = 'boom'")
    real = engine.run_notebook

    def faulty(cells, *arguments, **options):
        assert not any("boom" in cell.source for cell in cells), "a fault"
        return real(cells, *arguments, **options)

    monkeypatch.setattr(engine, "run_notebook", faulty)
    assert [(g.status, g.score) for g in grade(course).grades] == [
        ("graded", 7),
        ("unreadable", None),
    ]
    monkeypatch.undo()
    assert grade(course).graded == ["bob"]


def test_a_page_that_cannot_be_made_stops_nobody_else(marked, monkeypatch):
    real = writer.feedback_page
    monkeypatch.setattr(writer, "feedback_page", lambda *a: real(*a) if a[3].score < 9 else 1 / 0)
    assert [(g.status, g.score) for g in refresh(marked, "hw")] == [("review", 9.5), ("graded", 3)]
    assert not (marked.feedback("ann", "hw") / "hw.html").exists()


def test_a_misspelt_marker_does_not_put_a_hidden_test_in_feedback(course):
    hand_in(course, "ann")
    typo = "### BEGIN HIDDEN TEST\nassert spread == 8\n### END HIDDEN TEST"
    edit_master(course, lambda cells, at: cells[at("test_spread")].update(source=typo))
    with pytest.raises(CourseError, match="cell test_spread: .* misspelt marker"):
        grade(course)


def test_a_picture_beside_the_notebook_reaches_the_feedback(course):
    hand_in(course, "ann", why="![My working](photo.png)")
    save(course.submitted("ann", "hw") / "photo.png", b"\x89PNG\r\n\x1a\n")
    grade(course)
    assert (
        "data:image/png;base64,iVBORw0KGgo="
        in (course.feedback("ann", "hw") / "hw.html").read_text()
    )


def test_grades_cannot_be_had_before_grading(course):
    with pytest.raises(CourseError, match="has not been graded"):
        refresh(course, "hw")


def test_ctrl_c_during_an_import_leaves_no_thread_waiting():
    with pytest.raises(KeyboardInterrupt), local_pool(None, engine.Limits(), True, 1):
        _imp.acquire_lock()
        raise KeyboardInterrupt
    assert not _imp.lock_held()
