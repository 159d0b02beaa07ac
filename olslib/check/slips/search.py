"""The search for a slip. It counts operations and never reads a clock, so it ends in the same
place on every machine."""

import ast
import copy
import inspect
import linecache
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import repeat
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import pandas as pd

from olslib.check.slips.edits import ROUNDS
from olslib.check.slips.meter import MAX_STEPS, Meter
from olslib.check.slips.scope import Scope
from olslib.check.values import Plain, plain, same, shape, unboxed

Wanted = tuple[Sequence[Plain], float]  # the right result of each call, and the tolerance
Source = tuple[FunctionType, list[str], ast.FunctionDef]  # a function, its lines and its tree

BUDGET = 500_000  # operations: the nodes that are compiled, and the steps that are run
MAX_QUOTED = 3
# An edit could make a loop endless, and a thousand calls could flood the page or the disk.
_RISKY = {"display", "plt", "open", "input", "itertools", "count", "cycle", "repeat", "time"}
_DATA = np.ndarray | pd.DataFrame | pd.Series | list | dict | np.random.Generator


def locate(student: Any, calls: Sequence[Any], wanted: Wanted) -> tuple[str, str] | None:
    """A label and advice, if a small edit to `student` or its helpers makes every call right."""
    sources = _sources(student)
    if not (calls and sources) or any(_is_risky(tree) for *_, tree in sources):
        return None
    # An edit may drop a `.copy()`, so the notebook's own data are kept out of its reach.
    names = {n.id for *_, tree in sources for n in ast.walk(tree) if isinstance(n, ast.Name)}
    data = {k: v for k, v in student.__globals__.items() if k in names and isinstance(v, _DATA)}
    try:
        student.__globals__.update(copy.deepcopy(data))
        return _search(student, sources, calls, wanted)
    except (RecursionError, TypeError):
        return None  # a line is too long to edit, or the data cannot be copied
    finally:
        student.__globals__.update(data)


def _search(
    student: Any, sources: list[Source], calls: Sequence[Any], wanted: Wanted
) -> tuple[str, str] | None:
    expected, tolerance = wanted

    def is_right(arguments: Sequence[Any], result: Plain) -> bool:
        got = plain(student(*map(copy.copy, arguments)))
        return same(unboxed(got, shape(result)), result, tolerance)

    meter = Meter(student.__globals__)
    for _ in range(2):  # the first run may also import things
        meter.run(partial(is_right, calls[0], expected[0]))
    steps, spent = meter.steps, 0
    scopes = [Scope(tree, meter) for *_, tree in sources]
    sizes = [len(list(ast.walk(tree))) for *_, tree in sources]
    for where, edit in ROUNDS:
        for (function, lines, tree), scope, size in zip(sources, scopes, sizes, strict=True):
            for changed in where(tree, partial(edit.make, scope=scope)):
                with _edited(function, tree) as is_python:
                    trials = map(partial, repeat(is_right), calls, expected)
                    if is_python and all(map(meter.run, trials)):
                        return edit.label, f"{_pointer(lines, changed)} {edit.advice}"
                spent += size + (MAX_STEPS if meter.steps > MAX_STEPS else steps)
                if spent > BUDGET:
                    return None
    return None


@contextmanager
def _edited(function: FunctionType, tree: ast.FunctionDef) -> Iterator[bool]:
    """Give `function` the code of `tree` for a while, and say whether that could be done."""
    original = function.__code__
    with suppress(SyntaxError, ValueError, TypeError):
        cell = compile(ast.Module([tree], []), "<edit>", "exec")
        function.__code__ = [code for code in cell.co_consts if isinstance(code, CodeType)][-1]
    try:
        yield function.__code__ is not original
    finally:
        function.__code__ = original


def _pointer(lines: list[str], changed: list[int]) -> str:
    quoted = [f"`{lines[i - 1].strip()[:120]}`" for i in sorted(set(changed))[:MAX_QUOTED]]
    changes = {1: "One small change", 2: "Two small changes"}.get(len(changed), "Small changes")
    return f"{changes} to {' and '.join(quoted)} would mend it."


def unused(student: Any) -> tuple[str, str] | None:
    """A label and advice, if the function never reads one of its arguments."""
    for *_, tree in _sources(student)[:1]:
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        for argument in tree.args.args:
            if argument.arg not in read:
                return "argument not used", f"It never uses its argument `{argument.arg}`."
    return None


def _is_risky(tree: ast.FunctionDef) -> bool:
    nodes = list(ast.walk(tree))
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return bool((names - own) & _RISKY) or any(isinstance(n, ast.While | ast.Global) for n in nodes)


def _sources(student: Any) -> list[Source]:
    """The function and then the notebook's helpers that it names, each with its lines and tree."""
    found: list[Source] = []
    functions = [student] if type(student) is FunctionType else []
    for function in functions:
        try:
            lines = _lines(function.__code__)
            tree = ast.parse("".join(lines)).body[0]
        except (IndexError, SyntaxError):
            break  # no source was kept, or it is not at the top level of a cell
        if not isinstance(tree, ast.FunctionDef):
            break
        found.append((function, lines, tree))
        for name in [node.id for node in ast.walk(tree) if isinstance(node, ast.Name)]:
            helper = student.__globals__.get(name)
            own = type(helper) is FunctionType and helper.__globals__ is student.__globals__
            if own and helper not in functions:
                functions.append(helper)
    return found


def _lines(code: CodeType) -> list[str]:
    """As `inspect.getsourcelines`, which would first search every module for a notebook's cell."""
    return list(inspect.getblock(linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]))
