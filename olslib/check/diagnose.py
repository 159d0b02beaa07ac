"""Say why a function's values are wrong. A mistake is named only if it explains every case."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from olslib.check import patterns
from olslib.check.finding import Mistake
from olslib.check.values import (
    ORDINALS,
    Plain,
    close,
    describe,
    flat,
    look_at,
    plain,
    same,
    shape,
    sketch,
)

# Labels that tell what is wrong with the result, and not how it came about.
VAGUE = ("", "not finite", "always zero", "wrong shape")
_CONSTANT = "It gives one answer whatever the input. Use its arguments, not other variables."
_ELSEWHERE = "There is a further fault on some other inputs."


@dataclass(frozen=True)
class Trial:
    """A call that returned, and what it should have returned."""

    case: str
    arguments: tuple[Any, ...]
    got: Plain
    expected: Plain


def diagnose(
    shown: Trial,
    trials: Sequence[Trial],
    mistakes: Sequence[Mistake],
    tolerance: float,
) -> tuple[str, str]:
    """A label (empty if the mistake cannot be told) and advice for the trial that is `shown`."""
    failed = [t for t in trials if not same(t.got, t.expected, tolerance)]
    # A warning from trying a pattern would make nbgrader score the whole cell zero.
    with warnings.catch_warnings(action="ignore"):
        for mistake in mistakes:
            if all(_leads_to(mistake, trial, tolerance) for trial in failed):
                return mistake.label, mistake.advice
        if is_constant(trials) and not _is_zero(shown):
            return "ignores its arguments", _CONSTANT
        if all(_is_one_short(flat(t.got), flat(t.expected)) for t in failed):
            return "value missing", "Its values are right, but one more is asked for."
        if all(_is_one_short(flat(t.expected), flat(t.got)) for t in failed):
            return "value too many", "Its values are right, but one of them is not asked for."
        for trial in [shown, *failed]:
            if fault := _form(trial):
                label, advice = fault
                return label, advice if trial is shown else f"{_ELSEWHERE} {advice}"
        return _values(trials, failed, tolerance)


def _leads_to(mistake: Mistake, trial: Trial, tolerance: float) -> bool:
    result = mistake.answer[trial.case]
    return result is not None and same(sketch(trial.got), result, tolerance)


def _is_zero(trial: Trial) -> bool:
    got = flat(trial.got)
    return close(got, 0 * got, 0)


def _form(trial: Trial) -> tuple[str, str] | None:
    got, expected = trial.got, trial.expected
    if isinstance(got, str):
        if got == plain(None):
            return "no return", "It returns nothing. End it with `return`; printing is not enough."
        return "not a number", "It must return numbers, and nothing else."
    if shape(got) != shape(expected):
        advice = "What it returns has the wrong shape."
        if flat(got).size == flat(expected).size:
            advice += " The count is right: try `.ravel()` or `.T`, or `np.hstack` to join parts."
        elif shape(expected) == ():
            advice += f" The answer is {describe(expected)}: is a sum or an index missing?"
        elif flat(got).size > flat(expected).size:
            advice += " It has too many values. Check `*` against `@`, and each array's shape."
        return "wrong shape", advice
    if not np.isfinite(flat(got)).all():
        return "not finite", "It gives nan or inf. Look for a division by zero or a bad root."
    return None


def _is_one_short(short: np.ndarray, long: np.ndarray) -> bool:
    fits = short.dtype == long.dtype == float and 0 < len(short) == len(long) - 1
    return fits and any(close(short, np.delete(long, i), 1e-6) for i in range(len(long)))


def _values(trials: Sequence[Trial], failed: Sequence[Trial], tolerance: float) -> tuple[str, str]:
    right = _right_members(trials, tolerance)
    for part, where in _parts(right):
        for pattern in patterns.of_values():
            if all(_follows(pattern, trial, part, tolerance) for trial in trials):
                return pattern.label, f"{where} {pattern.advice}".strip()
    if all(map(_is_zero, trials)):
        return "always zero", "It gives zero whatever the input, so something cancels."
    if all(close(np.sort(flat(t.got)), np.sort(flat(t.expected)), tolerance) for t in failed):
        return "wrong order", "The values are right, but not in the order that is asked for."
    if all(_is_rounded(trial) for trial in failed):
        return "rounded", "The values are rounded or cut to integers. Keep every digit."
    return "", f"{look_at(right)} Try a small case by hand, and compare it with each step.".strip()


def is_constant(trials: Sequence[Trial]) -> bool:
    """Whether it gives one answer although the right answers differ."""
    return (
        len(trials) > 1
        and all(same(t.got, trials[0].got, 0) for t in trials)
        and not all(same(t.expected, trials[0].expected, 0) for t in trials)
    )


def _right_members(trials: Sequence[Trial], tolerance: float) -> list[bool]:
    """If the answer is a short tuple, whether each member is right in every trial."""
    sizes = {flat(trial.expected).size for trial in trials}
    if len(sizes) > 1 or not 1 < (size := sizes.pop()) <= len(ORDINALS):
        return []
    return [
        all(close(flat(t.got)[[i]], flat(t.expected)[[i]], tolerance) for t in trials)
        for i in range(size)
    ]


def _parts(right: list[bool]) -> Iterator[tuple[slice, str]]:
    """The whole answer, and then each wrong member with its name."""
    yield slice(None), ""
    for i, ok in enumerate(right):
        if not ok:
            yield slice(i, i + 1), f"Look at the {ORDINALS[i]} value."


def _follows(pattern: Mistake, trial: Trial, part: slice, tolerance: float) -> bool:
    try:
        predicted = pattern.answer(flat(trial.expected)[part], trial.arguments)
    except (ArithmeticError, LookupError, ValueError):
        return False  # the arguments have no n and k, or too few degrees of freedom
    return close(flat(trial.got)[part], predicted, tolerance)


def _is_rounded(trial: Trial) -> bool:
    got, expected = flat(trial.got), flat(trial.expected)
    return any(
        close(got, got.round(digits), 0) and np.abs(got - expected).max() < 1.001 * 10.0**-digits
        for digits in range(7)
    )
