"""What the benchmarks share: a timer, and a Markdown table."""

import time
from collections.abc import Callable, Sequence


def fastest(*jobs: Callable[[], object], seconds: float = 1.0) -> list[float]:
    """Each job's best time. They take turns, so a busy moment costs them alike."""
    best = [float("inf")] * len(jobs)
    deadline, rounds = time.perf_counter() + seconds, 0
    while rounds < 3 or time.perf_counter() < deadline:
        for j, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[j] = min(best[j], time.perf_counter() - start)
        rounds += 1
    return best


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def heading(*cells: str) -> None:
    print()
    row(cells)
    row(["---"] * len(cells))


def row(cells: Sequence[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)
