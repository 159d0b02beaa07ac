"""What a hypothesis implies beyond what multiplying and averaging it can give."""

from collections.abc import Iterator
from dataclasses import replace

from ..kernel import rules
from ..kernel.shapes import times, transpose
from ..kernel.tree import SCALAR, Node, Statement, is_zero, number

_ROOTS = ("sd", "sqrt", "abs", "corr")


def consequences(fact: Statement, allowed: frozenset[str]) -> Iterator[Statement]:
    left, right = fact.left.bare, fact.right.bare
    if fact.is_order and left.shape != SCALAR:
        yield Statement(transpose(fact.difference), "=", fact.difference)
    if left.shape == SCALAR and is_zero(right) and (fact.strict or fact.relation == "!="):
        yield from _parts_not_zero(left)
    if left.op == "corr" and is_zero(right) and rules.COVARIANCE in allowed:
        yield replace(fact, left=replace(left, op="cov"))
    if fact.relation != "=":
        return
    if left.op in _ROOTS or right.op in _ROOTS:
        yield Statement(times(left, left), "=", times(right, right))
    if rules.INVERSE in allowed and left.op == "*" and right.op == "identity":
        first, second = left.args
        if first.shape == second.shape:  # for square matrices, a left inverse is a right inverse
            yield Statement(times(second, first), "=", right)
            yield from (Statement(m, "invertible", number(0, m.shape)) for m in left.args)
    if rules.SQUARES in allowed and (root := _squared(left)):
        vanishes = is_zero(right)
        zero = number(0, root.shape if vanishes else right.shape)
        yield Statement(root, "=", zero) if vanishes else Statement(right, ">=", zero)


def is_vanishing_square(fact: Statement) -> bool:
    return fact.relation == "=" and is_zero(fact.right) and _squared(fact.left.bare) is not None


def _parts_not_zero(node: Node) -> Iterator[Statement]:
    if node.op in ("sd", "cov", "corr"):
        for arg in node.args:
            yield Statement(replace(node, op="var", args=(arg,)), ">", number(0))
    elif node.op in ("*", "^") and (node.op == "*" or node.value) and node.args[0].shape == SCALAR:
        for factor in (arg.bare for arg in node.args if arg.names):
            yield Statement(factor, ">" if factor.op == "var" else "!=", number(0))
            yield from _parts_not_zero(factor)


def _squared(node: Node) -> Node | None:
    """What is squared in a variance, a sum of squares or the like."""
    if node.op in ("var", "sd"):
        value = node.args[0]
        mean = replace(node, op="mean" if node.index else "E", shape=value.shape)
        return Node("-", (value, mean), value.shape)
    if node.op in ("E", "sum", "mean", "tr"):
        return _squared(node.args[0].bare)
    if node.op == "^" and node.value == 2 and node.shape == SCALAR:
        return node.args[0]
    if node.op == "*":
        left, right = node.args
        if left == transpose(right) or right == transpose(left):
            return right
        return right if left == right and left.shape == SCALAR else None
    return None
