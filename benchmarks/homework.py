"""Each homework's checks on every banked answer: what they name, and how long a student waits."""

import argparse
import time
from statistics import median

from benchmarks.timing import duration, heading, row
from tests.homework import harness


def waits(hw: str) -> list[tuple[float, str]]:
    """For each answer, the time to run it and its visible check, and its problem."""
    found = []
    for name, answers in harness.bank(hw).items():
        problem = harness.problems(hw)[name]
        for answer in [*answers["right"], *answers["wrong"]]:
            start = time.perf_counter()
            harness.mark(problem, answer["source"], visible=True)
            found.append((time.perf_counter() - start, name))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="the first two sets")
    sets = harness.HOMEWORKS[: 2 if parser.parse_args().quick else None]
    heading("Set", "Problems", "Answers", "Wrong", "Mistake named", "Median wait", "Longest")
    for hw in sets:
        times, wrong = waits(hw), len(harness.wrong_answers(hw))
        longest, problem = max(times)
        counts = [len(harness.problems(hw)), len(times), wrong, f"{harness.named(hw) / wrong:.0%}"]
        usual = median(seconds for seconds, _ in times)
        row([hw, *counts, duration(usual), f"{duration(longest)}, `{problem}`"])


if __name__ == "__main__":
    main()
