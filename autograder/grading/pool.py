"""Where the grading function runs: in threads here, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Thread

import psutil

from autograder.engine import Limits, shut_down
from autograder.grading.submission import grade_submission
from autograder.master import Master
from autograder.results import Result
from autograder.submission.folder import Submission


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
        closing = Thread(target=threads.shutdown, kwargs={"cancel_futures": True})
        closing.start()
        while closing.is_alive():  # a thread that was still repairing starts its processes later
            shut_down()
            closing.join(0.1)
        raise
    threads.shutdown()


def _cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
