"""Check a simulation by the distribution of its draws, so that any order of drawing passes."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from olslib.check import calling, repair
from olslib.check.finding import Finding, Mistake, right, undefined, wrong
from olslib.check.score import Score, conclude
from olslib.check.values import describe, same, shape

# A right simulation strays this many standard errors between once in 1,000 and once in 100,000.
MARGIN = 4.5
FEW = 3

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
    try:
        student = sys._getframe(1).f_globals[name]
    except KeyError:
        return conclude(name, undefined(name), points, hints)
    judged = mean is not None or sd is not None
    draws = _draws(name, student, arguments, reps if judged else 2 * FEW, seed)
    if isinstance(draws, Finding):
        finding = draws
    elif judged:
        finding = _judge(name, student, np.asarray(statistic(draws), float), mean, sd, mistakes)
    else:
        later = "Whether they have the right distribution is judged after you hand in."
        finding = Finding("recorded", 1, f"`{name}` gives repeatable draws. {later}")
    if not seed:
        _worst[name] = finding
    elif name in _worst:
        finding = _worst[name] = min(_worst[name], finding, key=lambda f: (f.credit, not f.mistake))
    return conclude(name, finding, points, hints)


def _draws(
    name: str, student: Any, arguments: Mapping[str, Any], reps: int, seed: int
) -> np.ndarray | Finding:
    if not callable(student):
        return calling.not_a_function(name)
    runs = [(FEW, seed), (FEW, seed), (FEW, seed + 1), (reps, seed)]
    calls = calling.run(student, [(*arguments.values(), *run) for run in runs], ())
    if refusal := calling.refusal(name, calls, ()):
        return refusal
    for call, (count, _) in zip(calls, runs, strict=True):
        where = ", ".join(f"`{k} = {v}`" for k, v in {**arguments, "reps": count}.items())
        if call["error"]:
            return calling.crash(name, call, where)
        if shape(call["value"]) != (count,):
            evidence = f"With {where}, `{name}` returned {describe(call['value'])}."
            return wrong("wrong shape", "It should return one number a repetition.", evidence)
        if not np.isfinite(call["value"]).all():
            return wrong("not finite", f"Some of the draws of `{name}` are nan or inf.")
    first, repeat, other, draws = (call["value"] for call in calls)
    use_it = "Make one generator, `rng = np.random.default_rng(seed)`, and draw only from it."
    if not same(first, repeat, 0):
        return wrong("seed not used", f"The same seed gives different draws. {use_it}")
    if same(draws, np.full(reps, draws[0]), 0):
        if same(first, other, 0):
            advice = (
                "It gives one number whatever the seed. Either the random terms cancel or are left "
                "out of what you keep, or a fixed seed is set inside the loop."
            )
            return wrong("no randomness", advice)
        advice = "Every repetition is the same. Seed once, and draw a new sample each time round."
        return wrong("one sample reused", advice)
    if same(first, other, 0):
        return wrong("seed not used", f"Different seeds give the same draws. {use_it}")
    return draws


def _judge(
    name: str,
    student: Any,
    draws: np.ndarray,
    mean: float | None,
    sd: float | None,
    mistakes: Sequence[Mistake],
) -> Finding:
    centred, spread = _fits(draws, mean, sd)
    if centred and spread:
        return right(f"The draws of `{name}` behave as the theory says.")
    evidence = f"Your {len(draws)} draws have mean {draws.mean():.3g} and sd {draws.std():.3g}."
    credit = 0.5 if centred and mean is not None else 0
    for mistake in mistakes:
        if all(_fits(draws, *mistake.answer)):
            return wrong(mistake.label, mistake.advice, evidence, credit)
    if not centred:
        advice = (
            "They are centred in the wrong place. Check the model, and which estimate you keep."
        )
    else:
        advice = (
            f"They vary too {'much' if draws.std() > (sd or 0) else 'little'}. Check the sample "
            "size and each variable's spread: `rng.normal` takes an sd, not a variance."
        )
    label, advice = repair.unused(student) or ("", advice)
    return wrong(label, advice, evidence, credit)


def _fits(draws: np.ndarray, mean: float | None, sd: float | None) -> tuple[bool, bool]:
    """Whether the draws' mean, and their sd, are within chance of the theory's."""
    root_n, seen = np.sqrt(len(draws)), draws.std()
    centred = mean is None or abs(draws.mean() - mean) <= MARGIN * (sd or seen) / root_n
    if sd is None or seen == 0:
        return centred, sd is None
    # Heavy tails make an sd less precise; the cap stops wild draws from excusing themselves.
    kurtosis = np.clip(np.mean(((draws - draws.mean()) / seen) ** 4), 3, 9)
    return centred, abs(np.log(seen / sd)) <= MARGIN * np.sqrt(kurtosis - 1) / (2 * root_n)
