import numpy as np
import pytest

from olslib.check import features

TEST = """
def model(n, b, reps, seed, sd=2):
    rng = np.random.default_rng(seed)
    x = rng.normal(1, 1, (reps, n))
    y = 3 + b * x + rng.normal(0, sd, (reps, n))
    return (x * y).sum(axis=1) / (x * x).sum(axis=1), x, y

check.samples("f", model, {"n": 10, "b": 0.5}, unseen={"n": 15, "b": 2}, points=8, seed=%d,
    estimator=lambda x, y: x @ y / (x @ x),
    mistakes=[Mistake("variance for sd", lambda *a: model(*a, sd=4), "")])
"""
RIGHT = """
def f(n, b, reps, seed):
    rng = np.random.default_rng(seed)
    slopes, xs, ys = [], [], []
    for _ in range(reps):
        u = 2 * rng.standard_normal(n)
        x = rng.normal(1, 1, n)
        y = 3 + b * x + u
        slopes.append(x @ y / (x @ x)), xs.append(x), ys.append(y)
    return slopes, xs, ys
"""


@pytest.mark.parametrize(
    "result",
    ["slopes, xs, ys", "np.round(slopes, 1), xs, ys", "slopes, np.round(xs, 1), np.round(ys, 2)"],
)
def test_a_right_simulation_passes_rounded_or_not(notebook, result):
    answer = RIGHT.replace("return slopes, xs, ys", f"return {result}")
    assert {notebook(answer, TEST % seed).earned for seed in range(100, 106)} == {8}


@pytest.mark.parametrize(
    ("meant", "written", "earned", "mistake"),
    [
        ("2 * rng", "4 * rng", 0, "variance for sd"),
        ("2 * rng", "1.4 * rng", 0, "wrong spread"),
        ("3 + b", "b", 0, "wrong mean"),
        ("b * x + u", "b * rng.permutation(x) + u", 0, "wrong correlation"),
        ("b * x", "0.5 * x", 0, "wrong mean"),  # right on the arguments that students see
        ("standard_normal(n)", "standard_normal()", 0, "wrong spread"),
        ("return slopes, xs, ys", "return slopes", 0, "wrong shape"),
        ("(x @ x)", "(y @ y)", 4, "wrong estimate"),
        ("return slopes", "return rng.permutation(slopes)", 4, "estimates not from the samples"),
        ("        u = ", "        rng = np.random.default_rng(seed); u = ", 0, "one sample reused"),
        ("rng.normal", "np.random.normal", 0, "seed not used"),
    ],
)
def test_wrong_simulations(notebook, meant, written, earned, mistake):
    outcome = notebook(RIGHT.replace(meant, written), TEST % 100)
    assert (outcome.earned, outcome.mistake) == (earned, mistake)


@pytest.mark.parametrize("draw", ["standard_cauchy", "poisson"])
def test_the_p_values_hold_for_heavy_tails_and_for_ties(draw):
    rng = np.random.default_rng(0)

    def parts(reps):
        return [getattr(rng, draw)(size=(reps, 3))]

    least = [
        features.p_values(parts(40), features.table(parts(400)), 400).min() for _ in range(300)
    ]
    assert np.mean(np.array(least) < 0.1) < 0.1


def test_marking_needs_other_arguments(notebook):
    with pytest.raises(ValueError, match="other values"):
        notebook(RIGHT, TEST.replace('15, "b": 2', '10, "b": 0.5') % 1)
