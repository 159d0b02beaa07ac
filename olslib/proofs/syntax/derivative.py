"""Differentiate an expression as it is written, holding other symbols fixed."""

from dataclasses import replace
from functools import reduce

from ..kernel.errors import IllFormed
from ..kernel.shapes import add, describe, divide, negate, times
from ..kernel.tree import SCALAR, Node, Symbol, is_zero, number, reindexed


def derivative(body: Node, variable: Node, column: int | None) -> Node:
    """A `diff` node: the body, the variable, the body's change, and the direction of that change.

    For a number the direction is 1. For a vector it is a fresh vector, in which the change is
    linear, so that the gradient can be read off.
    """
    symbol = variable.symbol
    if symbol is None or symbol.sources or symbol.is_size or symbol.shape[1] != "1":
        raise IllFormed("Differentiate with respect to a constant number or vector.", column)
    direction, shape = number(1), body.shape
    if symbol.shape != SCALAR:
        if body.shape[1] != "1" or symbol.over:
            raise IllFormed(f"Cannot differentiate {describe(body.shape)} by a vector.", column)
        name = f"d{body.depth} {symbol.name}"
        direction = Node("symbol", (), symbol.shape, name, symbol=Symbol(name, symbol.shape))
        shape = symbol.shape if body.shape == SCALAR else (body.shape[0], symbol.shape[0])
    try:
        change = _change(body, variable, direction)
    except IllFormed as error:
        raise IllFormed(str(error), column) from None
    return Node("diff", (body, variable, change, direction), shape)


def _change(node: Node, variable: Node, direction: Node, summed: bool = False) -> Node:
    if variable.name not in node.names or node.op == "zero":
        return number(0, node.shape)
    if node.op == "symbol":
        if variable.index and not summed:
            raise IllFormed(f"{node.name} can be differentiated only inside a sum over its index.")
        return direction
    if variable.index and node.index and node.index.over == variable.index.over:
        if summed or node.op != "sum" or node.free:
            raise IllFormed("Cannot differentiate this sum by one of its terms.")
        term = reindexed(node.args[0], node.index, variable.index)
        return _change(term, variable, direction, summed=True)
    if node.op == "diff":
        body, inner, change, step = node.args
        changed = _change(change, variable, direction, summed)
        return replace(node, args=(body, inner, changed, step), name=f"then {variable.name}")
    if any(variable.name in condition.names for condition in node.given):
        raise IllFormed("Cannot differentiate what an expectation is conditional on.")
    args = node.args[:1] if node.op == "let" else node.args
    return _chain_rule(node, [_change(arg, variable, direction, summed) for arg in args])


def _chain_rule(node: Node, changes: list[Node]) -> Node:
    first, last, change = node.args[0], node.args[-1], changes[0]
    if node.op == "let":
        return change
    if node.op in ("+", "-", "neg", "'", "E", "sum", "mean", "tr"):
        return replace(node, args=tuple(changes))
    if node.op in ("*", "cov", "var"):
        op = "*" if node.op == "*" else "cov"
        pairs = [(change, last), (first, changes[-1])]
        terms = [replace(node, op=op, args=pair) for pair in pairs if not any(map(is_zero, pair))]
        return reduce(add, terms) if terms else number(0, node.shape)
    if node.op == "/":
        return divide(add(change, times(node, changes[1]), "-"), last)
    if node.op == "inv":
        return negate(times(times(node, change), node))
    if node.op == "^" and node.shape == SCALAR:
        lower = replace(node, value=max(node.value - 1, node.value * 0))
        return times(times(number(node.value), lower), change)
    raise IllFormed(f"Cannot differentiate {node.name or node.op} here.")
