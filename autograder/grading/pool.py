"""Where the grading function runs: in threads here, or on a Dask cluster."""

import _imp
import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

import psutil

from autograder.engine import Limits, shut_down
from autograder.grading.submission import grade_submission
from autograder.master import Master
from autograder.results import Result
from autograder.submission.folder import Submission

CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
MOST_JOBS = 8  # by default; more would only wait for the one writer


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Submission], Future[Result]]
    size: int  # how many it grades at once


@contextmanager
def local_pool(master: Master, limits: Limits, sandbox: bool, jobs: int | None) -> Iterator[Pool]:
    """Threads are enough: each only waits for the two processes that it has started."""
    jobs = jobs or _cores()
    threads = ThreadPoolExecutor(jobs)
    try:
        yield Pool(
            lambda work: threads.submit(grade_submission, master, work, limits, sandbox), jobs
        )
    except BaseException:
        # Ctrl-C during an import can leave Python's import lock held, and the threads waiting.
        with suppress(RuntimeError):
            _imp.release_lock()
        closing = Thread(target=threads.shutdown, kwargs={"cancel_futures": True})
        closing.start()
        while closing.is_alive():  # a thread that was still repairing starts its processes later
            shut_down()
            closing.join(0.1)
        raise
    threads.shutdown()


def _cores() -> int:
    """A container, as on a JupyterHub, sees every core of its host but may use only a few."""
    process = psutil.Process()
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
    with suppress(OSError, ValueError):  # no such file, or a quota of "max"
        quota, period = map(int, CPU_QUOTA.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return min(cores, MOST_JOBS)
