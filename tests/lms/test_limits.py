"""Downloads that are refused, before anything in them is unpacked."""

import zipfile

import pytest

from autograder.lms import download
from tests.lms.helpers import collect, make_zip, read, run

GOOD = {"lee_11_901_hw02.ipynb": "work"}


def claiming(path, sizes):
    """A small zip whose directory says that its files are large."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, size in sizes.items():
            archive.writestr(name, "work")
            archive.getinfo(name).file_size = size
    return path


@pytest.mark.parametrize("name", ["../a.ipynb", "/a.ipynb", "a/../../b", "..\\a", "C:\\a.ipynb"])
def test_a_path_that_leaves_the_folder(root, name):
    assert "leaves its folder" in collect(root, GOOD | {name: ""}, fails=True)
    assert not (root / "submitted").exists()


def test_dots_as_a_username(root):
    output = collect(root, {"HW 2_.._attempt_2027-01-15-10-00-00_a.ipynb": ""}, fails=True)
    assert "cannot be the name of a student's folder" in output


def test_dots_as_the_name_of_an_upload(root):
    assert "leaves the folder" in collect(root, {"Ann_1_assignsubmission_file_../a": ""})
    assert read(root / "submitted") == {}


def test_total_size(root, tmp_path):
    path = claiming(tmp_path / "a.zip", {f"s_{n}_{n}_a.ipynb": 90 * download.MB for n in range(23)})
    assert "over the size limit of 2,000 MB" in run(root, "collect", "hw02", path, fails=True)
    assert not (root / "submitted").exists()


def test_one_huge_file_costs_only_its_student(root, tmp_path):
    path = claiming(tmp_path / "a.zip", {"a_1_1_a.ipynb": 101 * download.MB, "b_2_2_b.ipynb": 4})
    assert "a_1_1_a.ipynb: over the size limit" in run(root, "collect", "hw02", path)
    assert read(root / "submitted") == {"2/hw02/b.ipynb": "work"}
    assert (root / "submitted/1/hw02").is_dir()  # so they show as unreadable, and not as missing


def test_a_zip_that_understates_a_size(root, tmp_path):
    path = claiming(tmp_path / "a.zip", {"a_1_1_a.ipynb": 2, "b_2_2_b.ipynb": 4})
    assert "a_1_1_a.ipynb: damaged" in run(root, "collect", "hw02", path)


def test_number_of_files(root, monkeypatch):
    monkeypatch.setattr(download, "MAX_FILES", 3)
    assert "limit of 3 files" in collect(root, dict.fromkeys("abcd", ""), fails=True)


def test_a_download_cut_short(root, tmp_path):
    path = make_zip(tmp_path / "a.zip", GOOD)
    path.write_bytes(path.read_bytes()[:-30])
    assert "Download it again" in run(root, "collect", "hw02", path, fails=True)


def test_utf8_names_in_a_zip_that_does_not_say_so(root, tmp_path):
    path = make_zip(tmp_path / "a.zip", {"josXX.ipynb": "work"})
    path.write_bytes(path.read_bytes().replace(b"josXX", "josé".encode()))
    run(root, "collect", "hw02", path)
    assert read(root / "submitted") == {"josé/hw02/hw02.ipynb": "work"}


def test_a_vast_directory_is_never_listed(root, tmp_path):
    (tmp_path / "a.zip").write_bytes(b"PK\x01\x02" * 6 * download.MAX_FILES)
    assert "50,000 files" in run(root, "collect", "hw02", tmp_path / "a.zip", fails=True)
