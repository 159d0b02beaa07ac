"""Each homework's checks on every banked answer: what they name, and how long a student waits."""

import argparse
import time
import tomllib
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

import olslib
from benchmarks.timing import duration, fastest, heading, row
from olslib import check
from olslib.check.diagnose import VAGUE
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


def new_mistakes() -> None:
    """A bare "wrong shape" or "raises" does not count as a name here."""
    answers = tomllib.loads(Path(__file__).with_name("new_mistakes.toml").read_text("utf-8"))

    def faults(answer: dict) -> list[check.Outcome]:
        problem = harness.problems(answer["hw"])[answer["cell"]]
        return harness.mark(problem, answer["source"], extra={"pd": pd}).faults

    labels = [found[0].mistake for found in map(faults, answers["wrong"]) if found]
    named = [label for label in labels if label not in VAGUE and not label.startswith("raises")]
    passed = sum(not faults(answer) for answer in answers["right"])
    heading("New wrong answers", "Caught", "Named", "New right answers", "Passed")
    row([len(answers["wrong"]), len(labels), len(named), len(answers["right"]), passed])


def slope(x: np.ndarray, y: np.ndarray) -> float:
    return np.cov(x, y)[0, 1] / x.var(ddof=1)


def wrong_slope(x: np.ndarray, y: np.ndarray) -> float:
    return np.cov(x, y)[0, 1] / x.var()


def check_slope(name: str, rows: int) -> None:
    def cases(rng: np.random.Generator) -> dict:
        return {f"sample {j}": tuple(rng.normal(size=(2, rows + j))) for j in range(8)}

    check.function(name, lambda x, y: olslib.simple_regression(x, y).slope, cases, points=1)


def sizes() -> None:
    heading("A function's check, 8 cases", "Right answer", "Wrong answer")
    for rows in (50, 500, 5000):
        times = fastest(*(partial(check_slope, name, rows) for name in ("slope", "wrong_slope")))
        row([f"{rows:,} rows", *map(duration, times)])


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
    new_mistakes()
    sizes()


if __name__ == "__main__":
    main()
