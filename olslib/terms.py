"""Read a formula, before any data: which names it uses, and whether it means what it says."""

import ast
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Any

import numpy as np
from formulaic import Formula, SimpleFormula
from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.algos import tokenize
from formulaic.transforms import TRANSFORMS

from olslib.errors import ModelError

# These read a neighbouring row or a gap itself, so no row may be dropped before they run.
NEEDS_EVERY_ROW = re.compile(
    r"\b(lag|shift|diff|pct_change|rolling|fillna|[bf]fill|interpolate|(is|not)(na|nan|null))\("
)
QUOTED = re.compile(r"`([^`]+)`|\bQ\(['\"](.+?)['\"]\)")


@dataclass(frozen=True)
class Terms:
    """A parsed formula, and what it asks of the data."""

    formula: Any
    plain: set[str]  # columns that are named outright
    computed: set[str]  # names inside Python expressions, such as x in log(x)
    called: set[str]  # and the functions, such as log
    labels: set[str]  # the computed names that C() needs as they are, not as floats
    required: set[str]  # names whose gaps drop a row; x in lag(x) or x.fillna(0) is not one
    needs_every_row: bool


@lru_cache(maxsize=256)
def parse(text: str, columns: tuple[str, ...]) -> Terms:
    try:
        _refuse_arithmetic([_as_typed(token) for token in tokenize(text)])
        available = {"__formulaic_variables_available__": columns}
        parsed: Any = Formula(DefaultFormulaParser().get_terms(text, context=available))
    except (FormulaicError, SyntaxError) as error:
        raise ModelError(
            f"Cannot read the formula {text!r}: {str(error).splitlines()[0]}"
        ) from None
    if not all(isinstance(getattr(parsed, side, None), SimpleFormula) for side in ("lhs", "rhs")):
        raise ModelError(f"A formula looks like 'wage ~ educ + exper', and {text!r} does not.")
    return terms_of(parsed, parsed.lhs, parsed.rhs)


def _as_typed(token: Any) -> str:
    is_quoted = token.kind.value == "name" and not token.token.replace(".", "_").isidentifier()
    return f"`{token.token}`" if is_quoted else token.token


def _refuse_arithmetic(tokens: list[str]) -> None:
    """In a formula x**2, x*x and x - z all mean x, and x/z means x + x:z, without a word."""
    if "-" in takewhile(lambda token: "~" not in token, tokens):
        raise ModelError("To subtract on the left of ~, write I(a - b).")
    for i, token in enumerate(tokens[1:-1], 1):
        before = tokens[i - 2] if tokens[max(i - 3, 0) : i : 2] == ["(", ")"] else tokens[i - 1]
        is_power = token in ("**", "^") and before != ")"
        if is_power or (token in ("*", ":") and before == tokens[i + 1]):
            raise ModelError(f"To square or cube in a formula, write I({before}**2) and so on.")
        after = tokens[i + 1]
        is_ratio = token == "/" and not before.startswith("C(")
        is_multiple = token in ("*", ":") and (before.isdigit() or after.isdigit())
        removes_nothing = token == "-" and tokens.count(after) == 1 and "." not in tokens
        if is_ratio or is_multiple or (removes_nothing and after not in ("0", "1", "(")):
            advice = f"To calculate in a formula, write I(a {token.replace(':', '*')} b)."
            raise ModelError(advice + " For a slope in each group, write C(g)/x." * is_ratio)


def terms_of(formula: Any, *sides: SimpleFormula) -> Terms:
    plain, computed, called, labels, required = set(), set(), set(), set(), set()
    for factor in (f for side in sides or [formula] for term in side for f in term.factors):
        if factor.eval_method.value == "lookup":
            plain.add(factor.expr)
        elif factor.eval_method.value == "python":
            if "^" in factor.expr:
                raise ModelError(f"In {factor.expr}, write a power with **, since ^ is not one.")
            names, functions = _names_in(factor.expr)
            computed |= names
            called |= functions
            if not NEEDS_EVERY_ROW.search(factor.expr):
                required |= names
            if factor.expr.startswith("C("):
                labels |= names
    every_row = bool(NEEDS_EVERY_ROW.search(str(formula)))
    return Terms(formula, plain, computed, called, labels, plain | required, every_row)


def _names_in(code: str) -> tuple[set[str], set[str]]:
    """A Python expression's variables, in `backticks` or Q("quotes") too, and its functions."""
    names = {"".join(found) for found in QUOTED.findall(code)}
    nodes = list(ast.walk(ast.parse(QUOTED.sub("_", code))))
    functions = {node.func for node in nodes if isinstance(node, ast.Call)}
    found = [node for node in nodes if isinstance(node, ast.Name)]
    names |= {node.id for node in found if node not in functions}
    return names, {node.id for node in found if node in functions}


def _counted(values: Any) -> Any:
    return values * 1 if getattr(values, "dtype", None) == np.dtype(bool) else values


def _floated(values: Any) -> Any:
    return (
        values * 1.0
        if getattr(values, "dtype", None) in (np.dtype(bool), np.dtype(np.int64))
        else values
    )


def _truth(values: Any) -> Any:
    return abs(values) > 0


FUNCTIONS = {
    # Economists have columns called C and I, so the transforms of those names are called by others.
    "_C": TRANSFORMS["C"],
    "_I": TRANSFORMS["I"],
    "_counted": _counted,
    "_floated": _floated,
    "_truth": _truth,
    "sqrt": np.sqrt,
    "ln": np.log,
}


@lru_cache(maxsize=256)
def rewrite(code: str) -> str:
    """Guard a term's arithmetic: to numpy True + True is True, ~1 is −2, and integers wrap round.

    `I(a + b)` becomes `_I(_floated(a) + b)`. Inside C(), whole numbers stay whole.
    """
    quoted = re.findall(r"`[^`]*`", code)
    tree = ast.parse(re.sub(r"`[^`]*`", lambda name: f"_quoted{quoted.index(name[0])}_", code))
    number = "_counted" if code.startswith("C(") else "_floated"
    for node in list(ast.walk(tree)):
        match node:
            case ast.Call(func=ast.Name(id="C" | "I") as function):
                function.id = f"_{function.id}"
            case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult() | ast.Pow()):
                node.left = ast.Call(ast.Name(number), [node.left], [])
            case ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
                node.left = ast.Call(ast.Name("_truth"), [node.left], [])
                node.right = ast.Call(ast.Name("_truth"), [node.right], [])
            case ast.UnaryOp(op=ast.USub(), operand=ast.Compare() | ast.Name() | ast.BinOp()):
                node.operand = ast.Call(ast.Name(number), [node.operand], [])
            case ast.UnaryOp(op=ast.Invert()):
                node.operand = ast.Call(ast.Name("_truth"), [node.operand], [])
    return re.sub(r"_quoted(\d+)_", lambda found: quoted[int(found[1])], ast.unparse(tree))
