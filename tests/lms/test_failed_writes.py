"""A full disk, a file that Excel holds, a damaged download: a message, and nothing lost."""

import errno
import shutil
import zipfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest

from tests.lms.helpers import collect, make_zip, notebook, read, run

resource = pytest.importorskip("resource")


def attempt(day, text):
    return {
        f"HW 2_{who}_attempt_2027-01-{day}-22-35-10_hw02.ipynb": who + text for who in ("al", "bo")
    }


def held(root):
    return read(root / "submitted"), read(root / "collected")


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        with patch("sys.dont_write_bytecode", True):  # or an import would leave half a .pyc
            yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("room", [0, 20, 200], ids=["notebook", "timestamp", "record"])
def test_collect_on_a_full_disk_changes_nothing(root, tmp_path, room):
    collect(root, attempt(14, " old"))
    before, download = held(root), make_zip(tmp_path / "new.zip", attempt(15, " new"))
    with room_for(room):
        output = run(root, "collect", "hw02", download, fails=True)
    assert "Make room on the disk" in output
    assert held(root) == before
    assert "2 updated" in run(root, "collect", "hw02", download)
    assert read(root / "submitted")["bo/hw02/hw02.ipynb"] == "bo new"


@pytest.mark.parametrize("failing", range(4))
def test_a_move_that_fails_undoes_those_before_it(root, monkeypatch, failing):
    collect(root, attempt(14, " old"))
    before, calls, move = held(root), count(), shutil.move

    def refuse_one(source, target):
        if next(calls) == failing:
            raise OSError(errno.EDQUOT, "Disk quota exceeded", str(target))
        move(source, target)

    monkeypatch.setattr(shutil, "move", refuse_one)
    assert "quota exceeded" in collect(root, attempt(15, " new"), fails=True)
    assert held(root) == before


def test_a_damaged_download_displaces_no_whole_one(root, tmp_path):
    files = {"lee_11_901_hw02.ipynb": "blank", "lee_11_902_final.ipynb": "the work"}
    collect(root, files)
    before = held(root)
    with zipfile.ZipFile(path := tmp_path / "again.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    path.write_bytes(path.read_bytes().replace(b"the work", b"the w0rk"))
    assert "final.ipynb is unreadable: damaged" in run(root, "collect", "hw02", path, fails=True)
    assert held(root) == before


def test_a_name_that_the_disk_refuses_costs_only_that_file(root):
    files = {f"Ann_1_assignsubmission_file/{name}": "" for name in ("hw02.ipynb", "x" * 300)}
    assert "too long" in collect(root, files)
    assert list(read(root / "submitted")) == ["1/hw02/hw02.ipynb"]


def test_export_keeps_the_last_file_when_it_cannot_write(root, monkeypatch):
    collect(root, {"ann.ipynb": notebook()})
    run(root, "grade", "hw02", "--jobs", 1)
    run(root, "export", "hw02", "--to", "csv")
    before = read(root / "reports/hw02")
    with room_for(50):
        assert "Make room on the disk" in run(root, "export", "hw02", "--to", "csv", fails=True)
    assert read(root / "reports/hw02") == before

    replace = Path.replace

    def as_on_windows(source, target):
        if target.name == "hw02-csv.csv":
            raise PermissionError(errno.EACCES, "Access is denied", str(source))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    output = run(root, "export", "hw02", "--to", "csv", fails=True)
    assert "/hw02-csv.csv cannot be used: Access is denied. If it is open in Excel" in output
    assert read(root / "reports/hw02") == before
