"""A graded class of two simulated students, as each format version stored it, still opens whole."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from autograder.course import Course
from tests.grading.courses import table
from tests.lms.helpers import run, write


@pytest.mark.parametrize("saved", sorted(Path(__file__).parent.glob("version*.json")))
def test_scores_marks_and_comments_survive_export_and_a_regrade(saved, tmp_path):
    stored = json.loads(saved.read_text("utf-8"))
    write(tmp_path, stored["files"])
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as gradebook:
        gradebook.executescript("\n".join(stored["gradebook"]))

    for command in (["export", "hw02", "--to", "canvas"], ["grade", "hw02", "--force"]):
        run(tmp_path, *command)
        rows = table(Course(tmp_path), "hw02")
        assert {student: row["score"] for student, row in rows.items()} == {"11": "14", "12": "9"}
        assert "late" in rows["12"]["notes"]
        assert "Well put." in (tmp_path / "feedback/11/hw02/hw02.html").read_text("utf-8")
