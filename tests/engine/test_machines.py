"""Other systems, simulated: each test grades in a process whose kernel answers as theirs does."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from autograder.engine.sandbox import launch
from tests.engine.notebooks import needs_confinement

ROOT = Path(__file__).parents[2]

# A kernel enforces only the rights that it is asked about, so an older Landlock's are enough.
LANDLOCK = "from landlockpy import _syscall\n_syscall.abi_version = lambda: {}\n"
REJECTS_SIGNAL_SCOPE = """
from landlockpy import LandlockError, Scope, _syscall
def create(attr, create=_syscall.create_ruleset):
    if attr.scoped & Scope.SIGNAL:
        raise LandlockError(22, "Invalid argument")
    return create(attr)
_syscall.create_ruleset = create
"""
TAKES_THE_LISTENER = """
taken = seccompy.Filter(flags=seccompy.FilterFlag.NEW_LISTENER)
taken.notify("acct")
listener = taken.load()
"""
REFUSES = "profile = seccompy.Filter()\nprofile.errno('{}', 1)\nprofile.load()"

GRADER = """
import json, seccompy
{container}
from tests.engine.notebooks import *
for sandbox in {sandboxes}:
    try:
        runs = run(*map(scratch, {cells!r}), sandbox=sandbox, processes=8)
        ends = [[o["ename"] for o in r.outputs if "ename" in o] or [printed(r)] for r in runs]
        print(json.dumps([end[-1] for end in ends]))
    except CourseError as error:
        print(json.dumps(str(error)))
"""


def grade_on(folder, cells, kernel="", container="", sandboxes=(True,)):
    """For each setting of `sandbox`: how every cell ended, or why grading was refused."""
    (folder / "sitecustomize.py").write_text(kernel)
    script = GRADER.format(container=container, cells=cells, sandboxes=sandboxes)
    environment = os.environ | {"PYTHONPATH": str(folder)}
    said = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment)
    return [json.loads(line) for line in said.splitlines()]


ORDINARY_WORK = """
import multiprocessing, os, shutil
os.mkdir("out")
for text in ["a longer text", "short"]:
    with open("file", "w") as file:
        file.write(text)
        file.truncate(4)
shutil.move("file", "out/file")
with multiprocessing.Pool(2) as pool:
    print(open("out/file").read(), pool.map(abs, [-1, -2]))
"""


@needs_confinement
@pytest.mark.parametrize(
    "machine",
    [
        pytest.param({"kernel": LANDLOCK.format(1)}, id="Ubuntu 22.04"),
        pytest.param({"kernel": LANDLOCK.format(2)}, id="Debian 12"),
        pytest.param({"kernel": REJECTS_SIGNAL_SCOPE}, id="RHEL 9.7"),
        pytest.param({"container": TAKES_THE_LISTENER}, id="WSL2"),
    ],
)
def test_code_is_confined(tmp_path, machine):
    from landlockpy import abi_version

    if "container" in machine and abi_version() < 6:
        pytest.skip("this kernel is too old to stand in for that one")
    master, font = tmp_path / "master.ipynb", tmp_path / "lib" / "font"
    font.parent.mkdir()
    for path in (master, font):
        path.write_text("whole")
    # Python's own folders may be read, so this makes `font` a file that is readable and no more.
    kernel = f"import site\nsite.USER_SITE = {str(font.parent)!r}\n" + machine.get("kernel", "")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        refused = [
            f"open('{master}')",
            f"open('{font}', 'w')",
            f"os.truncate('{master}', 0)",
            f"os.open('{font}', os.O_RDONLY | os.O_TRUNC)",
            f"os.open('{master}', os.O_ACCMODE | os.O_TRUNC)",
            f"os.rename('{master}', '{master}.old')",
            f"os.kill({other.pid}, 15)",
            "import socket; socket.socket()",
        ]
        many = "import subprocess\nfor p in [subprocess.Popen(['sleep', '9']) for _ in range(20)]: "
        cells = [ORDINARY_WORK, f"print(open('{font}').read())", *refused, many + "p.wait()"]
        [ends] = grade_on(tmp_path, cells, **machine | {"kernel": kernel})
        assert other.poll() is None
    assert ends == ["shor [1, 2]\n", "whole\n", *["PermissionError"] * len(refused), "Stopped"]
    assert master.read_text() == font.read_text() == "whole"


@needs_confinement
@pytest.mark.parametrize(
    ("kernel", "container", "cause"),
    [
        ("", REFUSES.format("landlock_create_ruleset"), "Landlock (Operation not permitted)"),
        ("", REFUSES.format("landlock_restrict_self"), "LandlockError: [Errno 1]"),
        (LANDLOCK.format(3), TAKES_THE_LISTENER, "wsl --update"),
    ],
    ids=["Landlock refused", "refused at the last step", "an older WSL2"],
)
def test_a_failure_names_its_cause_and_no_sandbox_works(tmp_path, kernel, container, cause):
    refusal, ends = grade_on(tmp_path, ["print(1)"], kernel, container, sandboxes=(True, False))
    assert cause in refusal and "--no-sandbox" in refusal
    assert ends == ["1\n"]


def test_macos_does_not_fork(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert not launch.can_fork()


def test_windows_finds_condas_libraries(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    folders = launch._environment("scratch")["PATH"].split(os.pathsep)
    assert str(Path(sys.base_prefix, "Library", "bin")) in folders
