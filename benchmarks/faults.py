"""Damaged, noisy and dishonest submissions: our score beside stock nbgrader's.

Stock grades each student in a run of their own, since one submission can abort a whole class.
"""

import argparse
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from subprocess import TimeoutExpired

import psutil

from autograder.course import Course
from benchmarks.classes import run, start
from benchmarks.timing import heading, row
from tests.grading.courses import gradebook_scores, hand_in, make_course, released, table
from tests.grading.faults import FAULTS

TIMEOUT = 3  # seconds a cell
PATIENCE = 45  # seconds a submission
MEMORY = 2e9  # stock has no cap of its own, and an output flood would fill the machine


def stock(course: Course, student: str) -> str | None:
    """Grades one student. Returns how nbgrader failed, if it did."""
    timeout = f"--ExecutePreprocessor.timeout={TIMEOUT}"
    process = start(course, "nbgrader", "autograde", "hw", "--student", student, timeout)
    watched = psutil.Process(process.pid)
    for _ in range(PATIENCE):
        with suppress(TimeoutExpired):
            return "error" if process.wait(1) else None
        with suppress(psutil.NoSuchProcess):
            family = [*watched.children(recursive=True), watched]
            if sum(member.memory_info().rss for member in family) > MEMORY:
                break
    for member in [*watched.children(recursive=True), watched]:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()
    return "hangs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--kind", choices=sorted({fault.kind for fault in FAULTS}))
    options = parser.parse_args()
    chosen = [fault for fault in FAULTS if options.kind in (None, fault.kind)]
    chosen = chosen[::15] if options.quick else chosen
    faults = {f"s{number}": fault for number, fault in enumerate(chosen)}
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = (make_course(Path(scratch, side)) for side in ("ours", "stock"))
        for course in (ours, theirs):
            for student, fault in faults.items():
                for name, content in fault.files(released(course)).items():
                    hand_in(course, student, content, name)
        run(ours, "olscourse", "grade", "hw", "--timeout", str(TIMEOUT))
        run(theirs, "nbgrader", "generate_assignment", "hw")
        with ThreadPoolExecutor(2) as threads:
            failures = dict(
                zip(faults, threads.map(lambda s: stock(theirs, s), faults), strict=True)
            )
        rows, scores = table(ours), gradebook_scores(theirs)

    heading("Kind", "Submission", "Right score", "Ours", "Stock")
    ours_right = stock_right = silent = 0
    for student, fault in faults.items():
        score = float(rows[student]["score"]) if rows[student]["score"] else None
        status = rows[student]["status"]
        other = None if failures[student] else scores.get(student)
        ours_right += (score, status) == (fault.score, fault.status)
        stock_right += other == fault.score and failures[student] != "hangs"
        silent += other not in (None, fault.score)
        own = status if score is None else f"{score:g}" + ", review" * (status == "review")
        shown = failures[student] or ("skipped" if other is None else f"{other:g}")
        right = "none" if fault.score is None else fault.score
        row([fault.kind, fault.name, right, own, shown])

    heading("Grader", f"Right, of {len(faults)}")
    row(["Ours", ours_right])
    row(["Stock", f"{stock_right}; it gave {silent} a wrong score"])


if __name__ == "__main__":
    main()
