"""Read a formula, before any data: which names it uses, and whether it means what it says."""

import ast
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Any

from formulaic import Formula, SimpleFormula
from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.algos import tokenize

from olslib.errors import ModelError

# These read a neighbouring row or a gap itself, so no row may be dropped before they run.
NEEDS_EVERY_ROW = re.compile(r"\b(lag|shift|diff|pct_change|rolling|fillna|isna|isnull|notna)\(")


@dataclass(frozen=True)
class Terms:
    """A parsed formula, and what it asks of the data."""

    formula: Any
    plain: set[str]  # columns that are named outright
    computed: set[str]  # names inside Python expressions, such as x in log(x)
    called: set[str]  # and the functions, such as log
    labels: set[str]  # the computed names that C() or logic needs as they are, not as floats
    needs_every_row: bool


@lru_cache(maxsize=256)
def parse(text: str, columns: tuple[str, ...]) -> Terms:
    try:
        available = {"__formulaic_variables_available__": columns}
        parsed: Any = Formula(DefaultFormulaParser().get_terms(text, context=available))
    except (FormulaicError, SyntaxError) as error:
        raise ModelError(
            f"Cannot read the formula {text!r}: {str(error).splitlines()[0]}"
        ) from None
    if not all(isinstance(getattr(parsed, side, None), SimpleFormula) for side in ("lhs", "rhs")):
        raise ModelError(f"A formula looks like 'wage ~ educ + exper', and {text!r} does not.")
    _refuse_arithmetic([token.token for token in tokenize(text)])
    return terms_of(parsed, parsed.lhs, parsed.rhs)


def _refuse_arithmetic(tokens: list[str]) -> None:
    """In a formula x**2 and x*x both mean x, and y - z means y. The rest would vanish silently."""
    if "-" in takewhile(lambda token: "~" not in token, tokens):
        raise ModelError("To subtract on the left of ~, write I(a - b).")
    for i, token in enumerate(tokens[1:-1], 1):
        before = tokens[i - 2] if tokens[max(i - 3, 0) : i : 2] == ["(", ")"] else tokens[i - 1]
        is_power = token in ("**", "^") and before != ")"
        if is_power or (token in ("*", ":") and before == tokens[i + 1]):
            raise ModelError(f"To square or cube in a formula, write I({before}**2) and so on.")


def terms_of(formula: Any, *sides: SimpleFormula) -> Terms:
    plain, computed, called, labels = set(), set(), set(), set()
    for factor in (f for side in sides or [formula] for term in side for f in term.factors):
        if factor.eval_method.value == "lookup":
            plain.add(factor.expr)
        elif factor.eval_method.value == "python":
            if "^" in factor.expr:
                raise ModelError(f"In {factor.expr}, write a power with **, since ^ is not one.")
            names, functions = _names_in(factor.expr)
            computed |= names
            called |= functions
            if re.search(r"^C\(|[&|~]", factor.expr):
                labels |= names
    every_row = bool(NEEDS_EVERY_ROW.search(str(formula)))
    return Terms(formula, plain, computed, called, labels, every_row)


def _names_in(code: str) -> tuple[set[str], set[str]]:
    """A Python expression's variables, in `backticks` or Q("quotes") too, and its functions."""
    quoted = r"`([^`]+)`|\bQ\(['\"](.+?)['\"]\)"
    names = {"".join(found) for found in re.findall(quoted, code)}
    nodes = list(ast.walk(ast.parse(re.sub(quoted, "_", code))))
    functions = {node.func for node in nodes if isinstance(node, ast.Call)}
    found = [node for node in nodes if isinstance(node, ast.Name)]
    names |= {node.id for node in found if node not in functions}
    return names, {node.id for node in found if node in functions}
