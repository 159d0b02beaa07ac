"""Run a student's function, wherever it lives, and explain a call that went wrong."""

import builtins
from collections.abc import Callable, Sequence
from typing import Any

from olslib.check.finding import Finding, wrong
from olslib.check.probe import TRACING, Call, probe, watching

# What "from the formula" rules out. `np.polyfit` and `np.polynomial` go through `lstsq`.
FITTERS = (
    "olslib",
    "statsmodels",
    "sklearn",
    "linearmodels",
    "pyfixest",
    "numpy.polyfit",
    "numpy.lstsq",
    "scipy.lstsq",
    "scipy.linregress",
    "scipy.curve_fit",
    "scipy.least_squares",
    "scipy.leastsq",
    "scipy.lsq_linear",
    "scipy.lsqr",
    "scipy.lsmr",
    "statistics.linear_regression",
)

# For `forbid`: whatever computes a variance in one call. The inner routines come last.
VARIANCES = (
    *(f"numpy.{name}" for name in ("var", "std", "nanvar", "nanstd", "cov", "_std", "_var")),
    *(f"pandas.{name}" for name in ("var", "std", "sem", "cov", "describe", "nanvar")),
    *(f"scipy.{name}" for name in ("tvar", "tstd", "sem", "describe", "moment", "_xp_var")),
    *(f"statistics.{name}" for name in ("variance", "pvariance", "stdev", "pstdev", "covariance")),
    "statistics._ss",
)

_ERRORS = {
    "NameError": "It uses a name that is not defined. Check the spelling, and run earlier cells.",
    "TypeError": "Check its arguments, that no `*` or `()` is missing, and that powers use `**`.",
    "ValueError": "Often two shapes do not fit: print `.shape`, and check `*` against `@`. "
    "On arrays, write `&`, `|` and `~` for `and`, `or` and `not`.",
    "IndexError": "Positions start at 0, and the inputs come in many sizes.",
    "AttributeError": "Check the spelling, and whether the argument is an array or a DataFrame.",
    "RecursionError": "It calls itself without end.",
}


def run(function: Callable[..., Any], calls: Sequence[Any], watch: Sequence[str]) -> list[Call]:
    """A grader's stand-in for a function in another process brings its own `__probe__`."""
    if hasattr(type(function), "__probe__"):
        # The student's code can call back to a helper of the test, which runs on this side.
        reached: list[str] = []
        with watching(frozenset(watch), reached):
            made: list[Call] = function.__probe__(list(calls), list(watch))  # type: ignore[attr-defined]
        return [{**call, "delegated": reached[0]} for call in made] if reached else made
    return probe(function, calls, watch)


def not_a_function(name: str) -> Finding:
    advice = f"`{name}` is not a function. Has another cell used that name for something else?"
    return wrong("not a function", advice)


def refusal(name: str, calls: Sequence[Call], watch: Sequence[str]) -> Finding | None:
    """The finding for a stub, or for a function that hands its work over."""
    if all(call["error"] == "NotImplementedError" for call in calls):
        advice = f"`{name}`, or a function it calls, still has `raise NotImplementedError()` in it."
        return Finding("not attempted", 0, f"{advice} Replace that line, and run the cell again.")
    for entry in [*watch, TRACING]:
        if any(call["delegated"] == entry for call in calls):
            routine = entry.rpartition(".")[2].lstrip("_")
            advice = (
                f"`{name}` uses `{routine}`, itself or through a helper. This problem asks you to "
                "work from the formula, so that earns nothing."
            )
            return wrong("not from the formula", advice)
    return None


def crash(name: str, call: Call, where: str, credit: float = 0) -> Finding:
    # The name came from the student's side: pass it on only if it is one of Python's own.
    error = call["error"] if hasattr(builtins, call["error"]) else "Exception"
    advice = _ERRORS.get(error, "Call it yourself in a new cell to see the whole error.")
    if call["detail"].startswith("Singular matrix"):
        advice = "It inverts a matrix that has no inverse. Check the order of each product."
    evidence = f"With {where},\n`{name}` stopped: {call['detail']}\n"
    return wrong(f"raises {error}", f"It raises `{error}`. {advice}", evidence, credit)
