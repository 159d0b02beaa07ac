"""Call a student's function and note what it did.

This is the only part of a check that runs beside the student's code. It sees no expected value
that students lack, and it returns plain data, so a grader can run it in another process.
"""

import copy
import io
import logging
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any, TypedDict

import numpy as np
import pandas as pd

from olslib.check import drawn, slips
from olslib.check.values import plain

# Reported in place of a watched name when the function stopped the watching.
TRACING = "sys.settrace"
# Modules of olslib that estimate nothing: they import, load data, swallow prints, read the result.
_HARMLESS = ("olslib", "olslib.datasets", __name__, plain.__module__, drawn.__name__)


class Call(TypedDict):
    """What one call did. Each text is empty if there is nothing to report."""

    value: Any  # as `values.plain` gives it
    error: str  # the built-in class of the exception
    detail: str  # its message and the line that raised it
    changed: list[int]  # positions of the arguments that the call altered
    delegated: str  # the entry of `watch` that the call reached


def probe(
    function: Callable[..., Any],
    calls: Sequence[Sequence[Any]],
    watch: Sequence[str],
    *,
    draws: bool = False,
    wanted: slips.Wanted | None = None,
) -> list[Call]:
    """Call `function(*arguments)` for each entry of `calls`.

    An entry of `watch` is a package ("statsmodels") or a function anywhere in one ("numpy.lstsq").
    If the function `draws`, a call's value is what it drew. Given the `wanted` results, there is
    one value: the slip in the function's source.
    """
    with _silence():
        if wanted:
            slip = slips.locate(function, calls, wanted) or slips.unused(function)
            return [Call(value=slip, error="", detail="", changed=[], delegated="")]
        read = drawn.by if draws else _returned
        return [_call(read, function, arguments, frozenset(watch)) for arguments in calls]


def _returned(function: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    return plain(function(*arguments))


def _call(
    read: Callable[..., Any], function: Any, arguments: Sequence[Any], watch: frozenset[str]
) -> Call:
    call = Call(value="", error="", detail="", changed=[], delegated="")
    copies = [copy.deepcopy(argument) for argument in arguments]
    reached: list[str] = []
    try:
        with _watching(watch, reached):
            call["value"] = read(function, copies)
    except (Exception, SystemExit) as error:
        call["error"] = next(c.__name__ for c in type(error).__mro__ if c.__module__ == "builtins")
        call["detail"] = _detail(error)
    call["changed"] = [i for i, before in enumerate(arguments) if not _intact(before, copies[i])]
    call["delegated"] = reached[0] if reached else ""
    return call


@contextmanager
def _watching(watch: frozenset[str], reached: list[str]) -> Iterator[None]:
    """Note watched code as it runs, under whatever name and through whatever helper."""
    if not watch:
        yield
        return
    packages = {entry.partition(".")[0] for entry in watch}

    def on_call(frame: FrameType, event: str, argument: Any) -> None:
        module = frame.f_globals.get("__name__") or ""
        package = module.partition(".")[0]
        routine = frame.f_code.co_name
        if package in packages and (module not in _HARMLESS or routine == probe.__name__):
            for entry in (package, f"{package}.{routine}"):
                if entry in watch and not reached:
                    reached.append(entry)

    previous, previous_in_threads = sys.gettrace(), threading.gettrace()
    threading.settrace(on_call)
    sys.settrace(on_call)
    try:
        yield
        if sys.gettrace() is not on_call:
            reached.append(TRACING)
    finally:
        sys.settrace(previous)
        threading.settrace(previous_in_threads)


@contextmanager
def _silence() -> Iterator[None]:
    """Drop what the function prints: nbgrader gives zero to a cell with any warning in it."""
    level = logging.root.manager.disable
    logging.disable()
    try:
        with (
            redirect_stdout(_Sink()),
            redirect_stderr(_Sink()),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            yield
    finally:
        logging.disable(level)


class _Sink(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _detail(error: BaseException) -> str:
    """The message, and the last line of the student's own code on the way to it."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    lines = [
        entry.line
        for frame, entry in zip(frames, traceback.extract_tb(error.__traceback__), strict=False)
        if frame.f_globals.get("__name__") == "__main__" and entry.line
    ]
    text = str(error).strip().partition("\n")[0][:300]
    return f"{text} (in the line `{lines[-1][:120]}`)" if lines else text


def _intact(before: Any, after: Any) -> bool:
    if isinstance(before, pd.Series | pd.DataFrame):
        return before.equals(after)
    if isinstance(before, np.ndarray):
        return before.shape == after.shape and before.tobytes() == after.tobytes()
    return repr(before) == repr(after) if isinstance(before, list | dict) else True
