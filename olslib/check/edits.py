"""The small edits that undo common slips. Each gives what might have been meant for one expression.

`names` holds the function's arguments and variables.
"""

import ast
import copy
from collections.abc import Iterator
from itertools import combinations, product

Meant = Iterator[ast.expr]

_OPERATORS: list[set[type[ast.operator]]] = [
    {ast.Mult, ast.Div},
    {ast.Mult, ast.MatMult},
    {ast.Div, ast.FloorDiv},
    {ast.BitAnd, ast.BitOr},
]
_ROUTINES = [
    ("sum", "mean", "median"),
    ("var", "std"),
    ("cov", "corrcoef"),
    ("pdf", "cdf", "sf"),
    ("ppf", "isf"),
    ("t", "norm"),
    ("ones", "zeros", "eye"),
]


def _with(node: ast.expr, operator: type[ast.operator], number: float) -> ast.expr:
    return ast.BinOp(node, operator(), ast.Constant(number))


def _is_value(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.BinOp | ast.Call | ast.Subscript)


def _sign(node: ast.expr, names: list[str]) -> Meant:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            yield ast.BinOp(left, ast.Sub(), right)
        case ast.BinOp(left, ast.Sub(), right):
            yield ast.BinOp(left, ast.Add(), right)
            yield ast.BinOp(right, ast.Sub(), left)
        case ast.UnaryOp(ast.USub(), operand):
            yield operand


def _divisor(node: ast.expr, names: list[str]) -> Meant:
    match node:
        case ast.Call(ast.Attribute(attr="var" | "std" | "cov") as routine, arguments, keywords):
            others = [keyword for keyword in keywords if keyword.arg not in ("ddof", "bias")]
            for ddof in (0, 1):
                yield ast.Call(
                    routine, arguments, [*others, ast.keyword("ddof", ast.Constant(ddof))]
                )


def _brackets(node: ast.expr, names: list[str]) -> Meant:
    if isinstance(node, ast.BinOp):
        if isinstance(left := node.left, ast.BinOp):
            yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, node.right))
        if isinstance(right := node.right, ast.BinOp):
            yield ast.BinOp(ast.BinOp(node.left, node.op, right.left), right.op, right.right)


def _operator(node: ast.expr, names: list[str]) -> Meant:
    if isinstance(node, ast.BinOp):
        for group in _OPERATORS:
            if type(node.op) in group:
                (other,) = group - {type(node.op)}
                yield ast.BinOp(node.left, other(), node.right)
        if isinstance(node.op, ast.Div):
            yield ast.BinOp(node.right, node.op, node.left)


def _power(node: ast.expr, names: list[str]) -> Meant:
    match node:
        case ast.BinOp(base, ast.Pow()) | ast.Call(ast.Attribute(attr="sqrt"), [base]):
            yield base
        case ast.BinOp(base, ast.Mult() | ast.BitXor(), ast.Constant(2)):
            yield _with(base, ast.Pow, 2)
    if _is_value(node):
        yield from (_with(node, ast.Pow, 2), _with(node, ast.Pow, 0.5))


def _routine(node: ast.expr, names: list[str]) -> Meant:
    if isinstance(node, ast.Attribute):
        for group in _ROUTINES:
            if node.attr in group:
                yield from (
                    ast.Attribute(node.value, name, ast.Load())
                    for name in group
                    if name != node.attr
                )


def _variable(node: ast.expr, names: list[str]) -> Meant:
    if isinstance(node, ast.Name) and node.id in names:
        yield from (ast.Name(name, ast.Load()) for name in names if name != node.id)


def _exchange(node: ast.expr, names: list[str]) -> Meant:
    """Two names change places throughout an expression, or one takes the other's place."""
    used = {leaf.id for leaf in ast.walk(node) if isinstance(leaf, ast.Name)}
    if isinstance(node, ast.BinOp | ast.Call | ast.Tuple):
        for a, b in combinations(names, 2):
            for renamed in ({a: b, b: a}, {a: b}, {b: a}):
                if used >= renamed.keys():
                    edited = copy.deepcopy(node)
                    for leaf in ast.walk(edited):
                        if isinstance(leaf, ast.Name):
                            leaf.id = renamed.get(leaf.id, leaf.id)
                    yield edited


def _surplus(node: ast.expr, names: list[str]) -> Meant:
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)


def _lacking(node: ast.expr, names: list[str]) -> Meant:
    if _is_value(node):
        for name in (ast.Name(name, ast.Load()) for name in names):
            yield ast.BinOp(name, ast.Sub(), node)
            yield from (ast.BinOp(node, op(), name) for op in (ast.Mult, ast.Div, ast.Sub))


def _inverse(node: ast.expr, names: list[str]) -> Meant:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
        inv = ast.parse("np.linalg.inv", mode="eval").body
        yield ast.BinOp(ast.Call(inv, [node.left], []), node.op, node.right)


def _rows(node: ast.expr, names: list[str]) -> Meant:
    match node:
        case ast.UnaryOp(ast.Invert(), mask):
            yield mask
        case ast.Compare(left, [ast.Eq()], others):
            yield ast.Compare(left, [ast.NotEq()], others)
        case ast.Compare(left, [ast.NotEq()], others):
            yield ast.Compare(left, [ast.Eq()], others)
        case ast.Name(name) if name in names:
            yield ast.UnaryOp(ast.Invert(), node)


def _number(node: ast.expr, names: list[str]) -> Meant:
    match node:
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + step) for step in (-1, 1, -2, 2))
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div(), ast.Constant()):
            yield left
    if _is_value(node):
        yield from (_with(node, ast.Sub, 1), _with(node, ast.Add, 1))
        yield from (_with(node, ast.Mult, 2), _with(node, ast.Div, 2))


def _constant(node: ast.expr, names: list[str]) -> Meant:
    if isinstance(node, ast.List | ast.Tuple) and node.elts and _is_value(node.elts[0]):
        yield ast.Tuple([_with(node.elts[0], ast.Pow, 0), *node.elts], ast.Load())


def _centring(node: ast.expr, names: list[str]) -> Meant:
    match node:
        case ast.Name(name) if name in names:
            yield ast.parse(f"{name} - sum({name}) / len({name})", mode="eval").body
        case ast.BinOp(left, ast.Sub(), ast.Call(ast.Attribute(attr="mean"))):
            yield left


# The narrower edits come first, since a broad one can have the same effect by accident.
EDITS = [
    ("sign of a term", "Check each `+` and `-`.", _sign),
    ("n and n − 1 mixed up", "Check `ddof`: `np.cov` divides by n − 1, `np.var` by n.", _divisor),
    ("brackets misplaced", "Check its brackets against the formula.", _brackets),
    ("wrong routine", "Does each routine that it calls compute what you want?", _routine),
    ("wrong operation", "Check each operator, and what goes on top of a ratio.", _operator),
    ("wrong rows", "Which rows does it pick?", _rows),
    ("inverse left out", "Where is the inverse?", _inverse),
    ("missing constant", "Where is the column of ones?", _constant),
    ("mean missing or not wanted", "What should be measured from its mean?", _centring),
    ("square or root misplaced", "Check what is squared, and what is under a root.", _power),
    ("wrong variable", "Is each name the one that you meant?", _variable),
    ("wrong count or factor", "Check its counts, positions and constant factors.", _number),
    ("term too many", "Does every term and factor belong there?", _surplus),
    ("variables confused", "Have two names changed places?", _exchange),
    ("term missing", "A term or a factor is missing.", _lacking),
]
# How many edits of which kind. The first six are slips that people repeat; the last two are slow.
ROUNDS = [*product([1], EDITS[:-2]), *product([2], EDITS[:6]), *product([1], EDITS[-2:])]
