"""Edits for slips with means, variances and distributions."""

import ast

from olslib.check.slips.scope import Meant, Scope, code

_ROUTINES = [
    ("sum", "mean", "median"),
    ("var", "std"),
    ("cov", "corrcoef"),
    ("pdf", "cdf", "sf"),
    ("ppf", "isf", "cdf"),
    ("t", "norm"),
    ("ones", "zeros", "eye"),
    ("min", "max"),
    ("log", "log10", "exp"),
    ("dot", "outer", "multiply"),
]


def divisor(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.Call(ast.Attribute(attr="var" | "std" | "cov") as f, arguments, keywords):
            others = [keyword for keyword in keywords if keyword.arg not in ("ddof", "bias")]
            for ddof in (0, 1):
                yield ast.Call(f, arguments, [*others, ast.keyword("ddof", ast.Constant(ddof))])


def routine(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.Attribute(owner, name):
            for group in _ROUTINES:
                if name in group:
                    yield from (ast.Attribute(owner, o, ast.Load()) for o in group if o != name)
        case ast.Name("sum"):
            yield code("np.mean")
        case ast.Call(ast.Attribute(a, "cov" | "corr" as name), [b]):  # pandas', on an array
            yield code(f"np.{'cov' if name == 'cov' else 'corrcoef'}(a, b)[0, 1]", a=a, b=b)


def transform(node: ast.AST, scope: Scope) -> Meant:
    if scope.is_value(node, 0, 1):
        for t in ("np.log(a)", "np.exp(a)", "np.exp(a) - 1", "100 * a", "a / 100"):
            yield code(t, a=node)


def absolute(node: ast.AST, scope: Scope) -> Meant:
    if scope.is_value(node, 0, 1):
        yield code("abs(a)", a=node)


def centring(node: ast.AST, scope: Scope) -> Meant:
    """A mean is not taken off, or should not be."""
    match node:
        case ast.BinOp(a, ast.Sub(), ast.Call(ast.Attribute(attr="mean"))):
            yield a
        case ast.Name() if scope.is_value(node, 1):
            yield code("a - np.mean(a)", a=node)
            yield from (code("a - p @ a", a=node, p=p) for p in scope.weights)
    if spread := _argument(node, "var", "std"):
        root = "** 0.5" if _argument(node, "std") else ""
        for count in ("len(a)", "(len(a) - 1)"):
            yield code(f"(a @ a / {count}) {root}", a=spread)


def weighting(node: ast.AST, scope: Scope) -> Meant:
    for p in scope.weights:
        if a := _argument(node, "mean", "sum"):
            yield code("p @ a", a=a, p=p)
            yield code("np.sum(p * a) / np.sum(p)", a=a, p=p)
            for part in ast.walk(a):
                if isinstance(part, ast.Subscript):  # a mean of some rows, by their own weights
                    own = code("p[rows]", p=p, rows=part.slice)
                    yield from (code(t, a=a, p=own) for t in ("p @ a / sum(p)", "sum(a) / sum(p)"))
        elif a := _argument(node, "var"):
            yield code("p @ (a - p @ a) ** 2", a=a, p=p)
        elif _argument(node, "cov") and isinstance(node, ast.Call):
            keywords = [ast.keyword("aweights", p), ast.keyword("ddof", ast.Constant(0))]
            yield ast.Call(node.func, node.args, keywords)


def distribution(node: ast.AST, scope: Scope) -> Meant:
    """The normal distribution, or its 1.96, stands for Student's t."""
    for df in scope.numbers:
        match node:
            case ast.Call(ast.Attribute(ast.Attribute(stats, "norm"), method), [a]):
                yield code(f"stats.t.{method}(a, df)", stats=stats, a=a, df=df)
            case ast.Constant(int(value) | float(value)) if value in (1.96, 2, 3.92, 4):
                yield code(f"{round(value / 2)} * sp.stdtrit(df, 0.975)", df=df)


def tails(node: ast.AST, scope: Scope) -> Meant:
    match node:
        case ast.Constant(float(p)) if 0 < p < 1:
            for other in (p / 2, 2 * p, (1 + p) / 2, 2 * p - 1, 1 - p, 1 - p / 2):
                yield ast.Constant(other)
        case ast.Call(ast.Attribute(attr="ppf" | "isf") as f, [p, *rest], keywords):
            for t in ("(1 + p) / 2", "1 - p / 2", "p / 2", "1 - p"):
                yield ast.Call(f, [code(t, p=p), *rest], keywords)


def _argument(node: ast.AST, *routines: str) -> ast.expr | None:
    """The `a` of `np.mean(a)`, `a.mean()` or `sum(a)`, if the routine is one of these."""
    match node:
        case ast.Call(ast.Attribute(attr=name) | ast.Name(name), [a, *_]) | ast.Call(
            ast.Attribute(a, name)
        ) if name in routines:
            return a
    return None
