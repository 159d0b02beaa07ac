import shutil

import pytest

from autograder.handout.jupyterlab import SETTINGS


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The settings that installing the package puts in etc/, as this checkout has them."""
    shutil.copytree(SETTINGS / "etc/ipython", tmp_path / ".ipython/profile_default")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / ".ipython"))
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(SETTINGS / "etc/jupyter"))
