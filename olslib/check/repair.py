"""Find the line with the slip in it, by trying small edits until the function comes out right.

The student is told the line and the kind of edit, and is left to make it. The search counts its
operations and never looks at a clock, so it ends in the same place on every machine.
"""

import ast
import copy
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FrameType, FunctionType
from typing import Any

from olslib.check.edits import ROUNDS
from olslib.check.values import Plain, plain, same, shape, unboxed

Wanted = tuple[Sequence[Plain], float]  # the right result of each call, and the tolerance

BUDGET = 100_000  # operations: a line of the student's that is run counts one
COMPILING = 25  # what it costs to try an edit at all


def locate(student: Any, calls: Sequence[Any], wanted: Wanted) -> tuple[str, str] | None:
    """A label and advice, if a small edit to `student` or its helpers makes every call right."""
    sources = _sources(student)
    if not calls or any(_is_risky(node) for *_, tree in sources for node in ast.walk(tree)):
        return None
    trier = _Trier(student, calls, wanted)
    for count, (label, advice, edit) in ROUNDS:
        for function, lines, tree in sources:
            for places in _variants(tree, edit, count):
                if trier.spent > BUDGET:
                    return None
                if trier.is_right_with(function, tree):
                    quoted = [f"`{lines[i - 1].strip()[:120]}`" for i in sorted(set(places))]
                    changes = "One small change" if count == 1 else "Two small changes"
                    return label, f"{changes} to {' and '.join(quoted)} would mend it. {advice}"
    return None


class _Trier:
    """Runs edited functions, and counts what that costs."""

    def __init__(self, student: Any, calls: Sequence[Any], wanted: Wanted) -> None:
        self.student, self.calls, (self.expected, self.tolerance) = student, calls, wanted
        self.spent = 0

    def is_right_with(self, function: FunctionType, tree: ast.FunctionDef) -> bool:
        """Whether every call is right while `function` has the code of `tree`."""
        self.spent += COMPILING
        original, tracer = function.__code__, sys.gettrace()
        try:
            cell = compile(ast.Module([tree], []), "<edit>", "exec")
            function.__code__ = [code for code in cell.co_consts if isinstance(code, CodeType)][-1]
            sys.settrace(self._count)
            return all(map(self._is_right, self.calls, self.expected))
        except (Exception, SystemExit):
            return False
        finally:
            sys.settrace(tracer)
            function.__code__ = original

    def _is_right(self, arguments: Sequence[Any], expected: Plain) -> bool:
        got = plain(self.student(*map(copy.copy, arguments)))
        return same(unboxed(got, shape(expected)), expected, self.tolerance)

    def _count(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_globals is not self.student.__globals__:
            return None
        self.spent += 1
        if self.spent > BUDGET:
            raise TimeoutError
        return self._count


def unused(student: Any) -> tuple[str, str] | None:
    """A label and advice, if the function never reads one of its arguments."""
    for *_, tree in _sources(student)[:1]:
        names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        for argument in tree.args.args:
            if argument.arg not in read:
                return "argument not used", f"It never uses its argument `{argument.arg}`."
    return None


def _is_risky(node: ast.AST) -> bool:
    """An edit could make a loop endless, and a thousand calls could flood the page or the disk."""
    return isinstance(node, ast.While) or getattr(node, "id", "") in ("display", "plt", "open")


def _sources(student: Any) -> list[tuple[FunctionType, list[str], ast.FunctionDef]]:
    """The function and then the notebook's helpers that it names, each with its lines and tree."""
    found: list[tuple[FunctionType, list[str], ast.FunctionDef]] = []
    functions = [student] if type(student) is FunctionType else []
    for function in functions:
        try:
            lines = inspect.getsourcelines(function.__code__)[0]
            tree = ast.parse("".join(lines)).body[0]
        except (OSError, SyntaxError):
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


def _variants(tree: ast.FunctionDef, edit: Callable[..., Any], count: int) -> Iterator[list[int]]:
    """Make `count` edits to the tree in every way, and give their lines while they are there."""
    if count == 0:
        yield []
        return
    nodes = list(ast.walk(tree))
    names = [node.arg for node in nodes if isinstance(node, ast.arg)]
    names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    for parent in nodes:
        for field, value in ast.iter_fields(parent):
            for i, old in enumerate(value if isinstance(value, list) else [value]):
                if not isinstance(old, ast.expr) or isinstance(getattr(old, "ctx", 0), ast.Store):
                    continue
                for new in map(copy.copy, edit(old, list(dict.fromkeys(names)))):
                    edited = [*value[:i], new, *value[i + 1 :]] if isinstance(value, list) else new
                    setattr(parent, field, edited)
                    ast.fix_missing_locations(ast.copy_location(new, old))
                    yield from ([old.lineno, *rest] for rest in _variants(tree, edit, count - 1))
                setattr(parent, field, value)
