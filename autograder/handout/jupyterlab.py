"""Starts JupyterLab for a student or an instructor, changing no setting of theirs."""

import os
import sysconfig
from pathlib import Path

from autograder.handout.contents import INDEX

SETTINGS = Path(__file__).parent / "jupyter"


def open_lab(folder: Path, arguments: list[str], *, teach: bool) -> None:
    """Serve `folder` until the user stops the server."""
    # Kernels and nbgrader's `alembic` are found on PATH, and the environment may not be activated.
    _prepend("PATH", sysconfig.get_path("scripts"))
    _prepend("JUPYTER_CONFIG_PATH", str(SETTINGS / "everyone"))
    if not teach:
        _prepend("JUPYTER_CONFIG_PATH", str(SETTINGS / "student"))
    os.chdir(folder)
    options = [f"--ServerApp.root_dir={Path.cwd()}"]
    if Path(INDEX).exists():
        options.append(f"--LabApp.default_url=/lab/tree/{INDEX}")

    from jupyterlab.labapp import LabApp

    LabApp.launch_instance([*options, *arguments])


def _prepend(variable: str, folder: str) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))
