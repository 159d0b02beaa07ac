"""How the right answer responds when an argument's units or origin change.

A function that responds otherwise has a fault of a known kind, however it is written.
"""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from olslib.check.slips.scope import are_weights
from olslib.check.values import Plain, close, flat, look_at, plain, shape

# A change, the position of the argument that it is made to, and what it multiplies each result by.
Law = tuple[str, int, np.ndarray]

_CHANGES: dict[str, tuple[Callable[[Any], Any], str, str, str]] = {
    "double": (
        lambda a: 2 * a,
        "wrong units",
        "When `{}` is doubled",
        "Look for a factor, a square or a root that is missing or not wanted.",
    ),
    "shift": (
        lambda a: a + 1,
        "depends on the origin",
        "When 1 is added to `{}`",
        "Is a mean, or the constant, left out?",
    ),
}
_FACTORS = {
    1: "stay the same",
    2: "double",
    4: "grow fourfold",
    0.5: "halve",
    0.25: "fall to a quarter",
}
_TOLERANCE = 1e-7


def of(reference: Callable[..., Any], cases: Sequence[tuple[Any, ...]]) -> list[Law]:
    """The laws of the first case. They must hold in the second too, or they may be accidents."""

    def factors(law: tuple[str, int], arguments: tuple[Any, ...]) -> np.ndarray:
        before, after = (flat(plain(reference(*a))) for a in (arguments, changed(law, arguments)))
        return (after / before).round(7)

    found = []
    for law in _possible(cases[0]):
        # The reference may refuse the changed arguments in any way, and then there is no law.
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            first, second = factors(law, cases[0]), factors(law, cases[1])
            if set(first) == set(second) <= (_FACTORS.keys() if law[0] == "double" else {1}):
                found.append((*law, first))
    return found


def _possible(arguments: tuple[Any, ...]) -> Iterator[tuple[str, int]]:
    """Counts, dummies, probabilities and a column of ones have no units to change."""
    for change in _CHANGES:
        for position, a in enumerate(arguments):
            is_data = isinstance(a, np.ndarray) and a.ndim == 1 and a.dtype.kind in "if"
            if isinstance(a, float) or (is_data and not are_weights(a) and not set(a) <= {0, 1}):
                yield change, position


def changed(law: Sequence[Any], arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    change, position = law[:2]
    return (
        *arguments[:position],
        _CHANGES[change][0](arguments[position]),
        *arguments[position + 1 :],
    )


def broken(law: Law, before: Plain, after: Plain, names: Sequence[str]) -> tuple[str, str] | None:
    """A label and advice, if a function's results before and after the change break the law."""
    change, position, factors = law
    if isinstance(after, str) or shape(before) != shape(after) or flat(after).size != factors.size:
        return None
    pairs = zip(flat(after)[:, None], (factors * flat(before))[:, None], strict=True)
    kept = [close(got, wanted, _TOLERANCE) for got, wanted in pairs]
    if all(kept) or not np.isfinite(flat(before)).all():
        return None
    _, label, when, advice = _CHANGES[change]
    should = f"the answer should {_FACTORS[factors[kept.index(False)]]}, and yours does not."
    return label, f"{look_at(kept)} {when.format(names[position])}, {should} {advice}".strip()
