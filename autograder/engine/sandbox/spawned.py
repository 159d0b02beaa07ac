"""A judge or a student as a fresh interpreter, where there is no fork."""

import gc
import os
import signal
import socket
import sys
import threading

from autograder.engine.sandbox import warm


def _inherited(line: bytes) -> socket.socket:
    if sys.platform == "win32":
        return socket.fromshare(bytes.fromhex(line.decode()))
    connection = socket.socket(fileno=int(line))
    connection.set_inheritable(False)
    return connection


def _end_with_grader(lifeline: int) -> None:
    os.read(lifeline, 1)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def main() -> None:
    grader, other = (_inherited(sys.stdin.buffer.readline()) for _ in range(2))
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    warm.load()
    gc.enable()
    from autograder.engine.sandbox import child

    role = child.settle(grader)
    # Started only now, because confinement does not reach threads that already run.
    threading.Thread(target=_end_with_grader, args=[lifeline], daemon=True).start()
    child.work(role, grader, other)
    os._exit(0)
