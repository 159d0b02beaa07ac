"""Runs one test cell, scores it as nbgrader would, and reports only what is safe to show."""

import marshal
import traceback
from dataclasses import asdict, dataclass, field
from typing import Any

from autograder.engine.job import Step
from autograder.engine.judge.link import Stopped
from autograder.engine.judge.namespace import Namespace
from autograder.engine.outputs import error_output
from autograder.engine.plan.compiling import FILENAME
from autograder.engine.types import Output
from autograder.engine.wire.channel import Disconnected
from olslib.check import Outcome, recording


@dataclass
class Verdict:
    score: float = 0.0
    outputs: list[Output] = field(default_factory=list)
    ending: list[Output] = field(default_factory=list)  # the score, or how a hidden test failed
    outcomes: list[dict[str, Any]] = field(default_factory=list)
    problem: str = ""
    unattempted: bool = False  # it met a missing name or a stub


def run_test(step: Step, namespace: Namespace, visible_only: bool) -> Verdict:
    link, recorder = namespace.link, namespace.link.recorder
    verdict = Verdict()
    value = failure = None
    for statement in step.statements:
        if statement.hidden and visible_only:
            continue
        link.hidden = recorder.muted = statement.hidden
        namespace.altering = statement.alters & namespace.rules.shared
        with recording() as outcomes:
            try:
                value = eval(marshal.loads(statement.code), namespace)
            except BaseException as error:
                failure = error
        verdict.outcomes += [_safe(outcome, statement.hidden) for outcome in outcomes]
        if failure is not None:
            break
    recorder.muted = False
    verdict.outputs = recorder.take()
    verdict.unattempted = (
        namespace.missed
        or link.met_stub
        or isinstance(failure, NameError)
        or any(outcome["status"] == "not attempted" for outcome in verdict.outcomes)
    )
    if link.stopped or isinstance(failure, Stopped | Disconnected):
        return verdict
    if failure is not None and link.hidden:
        verdict.ending.append(_hidden_failure(failure, namespace))
    elif failure is not None:
        verdict.outputs.append(_failure(failure, step))
    elif not (recorder.stderr.used or recorder.errors):  # the test's own, not a warning
        _award(verdict, None if step.quiet else value, step.points)
    return verdict


def _award(verdict: Verdict, value: Any, points: float) -> None:
    """A last value that prints as a number of zero or more is partial credit."""
    verdict.score = points
    if not issubclass(type(value), int | float):
        return
    try:
        credit = float(repr(value))
    except ValueError:
        return
    if credit > points:
        verdict.score, verdict.problem = 0.0, "score"
    elif credit >= 0:
        verdict.score = credit
        result = {"data": {"text/plain": repr(credit)}, "metadata": {}, "execution_count": None}
        verdict.ending.append({"output_type": "execute_result", **result})


def _safe(outcome: Outcome, hidden: bool) -> dict[str, Any]:
    fields = asdict(outcome) | {"hidden": hidden}
    return fields | {"message": outcome.diagnosis} if hidden else fields


def _failure(error: BaseException, step: Step) -> Output:
    frames = traceback.walk_tb(error.__traceback__)
    number = next((line for frame, line in frames if frame.f_code.co_filename == FILENAME), 0)
    lines = [f"In the test:  {step.lines[number - 1].strip()}"] if number else []
    where = vars(error).get("_where")
    lines += map(str, where) if isinstance(where, list) else []
    lines.append("".join(traceback.format_exception_only(error)).rstrip())
    return error_output(type(error).__name__, lines[-1].partition(": ")[2], lines)


def _hidden_failure(error: BaseException, namespace: Namespace) -> Output:
    """The kind of error and no more: its message may hold an input or the expected value."""
    name = next(kind.__name__ for kind in type(error).__mro__ if kind.__module__ == "builtins")
    if isinstance(error, NameError) and error.name in namespace.ceded:
        message = f"a hidden test needs `{error.name}`, which is not defined"
    elif isinstance(error, NotImplementedError):
        message = "a hidden test met an answer that has not been written"
    elif "_where" in vars(error):
        message = "your code raised this error during a hidden test"
    else:
        message = "a hidden test failed"
    return error_output(name, message, [])
