"""Run a student's function, wherever it lives, and explain a call that went wrong."""

import builtins
import re
from collections.abc import Mapping, Sequence
from typing import Any

from olslib.check.finding import Finding, undefined, wrong
from olslib.check.probe import TRACING, Call, probe
from olslib.check.slips import Wanted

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
_SIZES = "Print the `.shape` of each. Is a size n where it should be k, or is a `.T` missing?"
_NUMPY = [
    (
        r"matmul: .*\(size (\d+) is different from (\d+)\)",
        r"`@` has \2 columns on its left and \1 rows on its right",
        f"The two sides of a product do not fit. {_SIZES}",
    ),
    (
        r"\w+: .*gufunc signature .*\(size (\d+) is different from (\d+)\)",
        r"one array has \2 rows and the other has \1",
        f"Two arrays do not fit. {_SIZES}",
    ),
    (
        r"\w+: .*does not have enough dimensions .*? requires \d+\)",
        "a single number stands where an array is needed",
        "`@` multiplies arrays. To multiply by a number, use `*`.",
    ),
    (
        r"operands could not be broadcast together with shapes (\S+) (\S+)",
        r"arrays of shapes \1 and \2 cannot be combined entry by entry",
        f"Two arrays do not fit. Check `*` against `@`. {_SIZES}",
    ),
    (
        r"'numpy.ndarray' object has no attribute ('\w+')",
        r"an array has no method \1",
        "The arguments are numpy arrays, which lack many methods of pandas.",
    ),
    (
        "Singular matrix",
        "singular matrix",
        "It inverts a matrix that has no inverse. Check the order of each product.",
    ),
]


def find(name: str, notebook: Mapping[str, Any]) -> Any:
    """The student's function, or the finding that there is none."""
    try:
        student = notebook[name]
    except KeyError:
        return undefined(name)
    advice = f"`{name}` is not a function. Has another cell used that name for something else?"
    return student if callable(student) else wrong("not a function", advice)


def run(
    function: Any, calls: Sequence[Any], watch: Sequence[str], released: bool, **task: Any
) -> list[Call]:
    """A grader's stand-in for a function in another process brings its own `__probe__`.

    `released` tells the grader that students have these inputs, so that the calls hold no secret.
    """
    if hasattr(type(function), "__probe__"):
        return function.__probe__(list(calls), list(watch), released=released, **task)
    return probe(function, calls, watch, **task)


def slip(function: Any, calls: Sequence[Any], wanted: Wanted) -> tuple[str, str] | None:
    """A label and advice from the function's source, if it shows why the calls go wrong."""
    found = run(function, calls, (), True, wanted=wanted)[0]["value"]
    return (str(found[0]), str(found[1])) if found else None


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


def crash(name: str, call: Call, where: str) -> Finding:
    # The name came from the student's side: pass it on only if it is one of Python's own.
    error = call["error"] if hasattr(builtins, call["error"]) else "Exception"
    advice = _ERRORS.get(error, "Call it yourself in a new cell to see the whole error.")
    detail = call["detail"]
    for numpy_says, in_plain_words, cause in _NUMPY:
        if found := re.match(numpy_says, detail):
            detail, advice = found.expand(in_plain_words) + detail[found.end() :], cause
            break
    evidence = f"With {where},\n`{name}` stopped: {detail}\n"
    return wrong(f"raises {error}", f"It raises `{error}`. {advice}", evidence)
