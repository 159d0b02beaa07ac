"""The time that a submission is charged for. Waiting for a turn on a busy processor is free."""

import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

from autograder.engine.types import SLEEP_FACTOR

LONGEST_GAP = 1.0  # seconds between readings; in a longer one, the grader itself was held up


@dataclass(frozen=True)
class Spent:
    """Seconds of CPU time, and seconds in which no thread had anything to compute."""

    cpu: float = 0.0
    asleep: float = 0.0

    def __sub__(self, earlier: "Spent") -> "Spent":
        return Spent(self.cpu - earlier.cpu, self.asleep - earlier.asleep)

    def excess(self, seconds: float) -> str:
        """The kind of problem, if this is more than a limit of `seconds` allows."""
        if self.cpu >= seconds:
            return "timeout"
        return "asleep" if self.asleep >= SLEEP_FACTOR * seconds else ""


class Clock:
    """Adds up the time of all the processes that run one notebook."""

    def __init__(self) -> None:
        self.spent = Spent()
        self.start()

    def start(self) -> None:
        """Go on counting, for a new pair of processes."""
        self._cpu, self._last_reading = 0.0, time.monotonic()

    def read(self, members: list[psutil.Process]) -> Spent:
        now, cpu = time.monotonic(), 0.0
        for process in members:
            with suppress(psutil.Error):
                own = process.cpu_times()
                cpu += own.user + own.system + own.children_user + own.children_system
        used = max(cpu - self._cpu, 0)  # an orphan takes its time with it when it ends
        # Only Linux tells a thread that waits for its turn from one that sleeps.
        busy = any(map(_can_run, members)) if sys.platform == "linux" else used > 0
        asleep = 0 if busy else min(now - self._last_reading, LONGEST_GAP)
        self.spent = Spent(self.spent.cpu + used, self.spent.asleep + asleep)
        self._cpu, self._last_reading = cpu, now
        return self.spent


def _can_run(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        threads = (psutil.Process(thread.id) for thread in process.threads())
        return any(thread.status() == psutil.STATUS_RUNNING for thread in threads)
    return False
