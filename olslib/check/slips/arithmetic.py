"""Edits for slips in a formula, or in the loop round it."""

import ast
import copy
from itertools import combinations

from olslib.check.slips.scope import Meant, Scope, code

_BASIC = (ast.Add, ast.Sub, ast.Mult, ast.Div)
_OPERATORS: list[set[type[ast.operator]]] = [
    {ast.Mult, ast.Div},
    {ast.Mult, ast.MatMult},
    {ast.Div, ast.FloorDiv},
    {ast.BitAnd, ast.BitOr},
]


def sign(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.BinOp(a, ast.Add(), b):
            yield ast.BinOp(a, ast.Sub(), b)
        case ast.BinOp(a, ast.Sub(), b):
            yield from (ast.BinOp(a, ast.Add(), b), ast.BinOp(b, ast.Sub(), a))
        case ast.UnaryOp(ast.USub(), a):
            yield a
        case ast.AugAssign(target, ast.Add() | ast.Sub() as op, value):
            yield ast.AugAssign(target, ast.Sub() if isinstance(op, ast.Add) else ast.Add(), value)


def minus(node: ast.AST, scope: Scope) -> Meant:
    if scope.is_value(node):
        yield ast.UnaryOp(ast.USub(), node)  # type: ignore[arg-type]


def brackets(node: ast.AST, scope: Scope) -> Meant:
    """An operation is done before another, or after it, or inside a call and not outside."""
    if isinstance(node, ast.BinOp):
        if isinstance(left := node.left, ast.BinOp):
            yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, node.right))
        if isinstance(right := node.right, ast.BinOp):
            yield ast.BinOp(ast.BinOp(node.left, node.op, right.left), right.op, right.right)
    match node:
        case ast.BinOp(ast.Call(ast.Name("len"))) | ast.BinOp(right=ast.Call(ast.Name("len"))):
            pass  # a length would swallow whatever is moved into it
        case ast.BinOp(ast.Call(f, [a], keywords), op, b):
            yield ast.Call(f, [ast.BinOp(a, op, b)], keywords)
            if isinstance(b, ast.Call) and b.args:  # a product of sums for a sum of products
                yield ast.Call(f, [ast.BinOp(a, op, b.args[0])], keywords)
        case ast.BinOp(a, op, ast.Call(f, [b], keywords)):
            yield ast.Call(f, [ast.BinOp(a, op, b)], keywords)
        case ast.Call(f, [ast.BinOp(a, op, b)], keywords):
            first, second = ast.Call(f, [a], keywords), ast.Call(f, [b], keywords)
            yield from (ast.BinOp(x, op, y) for x, y in [(first, b), (a, second), (first, second)])


def operator(node: ast.AST, scope: Scope) -> Meant:
    if isinstance(node, ast.BinOp):
        for group in _OPERATORS:
            if type(node.op) in group:
                (other,) = group - {type(node.op)}
                yield ast.BinOp(node.left, other(), node.right)
        if isinstance(node.op, ast.Div):
            yield ast.BinOp(node.right, node.op, node.left)


def caret(node: ast.AST, scope: Scope) -> Meant:
    """`^` binds more loosely than `**`, so both its sides are read afresh."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
        a, b = (ast.unparse(side).replace("^", "**") for side in (node.left, node.right))
        yield from (ast.parse(f"{base} ** {b}", mode="eval").body for base in (f"({a})", a))


def other_operator(node: ast.AST, scope: Scope) -> Meant:
    if isinstance(node, ast.BinOp):
        yield from (
            ast.BinOp(node.left, op(), node.right) for op in _BASIC if type(node.op) is not op
        )


def power(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.BinOp(a, ast.Pow()) | ast.Call(ast.Attribute(attr="sqrt"), [a]):
            yield a
        case ast.BinOp(a, ast.Mult(), ast.Constant(2)):
            yield code("a ** 2", a=a)
        case ast.Call(ast.Name("abs") | ast.Attribute(attr="abs"), [a]):
            yield code("a ** 2", a=a)
    if scope.is_value(node):
        yield from (code("a ** 2", a=node), code("a ** 0.5", a=node))


def moved_power(node: ast.AST, scope: Scope) -> Meant:
    """A square or a root belongs further in, or further out."""
    if powered := _powered(node):
        for i, part in enumerate(ast.walk(powered[0])):
            if i and scope.is_value(part):
                yield _replaced(powered[0], part, code("a ** b", a=part, b=powered[1]))
    elif scope.is_value(node):
        for part in ast.walk(node):
            if inner := _powered(part):
                yield code("a ** b", a=_replaced(node, part, inner[0]), b=inner[1])


def variable(node: ast.AST, scope: Scope) -> Meant:
    if isinstance(node, ast.Name) and node.id in scope.names:
        yield from (code(name) for name in scope.names if name != node.id)


def quantity(node: ast.AST, scope: Scope) -> Meant:
    """A variable belongs where something else was worked out, or typed."""
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from [*scope.numbers, *scope.sizes]
    elif scope.is_value(node) and not isinstance(node, ast.Name):
        yield from scope.like(node)


def exchange(node: ast.AST, scope: Scope) -> Meant:
    """Two names change places throughout an expression, or one takes the other's place."""
    if isinstance(node, ast.BinOp | ast.Call | ast.Tuple):
        used = [leaf.id for leaf in ast.walk(node) if isinstance(leaf, ast.Name)]
        for a, b in combinations(scope.names, 2):
            for renamed in ({a: b, b: a}, {a: b}, {b: a}):
                if set(used) >= renamed.keys() and sum(map(used.count, renamed)) > 1:
                    edited = copy.deepcopy(node)
                    for leaf in ast.walk(edited):
                        if isinstance(leaf, ast.Name):
                            leaf.id = renamed.get(leaf.id, leaf.id)
                    yield edited


def number(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + step) for step in (-1, 1, -2, 2))
        case ast.BinOp(a, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), ast.Constant()):
            yield a
        case ast.Slice(lower, upper, step):
            yield from (ast.Slice(ast.Constant(1), upper, step), ast.Slice(lower, code("-1"), step))
    if scope.is_value(node):
        yield from (code(t, a=node) for t in ("a - 1", "a + 1", "a * 2", "a / 2"))


def surplus(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.BinOp(a, _, b):
            yield from (a, b)
        case ast.Call(_, [a, *_]) | ast.Call(ast.Attribute(a), []) | ast.Subscript(a):
            if scope.is_value(a):
                yield a


def lacking(node: ast.AST, scope: Scope) -> Meant:
    if scope.is_value(node):
        yield from (code(t, a=node) for t in ("1 - a", "1 / a"))
        for b in scope.like(node):
            yield from (code(t, a=node, b=b) for t in ("b - a", "a - b", "a + b", "a * b", "a / b"))


def factor(node: ast.AST, scope: Scope) -> Meant:
    if scope.is_value(node):
        for b in [*scope.numbers, *scope.sizes]:
            for t in ("a * b", "a / b", "a - b", "a * b / (b - 1)", "a / b**0.5"):
                yield code(t, a=node, b=b)


def loop(node: ast.AST, scope: Scope) -> Meant:
    """A `return` belongs after the loop, or a total is set afresh each time round."""
    if isinstance(node, ast.For):
        for part in ast.walk(node):
            match part:
                case ast.Return():
                    yield ast.If(ast.Constant(True), [_replaced(node, part, ast.Pass()), part], [])
                case ast.Assign([ast.Name() as target], value):
                    yield _replaced(node, part, ast.AugAssign(target, ast.Add(), value))
                    after = f"{target.id} = {target.id} if {target.id!r} in locals() else 0"
                    if isinstance(value, ast.Constant):
                        yield _replaced(node, part, ast.parse(after).body[0])


def _powered(node: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    match node:
        case ast.BinOp(base, ast.Pow(), exponent):
            return base, exponent
        case ast.Call(ast.Attribute(attr="sqrt"), [base]):
            return base, ast.Constant(0.5)
    return None


def _replaced(tree: ast.AST, old: ast.AST, new: ast.AST) -> ast.stmt:
    return copy.deepcopy(tree, {id(old): new})  # type: ignore[return-value]
