"""What a function's names and expressions held when it ran, so that edits which fit are tried."""

import ast
import copy
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from olslib.check.slips.meter import Meter

Meant = Iterator[ast.AST]
Shape = tuple[int, ...] | None  # None if it is not known, as after a crash


class Scope:
    def __init__(self, tree: ast.FunctionDef, meter: Meter) -> None:
        held = dict(meter.frames[tree.name].f_locals) if tree.name in meter.frames else {}
        self._meter, self._values = meter, meter.variables | held
        self._shapes: dict[ast.AST, Shape] = {}
        nodes = list(ast.walk(tree))
        names = [node.arg for node in nodes if isinstance(node, ast.arg)]
        names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        self.names = [name for name in dict.fromkeys(names) if not callable(held.get(name))]
        self.variables = [code(name) for name in self.names]
        arrays = {name: a for name in self.names if isinstance(a := held.get(name), np.ndarray)}
        vectors = {name: array for name, array in arrays.items() if array.ndim == 1}
        self.masks = [code(name) for name, v in vectors.items() if v.dtype == bool]
        self.weights = [code(name) for name, v in vectors.items() if are_weights(v)]
        self.numbers = [name for name in self.variables if self.shape(name) == ()]
        # One way to write each length that an array has.
        sizes = {
            size: code(f"{name}.shape[{axis}]")
            for name, array in reversed(arrays.items())
            for axis, size in enumerate(array.shape)
        }
        self.sizes = list(sizes.values())

    def shape(self, node: ast.AST) -> Shape:
        if node not in self._shapes:
            self._shapes[node] = self._meter.run(
                lambda: np.shape(eval(ast.unparse(node), self._values))
            )
        return self._shapes[node]

    def is_value(self, node: ast.AST, *dimensions: int) -> bool:
        """Whether this computes something, and may have one of these numbers of dimensions."""
        if isinstance(node, ast.Name):
            is_value = node.id in self.names
        else:
            is_value = isinstance(node, ast.BinOp | ast.Call | ast.Subscript)
        return is_value and (
            not dimensions or (shape := self.shape(node)) is None or len(shape) in dimensions
        )

    def like(self, node: ast.AST) -> list[ast.expr]:
        """The variables that could stand in its place."""
        shape = self.shape(node)
        return [v for v in self.variables if shape is None or self.shape(v) in (None, shape)]


def are_weights(value: Any) -> bool:
    is_vector = isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind == "f"
    return bool(is_vector and (value >= 0).all() and abs(value.sum() - 1) < 1e-9)


def code(template: str, **parts: ast.AST) -> ast.expr:
    """An expression with parts put in for some of its names: `code("1 - a", a=node)`."""

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return [filled(item) for item in node]
        if isinstance(node, ast.Name) and node.id in parts:
            return parts[node.id]
        if not isinstance(node, ast.AST):
            return node
        new = copy.copy(node)
        for field, value in ast.iter_fields(node):
            setattr(new, field, filled(value))
        return new

    return filled(_parsed(template))


@cache
def _parsed(template: str) -> ast.expr:
    """A student may know these modules by other names, or not have imported them."""
    template = template.replace("np.", "__import__('numpy').")
    return ast.parse(template.replace("sp.", "__import__('scipy').special."), mode="eval").body
