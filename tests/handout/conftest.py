import nbformat
import pytest

from tests.lms.helpers import STUB, make_course, notebook, write


@pytest.fixture
def root(tmp_path, monkeypatch):
    """An instructor's course with an index and two released homeworks."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    index = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("# The index")])
    index.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    files = {f"release/{hw}/{hw}.ipynb": notebook(STUB) for hw in ("hw01", "hw02")}
    files["course/index.ipynb"] = nbformat.writes(index)
    return write(make_course(tmp_path / "course"), files)
