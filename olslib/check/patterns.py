"""Mistakes that turn up in every problem, recognised by how the answer differs from the truth."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from olslib.check.finding import Mistake
from olslib.check.values import Plain, plain

# In these, `answer` maps the right values to the wrong ones.
SLIPS = [
    Mistake("wrong sign", np.negative, "The sign is wrong. Is a subtraction the wrong way round?"),
    Mistake("sign lost", np.abs, "The size is right but the sign is lost: this can be negative."),
    Mistake(
        "square root missing",
        np.square,
        "Yours is the square of the answer, as a variance is of a standard error.",
    ),
    Mistake(
        "square root not wanted",
        np.sqrt,
        "Yours is the square root of the answer, as a standard deviation is of a variance.",
    ),
    Mistake("ratio upside down", np.reciprocal, "Yours is one over the answer. What goes on top?"),
    Mistake("one minus the answer", lambda v: 1 - v, "Yours is one minus the answer."),
    Mistake(
        "one-sided p-value",
        lambda v: np.where((v >= 0) & (v <= 1), v / 2, np.nan),
        "Yours is half the answer. If this is a two-sided p-value, count both tails.",
    ),
    Mistake("half the answer", lambda v: v / 2, "Yours is half the answer. Is a 2 missing?"),
    Mistake("twice the answer", lambda v: 2 * v, "Yours is twice the answer."),
    Mistake("per cent for a proportion", lambda v: 100 * v, "Yours is 100 times too large."),
    Mistake("proportion for per cent", lambda v: v / 100, "Yours is 100 times too small."),
    Mistake("wrong order", np.flip, "The values are right, in the opposite order."),
]

_FREEDOM = "How many degrees of freedom do the residuals have? Here k counts the constant."
_MIXED = "Watch the divisors: `np.cov` and pandas use n − 1; `np.var` and `np.std` use n."
_AVERAGE = "Is there a sum where an average belongs, or the reverse?"
_FACTORS: list[tuple[str, str, Callable[[int, int], float], str]] = [
    ("n and n − 1 mixed up", "n/(n − 1)", lambda n, k: n / (n - 1), _MIXED),
    ("n for n − k", "n/(n − k)", lambda n, k: n / (n - k), _FREEDOM),
    ("n − 1 for n − k", "(n − 1)/(n − k)", lambda n, k: (n - 1) / (n - k), _FREEDOM),
    ("n − 2 for n − k", "(n − 2)/(n − k)", lambda n, k: (n - 2) / (n - k), _FREEDOM),
    ("constant counted twice", "(n − k)/(n − k − 1)", lambda n, k: (n - k) / (n - k - 1), _FREEDOM),
    ("constant not counted", "(n − k + 1)/(n − k)", lambda n, k: (n - k + 1) / (n - k), _FREEDOM),
    ("factor of n", "n", lambda n, k: n, _AVERAGE),
    ("factor of n", "(n − 1)", lambda n, k: n - 1, _AVERAGE),
    ("factor of n − k", "(n − k)", lambda n, k: n - k, _AVERAGE),
]

# In these, `answer` maps the right values and the arguments to the wrong values.
Pattern = Callable[[np.ndarray, tuple[Any, ...]], np.ndarray]


def of_values() -> Iterator[Mistake]:
    """Wrong degrees of freedom, then the slips that need no knowledge of the sample."""
    for label, text, factor, advice in _FACTORS:
        for power in (1, -1, 0.5, -0.5):
            top, _, bottom = text.partition("/")
            size = text if power > 0 else f"{bottom or 1}/{top}"
            size = size if abs(power) == 1 else f"the square root of {size}"
            said = f"Yours is the answer times {size}. {advice}"
            yield Mistake(label, _scaled(factor, power), said)
    for slip in SLIPS:
        yield Mistake(slip.label, lambda v, _, slip=slip: slip.answer(v), slip.advice)


def of_arguments(reference: Callable[..., Any]) -> list[Mistake]:
    """The right method on the wrong data. Here `answer` takes the function's own arguments."""

    def swapped(x: Any, y: Any, *rest: Any) -> Any:
        return reference(y, x, *rest) if np.shape(x) == np.shape(y) else None

    def uncentred(x: np.ndarray, y: np.ndarray, *rest: np.ndarray) -> Plain:
        # Adding each point's mirror image makes every mean zero, so centring does nothing.
        mirrored = plain(reference(*(np.r_[v, -v] for v in (x, y, *rest))))
        return mirrored[: len(x)] if np.shape(mirrored) == (2 * len(x),) else mirrored

    def without_ones(X: np.ndarray, *rest: Any) -> Any:
        return reference(X[:, 1:], *rest) if (X[:, 0] == 1).all() else None

    return [
        Mistake("X and Y swapped", swapped, "The first two arguments have changed places."),
        Mistake(
            "missing constant",
            uncentred,
            "Yours is the answer for a fit through the origin. Is a constant or a mean missing?",
        ),
        Mistake("missing constant", without_ones, "Yours leaves out the column of ones."),
    ]


def dimensions(arguments: tuple[Any, ...]) -> tuple[int, int]:
    """n and k, from the first matrix among the arguments, or the first vector (then k = 2)."""
    shapes = [np.shape(argument) for argument in arguments]
    matrices = [(s[0], s[1]) for s in shapes if len(s) == 2]
    return [*matrices, *((s[0], 2) for s in shapes if len(s) == 1)][0]


def _scaled(factor: Callable[[int, int], float], power: float) -> Pattern:
    return lambda values, arguments: values * factor(*dimensions(arguments)) ** power
