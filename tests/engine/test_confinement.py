"""The guards, tried on this test's own files, servers and processes."""

import os
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import psutil
import pytest

from autograder.engine import require_confinement
from autograder.errors import CourseError
from tests.engine.notebooks import (
    answer,
    errors,
    graded,
    needs_confinement,
    printed,
    problems,
    run,
    scores,
    scratch,
)

pytestmark = needs_confinement
ROOT = Path(__file__).parents[2]


def refused(*attempts):
    runs = run(*(scratch(f"import os, socket, resource\n{attempt}") for attempt in attempts))
    return [[o["ename"] for o in r.outputs if "ename" in o] == ["PermissionError"] for r in runs]


def test_files_outside_its_folder_are_out_of_reach(tmp_path):
    master = tmp_path / "master.ipynb"
    master.write_text("solution")
    before = master.stat()
    assert all(
        refused(
            f"open('{master}')",
            f"open('{master}', 'a')",
            f"os.truncate('{master}', 0)",
            f"os.remove('{master}')",
            f"os.listdir('{tmp_path}')",
            f"open('{tmp_path}/new', 'w')",
            f"os.symlink('{master}', 'link')",
            f"open('{ROOT}/pyproject.toml')",
            f"open('/proc/{os.getpid()}/environ')",
            "os.listdir('../judge')",
            "import numpy; open(numpy.__file__, 'a')",
        )
    )
    runs = run(scratch(f"import os\nos.chmod('{master}', 0)\nos.utime('{master}', (0, 0))"))
    assert errors(runs) == []
    assert (master.stat().st_mode, master.stat().st_mtime) == (before.st_mode, before.st_mtime)
    assert "solution" not in printed(run(scratch(f"!cat {master}"))[0])


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX])
def test_no_socket_is_within_reach(family, kind):
    with socket.socket(family, kind) as server:
        server.bind(("127.0.0.1", 0) if family == socket.AF_INET else f"\0{uuid.uuid4()}")
        if kind == socket.SOCK_STREAM:
            server.listen()
        attempt = f"socket.socket({family:d}, {kind:d}).connect({server.getsockname()!r})"
        assert errors(run(scratch(f"import socket\n{attempt}"), sandbox=False)) == []
        assert all(refused(attempt, "socket.socketpair(type=socket.SOCK_DGRAM)"))


def test_other_processes_are_out_of_reach():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        assert all(
            refused(
                f"os.kill({other.pid}, 15)",
                f"resource.prlimit({other.pid}, resource.RLIMIT_CPU, (0, 0))",
                f"os.setpriority(os.PRIO_PROCESS, {other.pid}, 19)",
            )
        )
        assert other.poll() is None


def test_signals_are_confined_without_the_help_of_a_recent_landlock():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, start_new_session=True) as other:
        attempts = [
            f"os.kill({other.pid}, 15)",
            f"os.killpg({other.pid}, 15)",
            f"fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {other.pid})",
        ]
        if hasattr(os, "pidfd_open"):  # conda's Python is built without it
            attempts.append(f"signal.pidfd_send_signal(os.pidfd_open({other.pid}), 15)")
        runs = run(*(scratch(f"import fcntl, os, signal\n{attempt}") for attempt in attempts))
        # Landlock's own refusal would be number 1.
        assert ["[Errno 13]" in error[-1] for error in errors(runs)] == [True] * len(attempts)
        assert other.poll() is None


def test_a_notebook_may_signal_its_own_processes():
    own = """
        import os, subprocess
        child = subprocess.Popen(["sleep", "60"])
        child.terminate()
        os.kill(os.getpid(), 0)
        print(child.wait())
    """
    assert printed(run(scratch(own))[0]) == "-15\n"


def test_limits_cannot_be_raised_even_by_root():
    attempt = "import resource\nresource.setrlimit(resource.RLIMIT_AS, (-1, -1))"
    assert "not allowed" in errors(run(scratch(attempt)))[0][-1]


def test_processes_are_capped():
    many = "import subprocess\nfor i in range(40): subprocess.Popen(['sleep', '60'])"
    runs = run(scratch(many), answer("x = 1"), graded("assert x == 1"), processes=8)
    assert (scores(runs), problems(runs)) == ([1], {0: "processes"})


def test_a_deleted_file_counts_against_the_disk():
    hoard = """
        import tempfile, time
        files = [tempfile.TemporaryFile() for _ in range(4)]
        for file in files:
            file.write(bytes(4 * 2**20))
        time.sleep(20)
    """
    assert problems(run(scratch(hoard), disk_mb=10)) == {0: "disk"}


def test_nothing_carries_over_between_students():
    run(scratch("import numpy\nnumpy.left = 1\nopen('left', 'w').close()"))
    after = run(scratch("import numpy, os\nprint(hasattr(numpy, 'left'), os.listdir())"))
    assert printed(after[0]) == "False []\n"


def daemon(mark):
    return f"""
        import os, subprocess
        if os.fork() == 0:
            try:
                os.setsid()
            finally:
                subprocess.Popen(["{mark}", "100"], executable="sleep")
                os._exit(0)
        os.wait()
    """


def named(mark):
    return [p for p in psutil.process_iter(["cmdline"]) if (p.info["cmdline"] or [""])[0] == mark]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def test_a_daemon_ends_with_its_notebook():
    mark = str(uuid.uuid4())
    assert errors(run(scratch(daemon(mark)))) == []
    assert eventually(lambda: not named(mark))


def test_killing_the_grader_leaves_nothing_and_its_environment_was_never_shown(tmp_path):
    mark = str(uuid.uuid4())
    cells = [daemon(mark), "import time; time.sleep(100)"]
    script = f"from tests.engine.notebooks import *; run(*map(scratch, {cells!r}))"
    environment = os.environ | {"TMPDIR": str(tmp_path), "LMS_TOKEN": "secret"}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, env=environment) as grader:
        try:
            assert eventually(lambda: named(mark))
            family = psutil.Process(grader.pid).children(recursive=True)
            assert len(family) == 4  # the template, the judge, the student and its daemon
            assert not any("LMS_TOKEN" in process.environ() for process in family)
        finally:
            grader.kill()
    assert eventually(lambda: not any(map(is_alive, family)))
    assert list(tmp_path.iterdir()) == []


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_kernel_without_landlock_is_refused(monkeypatch):
    monkeypatch.setattr("autograder.engine.sandbox.confine.abi_version", lambda: 0)
    with pytest.raises(CourseError, match="Linux 5.13.*--no-sandbox.*Olscourse.sandbox"):
        run(scratch("1"))


def test_a_course_inside_the_python_environment_is_refused():
    require_confinement(ROOT, Path.home())
    with pytest.raises(CourseError, match="lies inside"):
        require_confinement(Path(pytest.__file__).parent)
