"""Seeded inputs for function checks.

Each maker takes a random generator and returns {description: arguments}, smallest first. The
first case is small enough to work by hand; the rest are each awkward in one way.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Cases = dict[str, tuple[Any, ...]]
Maker = Callable[[np.random.Generator], Cases]


def pairs(rng: np.random.Generator) -> Cases:
    """Samples `(x, y)`, in which x varies and no line fits exactly."""

    def around_a_line(x: np.ndarray, slope: float) -> tuple[np.ndarray, np.ndarray]:
        return x, rng.uniform(2, 9) + slope * rng.uniform(0.5, 2) * x + rng.normal(size=len(x))

    few = np.sort(rng.choice(np.arange(1.0, 8), 4, replace=False))
    schooling = rng.permutation(np.arange(12) % 9 + 8)
    x, y = around_a_line(rng.uniform(0, 5, 25), 1)
    y[rng.integers(25)] += 60
    return {
        "four points": (few, rng.integers(2, 4) * few + rng.integers(2, 6) + [1, -1, 2, 0]),
        "arrays of integers": (schooling, 2 * schooling + rng.integers(-6, 7, 12)),
        "a falling line": around_a_line(rng.normal(-3, 2, 15), -1),
        "x is 0 or 1": around_a_line(rng.permutation(np.arange(20) < 7).astype(float), 3),
        "an outlier": (x, y),
        "x far from zero": around_a_line(rng.uniform(1990, 2025, 31), 0.2),
        "a weak relationship": around_a_line(rng.normal(1, 1, 50), 0.05),
        "a large sample": around_a_line(rng.exponential(2, 300), 1),
    }


def regression(rng: np.random.Generator) -> Cases:
    """Samples `(X, y)`. X has full column rank, a first column of ones, and k from 2 to 6."""

    def sample(*regressors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        X = np.column_stack([np.ones(len(regressors[0])), *regressors])
        return X, _outcome(X, rng)

    few = np.sort(rng.choice(np.arange(1.0, 9), 5, replace=False))
    few_y = rng.integers(2, 4) * few + rng.integers(2, 6) + [1, -1, 2, 0, -2]
    counts, y = sample(*(rng.permutation(14) + 1 for _ in range(2)))
    common = rng.normal(2, 1, 40)
    return {
        "five observations": (np.column_stack([np.ones(5), few]), few_y),
        "few degrees of freedom": sample(*rng.normal(1, 2, (3, 7))),
        "arrays of integers": (counts.astype(int), np.round(3 * y).astype(int)),
        "a dummy": sample(rng.permutation(np.arange(25) < 9), rng.normal(3, 1, 25)),
        "regressors in unlike units": sample(rng.uniform(200, 900, 30), rng.uniform(0, 0.5, 30)),
        "correlated regressors": sample(*(common + 0.3 * rng.normal(size=(4, 40)))),
        "many regressors": sample(*rng.normal(1, 1, (5, 60))),
        "a large sample": sample(*rng.exponential(2, (2, 150))),
    }


def any_regression(rng: np.random.Generator) -> Cases:
    """The cases of `regression`, and two in which X has no constant."""
    one, three = rng.permutation(np.arange(1.0, 8))[:6, None], rng.normal(2, 1, (20, 3))
    return regression(rng) | {
        "one column and no constant": (one, 2 * one[:, 0] + rng.permutation(6) + 1),
        "no constant": (three, 4 + _outcome(three, rng)),
    }


def distribution(rng: np.random.Generator) -> Cases:
    """Populations `(x, y, p)`: outcome i has X = x[i], Y = y[i] and probability p[i] > 0."""

    def table(x: np.ndarray, curve: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        x = rng.permutation(x)
        weights = rng.uniform(0.2, 2, len(x))
        return x, 3 + x + curve * x**2 + rng.normal(size=len(x)), weights / weights.sum()

    few = np.array([0.0, 1, 1, 3]) + rng.integers(1, 3)
    counts, _, p = table(np.repeat(np.arange(1, 5), 2), 0)
    return {
        "four outcomes": (few, rng.integers(1, 5) + np.array([1.0, 0, 5, 9]), np.arange(1, 5) / 10),
        "arrays of integers": (counts, counts**2 + rng.integers(0, 6, 8), p),
        "X is 0 or 1": table(np.repeat([0.0, 1], [2, 4]), 2),
        "few outcomes share an X": table(np.resize(rng.uniform(0, 4, 6), 7), 1),
        "negative values": table(np.repeat([-4.0, -2.5, -1, 1], 3), -1),
        "X is not a whole number": table(np.repeat([0.25, 0.5, 0.75, 1.5], [1, 3, 4, 5]), 3),
        "many outcomes": table(np.repeat(np.arange(6.0), 6), 0.5),
    }


def derived(maker: Maker, change: Callable[..., tuple[Any, ...]]) -> Maker:
    """New arguments from ready-made ones: each case becomes `change(rng, *arguments)`."""
    return lambda rng: {label: change(rng, *case) for label, case in maker(rng).items()}


def _outcome(X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Every regressor matters about equally, and the errors are heteroskedastic."""
    n, k = X.shape
    effects = rng.choice([-1, 1], k) * rng.uniform(0.5, 2, k) / np.abs(X).mean(axis=0)
    return X @ effects + rng.normal(size=n) * (0.5 + np.abs(X[:, -1]) / np.abs(X[:, -1]).mean())
