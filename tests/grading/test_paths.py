"""Folders whose names mean something in a URL, a glob pattern or a regular expression."""

from tests.grading.courses import grade, gradebook_scores, hand_in, make_course, mark, save, table
from tests.lms.helpers import run

ODD = "what? [v2] 100%41 #1 {x} $HOME (é) *&'"


def test_a_course_stays_inside_its_folder(tmp_path):
    hw = "lab [v2]"
    course = make_course(tmp_path / ODD, hw=hw, plugged_in=True)
    (course.root / "exchange").mkdir()
    with (course.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(f"c.Exchange.root = {str(course.root / 'exchange')!r}")
    assert "is sound" in run(course.root, "release", hw)
    assert [path.name for path in course.release(hw).iterdir()] == [f"{hw}.ipynb"]
    hand_in(course, "ann [1]", hw=hw)
    save(course.submitted("ann [1]", hw) / "timestamp.txt", "2027-01-15 12:00:00 UTC")
    save(course.submitted("ann [1]", hw) / "submission_secret.txt", "key")
    run(course.root, "grade", hw)
    run(course.root, "export", hw, "--to", "exchange")
    assert len(list((course.root / "exchange/econometrics/feedback").iterdir())) == 1
    run(course.root, "export", hw, "--to", "csv")
    assert table(course, hw)["ann [1]"]["score"] == "7"
    assert gradebook_scores(course, hw) == {"ann [1]": 7}
    assert (course.root / "gradebook.db").is_file()
    assert [path.name for path in tmp_path.iterdir()] == [ODD]


def test_a_gradebook_that_was_kept_outside_is_brought_home(tmp_path):
    course = make_course(tmp_path / "what?")
    hand_in(course, "ann")
    grade(course)
    mark(course, "ann", "why", 2)
    (course.root / "gradebook.db").rename(tmp_path / "what")
    assert grade(course).grades[0].score == 9
