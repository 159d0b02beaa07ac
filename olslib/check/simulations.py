"""Check one number a repetition by its mean and sd. `sampling.py` checks whole samples."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from olslib.check import calling
from olslib.check.draws import FEW, draws, unrounded
from olslib.check.finding import Finding, Mistake, right, wrong
from olslib.check.score import Score, conclude
from olslib.check.values import Plain, describe, shape

# Right draws stray this many standard errors at most once in 1,000. An answer fails only if that
# happens in every batch, and the batches are independent.
MARGIN = 4.5
MORE = (2, 4)  # the later batches, as multiples of `reps`

# The worst finding for each simulation, from its latest visible check onwards.
_worst: dict[str, Finding] = {}


def simulation(
    name: str,
    arguments: Mapping[str, Any],
    *,
    points: float,
    mean: float | None = None,
    sd: float | None = None,
    reps: int = 400,
    seed: int = 0,
    statistic: Callable[[np.ndarray], Any] = np.asarray,
    mistakes: Sequence[Mistake] = (),
    hints: Sequence[str] = (),
) -> Score:
    """Check `name(*arguments.values(), reps, seed)`, which returns one number a repetition.

    `mean` and `sd` are those of `statistic(draws)` in theory, and a mistake's answer is such a
    pair. With neither, only the form is checked: the length, and that the seed sets the draws.
    A check with a `seed` of its own is a hidden one, and earns no more than those before it.
    """
    student = calling.find(name, sys._getframe(1).f_globals)
    if isinstance(student, Finding):
        return conclude(name, student, points, hints)
    judged = mean is not None or sd is not None

    def batch(size: int, its_seed: int) -> Finding:
        parts = draws(name, student, arguments, size, its_seed, _read, released=not seed)
        if isinstance(parts, Finding):
            return parts
        if not judged:
            later = "Whether they have the right distribution is judged after you hand in."
            return Finding("recorded", 1, f"`{name}` gives repeatable draws. {later}")
        versions = np.array([statistic(version) for (version,) in unrounded(parts)], float)
        return _judge(name, versions, mean, sd, mistakes)

    finding = batch(reps if judged else 2 * FEW, seed)
    for times in MORE:
        if finding.credit < 1 and (later := batch(times * reps, seed + times)).credit == 1:
            finding = later
    if finding.status in ("wrong", "partial") and not finding.mistake and not seed:
        label, advice = calling.slip(student, [], ([], 0)) or ("", finding.diagnosis)
        finding = replace(finding, mistake=label, diagnosis=advice)
    if not seed:
        _worst[name] = finding
    elif name in _worst:
        finding = _worst[name] = min(_worst[name], finding, key=lambda f: (f.credit, not f.mistake))
    return conclude(name, finding, points, hints)


def _read(value: Plain, reps: int) -> list[np.ndarray] | Finding:
    if shape(value) != (reps,):
        evidence = f"it returned {describe(value)}."
        return wrong("wrong shape", "It should return one number a repetition.", evidence)
    return [np.asarray(value)]


def _judge(
    name: str,
    versions: np.ndarray,
    mean: float | None,
    sd: float | None,
    mistakes: Sequence[Mistake],
) -> Finding:
    """The first row of `versions` has the draws; any others undo their rounding in some way."""
    centred, spread = _fits(versions, mean, sd)
    if centred and spread:
        return right(f"The draws of `{name}` behave as the theory says.")
    drawn = versions[0]
    evidence = f"Your {len(drawn)} draws have mean {drawn.mean():.3g} and sd {drawn.std():.3g}."
    credit = 0.5 if centred and mean is not None else 0
    for mistake in mistakes:
        if all(_fits(versions, *mistake.answer)):
            return wrong(mistake.label, mistake.advice, evidence, credit)
    if not centred:
        advice = (
            "They are centred in the wrong place. Check the model, and which estimate you keep."
        )
    else:
        advice = (
            f"They vary too {'much' if drawn.std() > (sd or 0) else 'little'}. Check the sample "
            "size and each variable's spread: `rng.normal` takes an sd, not a variance."
        )
    return wrong("", advice, evidence, credit)


def _fits(versions: np.ndarray, mean: float | None, sd: float | None) -> tuple[bool, bool]:
    """Whether the draws' mean, and their sd, are within chance and rounding of the theory's."""
    drawn, low, high = versions[0], versions.min(axis=0), versions.max(axis=0)
    root_n, seen = np.sqrt(len(drawn)), drawn.std()
    chance = MARGIN * (sd or seen) / root_n
    centred = mean is None or low.mean() - chance <= mean <= high.mean() + chance
    if sd is None or seen == 0:
        return centred, sd is None
    # Heavy tails make an sd less precise; the cap stops wild draws from excusing themselves.
    kurtosis = np.clip(np.mean(((drawn - drawn.mean()) / seen) ** 4), 3, 9)
    factor = np.exp(MARGIN * np.sqrt(kurtosis - 1) / (2 * root_n))
    moved = np.sqrt(np.mean((high - low) ** 2)) / 2
    return centred, (seen - moved) / factor <= sd <= (seen + moved) * factor
