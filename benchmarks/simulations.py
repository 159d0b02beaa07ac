"""How often luck puts a right simulation in doubt. None may fail."""

import argparse
import re
from unittest import mock

from benchmarks.timing import heading, row
from olslib.check import features, sampling
from tests.homework import harness


def p_values(problem: harness.Problem, answer: str, seed: int) -> list[float]:
    """The least p-value of each test that marking makes, with fresh draws on both sides."""
    found, test = [], features.p_values

    def noted(*arguments):
        p = test(*arguments)
        found.append(p.min())
        return p

    answer = answer.replace("default_rng(seed)", f"default_rng([seed, {seed}])")
    namespace = harness.fresh(problem.given)
    harness.run(answer, namespace)
    with mock.patch.object(features, "p_values", noted):
        score = harness.run(re.sub(r"\bseed=\d+", f"seed={seed}", problem.tests[0]), namespace)
    assert score.cards[0][0].status == "right"
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer seeds")
    seeds = range(100, 120 if parser.parse_args().quick else 600)
    heading("Set", "Right answers marked", "Tests", "Below 0.05", "Least p-value")
    for hw in harness.HOMEWORKS:
        for problem in harness.problems(hw).values():
            if "check.samples" in problem.tests[0]:
                found = [p for seed in seeds for p in p_values(problem, problem.solution, seed)]
                doubted = sum(p <= sampling.FIRST.level for p in found) / len(found)
                row([hw, len(seeds), len(found), f"{doubted:.1%}", f"{min(found):.1g}"])


if __name__ == "__main__":
    main()
