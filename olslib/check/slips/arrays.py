"""Edits for slips with vectors and matrices."""

import ast

from olslib.check.slips.scope import Meant, Scope, code

_COMPARISONS: list[list[type[ast.cmpop]]] = [
    [ast.Eq, ast.NotEq],
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE],
]


def inverse(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.BinOp(a, ast.Div(), b) if scope.is_value(b, 2):
            yield code("np.dot(np.linalg.inv(b), a)", a=a, b=b)
            yield code("np.dot(a, np.linalg.inv(b))", a=a, b=b)
        case ast.BinOp(a, ast.Pow(), ast.UnaryOp(ast.USub())):
            yield code("np.linalg.inv(a)", a=a)
        case ast.BinOp(a, ast.Div(), ast.Subscript(b, where)) if scope.is_value(b, 2):
            yield code("a * np.linalg.inv(b)[where]", a=a, b=b, where=where)
    if scope.is_value(node, 2):
        yield code("np.linalg.inv(a)", a=node)
        yield code("a @ np.linalg.inv(a.T @ a)", a=node)


def transpose(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.Attribute(a, "T"):
            yield a
        case ast.BinOp(a, ast.MatMult(), b):
            yield code("b @ a", a=a, b=b)
    if scope.is_value(node, 2):
        yield code("a.T", a=node)


def product(node: ast.AST, scope: Scope) -> Meant:
    if scope.is_value(node, 1, 2):
        for b in scope.variables:
            if scope.is_value(b, 1, 2):
                yield from (code(t, a=node, b=b) for t in ("b @ a", "b.T @ a", "a @ b"))


def joining(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.BinOp(a, ast.Add(), b) if isinstance(a, ast.List) or isinstance(b, ast.List):
            yield code("np.append(a, b)", a=a, b=b)


def identity(node: ast.AST, scope: Scope) -> Meant:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        a, b, op = node.left, node.right, node.op
        if scope.is_value(a, 2):
            yield ast.BinOp(a, op, code("b * np.eye(len(a))", a=a, b=b))
        if scope.is_value(b, 2):
            yield ast.BinOp(code("a * np.eye(len(b))", a=a, b=b), op, b)


def complement(node: ast.AST, scope: Scope) -> Meant:
    if scope.is_value(node, 2):
        yield code("np.eye(len(a)) - a", a=node)


def size(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case (
            ast.Call(ast.Name("len"))
            | ast.Subscript(ast.Attribute(attr="shape"))
            | ast.Attribute(attr="size")
        ):
            yield from scope.sizes
        case ast.Call(
            ast.Attribute(attr="eye" | "identity" | "ones" | "zeros") as f, [_], keywords
        ):
            yield from (ast.Call(f, [other], keywords) for other in scope.sizes)


def entry(node: ast.AST, scope: Scope) -> Meant:
    """An array stands where one of its entries, or its diagonal, belongs."""
    if scope.is_value(node, 2):
        yield from (code(t, a=node) for t in ("a[0, 1]", "a[1, 1]", "np.diag(a)", "a.ravel()"))
    if scope.is_value(node, 1):
        yield from (code(t, a=node) for t in ("a[0]", "a[1]", "a[-1]", "a[1:]", "np.diag(a)"))


def total(node: ast.AST, scope: Scope) -> Meant:
    if scope.is_value(node, 1):
        yield from (code(t, a=node) for t in ("np.sum(a)", "np.mean(a)"))


def axis(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.Call(ast.Attribute(attr="sum" | "mean" | "var" | "std") as f, arguments, keywords):
            others = [keyword for keyword in keywords if keyword.arg != "axis"]
            for which in (None, 0, 1):
                yield ast.Call(f, arguments, [*others, ast.keyword("axis", ast.Constant(which))])


def constant(node: ast.AST, scope: Scope) -> Meant:
    if isinstance(node, ast.List | ast.Tuple) and node.elts and scope.is_value(node.elts[0], 1):
        yield ast.Tuple([code("a ** 0", a=node.elts[0]), *node.elts], ast.Load())
    elif isinstance(node, ast.Name) and scope.is_value(node, 2):
        yield from (code(t, a=node) for t in ("np.c_[np.ones(len(a)), a]", "a[:, 1:]"))


def logic(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.BoolOp(op, [a, b]):
            yield code("a & b" if isinstance(op, ast.And) else "a | b", a=a, b=b)
        case ast.UnaryOp(ast.Not() | ast.USub(), a):
            yield code("~a", a=a)
        case ast.Compare(a, [op], [ast.BinOp(b, ast.BitAnd() | ast.BitOr() as join, c)]):
            yield ast.BinOp(ast.Compare(a, [op], [b]), join, c)
        case ast.Compare(ast.BinOp(a, ast.BitAnd() | ast.BitOr() as join, b), [op], [c]):
            yield ast.BinOp(a, join, ast.Compare(b, [op], [c]))


def rows(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.UnaryOp(ast.Invert(), mask):
            yield mask
        case ast.Compare(a, [op], others):
            for group in _COMPARISONS:
                if type(op) in group:
                    yield from (ast.Compare(a, [o()], others) for o in group if o is not type(op))
            for mask in scope.masks:
                yield from (code(t, a=node, mask=mask) for t in ("a & mask", "a & ~mask"))
        case ast.Name(name) if name in map(ast.unparse, scope.masks):
            yield code("~a", a=node)
        case ast.Subscript(a, where) if scope.masks and scope.is_value(where, 1):
            yield a
        case _ if scope.is_value(node, 1, 2):
            for mask in scope.masks:
                yield from (code(t, a=node, mask=mask) for t in ("a[mask]", "a[~mask]"))
