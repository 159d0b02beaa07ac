import pytest

from autograder.course import Course
from autograder.release.build import build
from autograder.release.folder import write_release
from tests.lms.helpers import SOLUTION, STUB, notebook, read, run, write


@pytest.fixture
def out(tmp_path):
    return tmp_path / "students"


def homework(out):
    return sorted(path.parent.name for path in out.glob("release/*/*.ipynb"))


def test_holds_the_course_and_nothing_private(root, out):
    private = ["submitted/a/hw02/a.ipynb", "release/hw02/.ipynb_checkpoints/a.ipynb", "notes.md"]
    write(root, dict.fromkeys(private, "private words"))
    run(root, "publish", out)
    files = read(out)
    assert {"README.md", "pyproject.toml", "course/index.ipynb", "olslib/__init__.py"} <= set(files)
    assert homework(out) == ["hw01", "hw02"]
    assert "private words" not in files.values()
    assert not (out / "source").exists()


def test_the_choice_of_homework_stands_until_it_is_changed(root, out):
    run(root, "publish", out, "hw01")
    write(out, {".git/config": "theirs", "syllabus.md": "theirs"})
    run(root, "publish", out)
    assert homework(out) == ["hw01"]
    assert "Taken out, since you did not name it: hw01" in run(root, "publish", out, "hw02")
    assert homework(out) == ["hw02"]
    assert list(read(out).values()).count("theirs") == 2


@pytest.mark.parametrize(
    "leak", [notebook(SOLUTION), notebook(STUB).replace("raise NotImplementedError()", "x = 1")]
)
def test_refuses_a_master_or_a_filled_in_release(root, out, leak):
    write(root, {"release/hw02/hw02.ipynb": leak})
    assert "Cell 1 of" in run(root, "publish", out, fails=True)
    assert not out.exists()


def test_refuses_places_where_it_would_do_harm(root, out):
    for folder in (root, root.parent, root / "release/students"):
        assert "overlaps" in run(root, "publish", folder, fails=True)
    write(out, {"README.md": "mine"})
    assert "in the way" in run(root, "publish", out, fails=True)
    assert read(out) == {"README.md": "mine"}
    assert "hw09 has not been released" in run(root, "publish", out, "hw09", fails=True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("release/hw02/hw02.ipynb.bak", notebook(SOLUTION)),
        ("course/hw02.py", SOLUTION),
        (
            "release/hw02/hw02.ipynb",
            notebook(STUB).replace("assert y", "### BEGIN HIDEN TESTS\\ny"),
        ),
    ],
    ids=["backup", "script", "misspelt"],
)
def test_refuses_a_leak_that_did_not_come_through_release(root, out, name, text):
    write(root, {name: text})
    assert name in run(root, "publish", out, fails=True)
    assert not out.exists()


def test_says_when_the_master_has_changed_since_its_release(root, out):
    write_release(Course(root), "hw02", build(Course(root), "hw02").files)
    assert "olscourse release" not in run(root, "publish", out)
    write(root, {"source/hw02/hw02.ipynb": notebook(SOLUTION).replace("x == 1", "x < 2")})
    assert "olscourse release hw02" in run(root, "publish", out)
