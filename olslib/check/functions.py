"""Compare a student's function with a reference on many seeded inputs."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from olslib.check import calling, repair
from olslib.check.diagnose import Trial, diagnose, is_constant
from olslib.check.finding import Finding, Mistake, right, undefined, wrong
from olslib.check.inputs import Maker
from olslib.check.probe import Call
from olslib.check.score import Score, conclude
from olslib.check.values import Plain, describe, flat, plain, same, shape, show, unboxed

VISIBLE_SEED = 0
CHANGED_INPUT_CREDIT = 0.5
MAX_NUMBERS_SHOWN = 30
MAX_NUMBERS_REPAIRED = 100  # on more, an edit such as squaring a size could fill the memory
_INTEGERS = (
    "It fails only on arrays of integers, which cannot hold decimals. "
    "Work on a copy made by `.astype(float)`."
)


@dataclass(frozen=True)
class Problem:
    name: str
    reference: Callable[..., Any]
    cases: Maker
    points: float
    watch: Sequence[str]
    mistakes: Sequence[Mistake]
    tolerance: float


_visible: dict[str, tuple[Problem, Finding]] = {}


def function(
    name: str,
    reference: Callable[..., Any],
    cases: Maker,
    *,
    points: float,
    from_formula: bool = True,
    forbid: Sequence[str] = (),
    mistakes: Sequence[Mistake] = (),
    hints: Sequence[str] = (),
    tolerance: float = 1e-6,
) -> Score:
    """Check that the function called `name` agrees with `reference`, with credit for each case.

    Students can read the reference, so it should be a call of olslib: `from_formula` refuses any
    answer that reaches olslib or another fitting routine, and `forbid` adds to that list.
    """
    watch = [*(calling.FITTERS if from_formula else ()), *forbid]
    problem = Problem(name, reference, cases, points, watch, mistakes, tolerance)
    finding = _judge(problem, sys._getframe(1).f_globals, VISIBLE_SEED)
    _visible[name] = problem, finding
    return conclude(name, finding, points, hints)


def again(name: str, *, seed: int, mistakes: Sequence[Mistake] = ()) -> Score:
    """The hidden half of `function`: repeat it on other inputs, and keep the lower score."""
    if name not in _visible:
        raise ValueError(f'check.again("{name}") must follow check.function("{name}", ...).')
    problem, visible = _visible[name]
    finding = visible
    if visible.credit or (mistakes and visible.status == "wrong"):
        problem = replace(problem, mistakes=[*mistakes, *problem.mistakes])
        hidden = _judge(problem, sys._getframe(1).f_globals, seed)
        finding = replace(hidden, credit=min(hidden.credit, visible.credit))
        if hidden.credit > visible.credit:
            finding = visible
        elif visible.credit == 1 and hidden.credit == 0:
            advice = "It passes on the visible inputs, and on no others of the same kinds."
            finding = wrong("fits only the visible inputs", advice)
    return conclude(name, replace(finding, evidence=""), problem.points)


def _judge(problem: Problem, namespace: Mapping[str, Any], seed: int) -> Finding:
    name = problem.name
    try:
        student = namespace[name]
    except KeyError:
        return undefined(name)
    if not callable(student):
        return calling.not_a_function(name)
    cases = problem.cases(np.random.default_rng(seed))
    calls = calling.run(student, list(cases.values()), problem.watch)
    if refusal := calling.refusal(name, calls, problem.watch):
        return refusal
    results = {}
    for (label, arguments), call in zip(cases.items(), calls, strict=True):
        expected = _expected(problem, label, arguments)
        results[label] = call, Trial(arguments, unboxed(call["value"], shape(expected)), expected)
    return _mark(problem, student, results)


def _expected(problem: Problem, label: str, arguments: tuple[Any, ...]) -> Plain:
    expected = plain(problem.reference(*arguments))
    if isinstance(expected, str) or not np.isfinite(flat(expected)).all():
        raise ValueError(f"The reference for {problem.name} gives no finite numbers for: {label}.")
    return expected


def _mark(problem: Problem, student: Any, results: dict[str, tuple[Call, Trial]]) -> Finding:
    name, count = problem.name, len(results)
    failed = [
        label
        for label, (call, trial) in results.items()
        if call["error"] or not same(trial.got, trial.expected, problem.tolerance)
    ]
    changed = [i for call, _ in results.values() for i in call["changed"]]
    returned = [trial for call, trial in results.values() if not call["error"]]
    passed = count - len(failed)
    lucky = bool(failed) and (passed == 1 or is_constant(returned))
    credit = 0 if lucky else passed / count * (CHANGED_INPUT_CREDIT if changed else 1)
    if changed and all(results[label][0]["error"] for label in failed):
        # Changing an array of integers in place also raises, so this comes before errors.
        advice = (
            f"`{name}` changes its argument `{_parameters(problem, count)[changed[0]]}`, which "
            "would spoil the caller's data. Write `a = a - b`, not `a -= b`, or work on a copy."
        )
        return wrong("changes its input", advice, credit=credit)
    if not failed:
        return right(f"`{name}` is right in all {count} cases.")

    label = min(failed, key=lambda label: _size(results[label][1].arguments))
    call, trial = results[label]
    where = _where(problem, label, trial.arguments)
    if call["error"]:
        finding = calling.crash(name, call, where, credit)
    else:
        mistake, advice = diagnose(
            trial, returned, problem.reference, problem.mistakes, problem.tolerance
        )
        if (
            mistake in ("", "not finite", "always zero")
            and _size(trial.arguments) <= MAX_NUMBERS_REPAIRED
        ):
            trials = sorted((t for _, t in results.values()), key=lambda t: t is not trial)
            mended = repair.locate(student, lambda: _passes(problem, student, trials))
            mistake, advice = mended or repair.unused(student) or (mistake, advice)
        evidence = f"With {where},\n`{name}` returned {_contrast(trial.got, trial.expected)}.\n"
        finding = wrong(mistake, advice, evidence, credit)
    if _needs_floats(problem, student, [results[label][1] for label in failed]):
        finding = replace(finding, mistake="fails on integers", diagnosis=_INTEGERS)
    if finding.credit:
        tally = f"It is right in {passed} of {count} cases. It fails with: {'; '.join(failed)}."
        return replace(finding, diagnosis=f"{finding.diagnosis} {tally}")
    return finding


def _passes(problem: Problem, student: Any, trials: Sequence[Trial]) -> bool:
    """Whether the function, called afresh, is right in all these trials."""
    for trial in trials:
        (call,) = calling.run(student, [trial.arguments], ())
        got = unboxed(call["value"], shape(trial.expected))
        if not same(got, trial.expected, problem.tolerance):
            return False
    return True


def _needs_floats(problem: Problem, student: Any, failed: Sequence[Trial]) -> bool:
    """Whether every failure goes away when the same numbers are stored as floats."""

    def integers(argument: Any) -> bool:
        return isinstance(argument, np.ndarray) and argument.dtype.kind == "i"

    again = [
        replace(trial, arguments=tuple(1.0 * a if integers(a) else a for a in trial.arguments))
        for trial in failed
        if any(map(integers, trial.arguments))
    ]
    return len(again) == len(failed) and _passes(problem, student, again)


def _size(arguments: tuple[Any, ...]) -> int:
    return sum(np.size(argument) for argument in arguments)


def _parameters(problem: Problem, count: int) -> list[str]:
    """The reference's names for its arguments; numbers stand in where it has none."""
    parameters = inspect.signature(problem.reference).parameters.values()
    names = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    return names + [f"argument {i + 1}" for i in range(len(names), count)]


def _where(problem: Problem, label: str, arguments: tuple[Any, ...]) -> str:
    """The arguments in full if they are few, and otherwise their shapes."""
    small = _size(arguments) <= MAX_NUMBERS_SHOWN
    shown = []
    for name, argument in zip(_parameters(problem, len(arguments)), arguments, strict=False):
        truths = isinstance(argument, np.ndarray) and argument.dtype == bool
        if isinstance(value := plain(argument), str):
            shown.append(f"`{name} = {argument!r}`")
        elif small or np.ndim(argument) == 0:
            shown.append(f"`{name} = {show(argument if truths else value, 6)}`")
        else:
            shown.append(f"`{name}` of shape {shape(value)}")
    return ", ".join(shown) + ("" if small else f" ({label})")


def _contrast(got: Plain, expected: Plain) -> str:
    """Both values, with enough digits to tell them apart."""
    if shape(got) != shape(expected):
        return f"{describe(got)}; expected {describe(expected)}"
    digits = next((d for d in (4, 6, 9) if show(got, d) != show(expected, d)), None)
    if digits is None:
        i = int(np.argmax(np.abs(flat(got) - flat(expected))))
        return f"{flat(got)[i]:.9g} at position {i}; expected {flat(expected)[i]:.9g}"
    return f"`{show(got, digits)}`; expected `{show(expected, digits)}`"
