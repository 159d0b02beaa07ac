"""From a formula and a table to the matrices X and y, through formulaic."""

import ast
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from formulaic import Formula, ModelSpec, SimpleFormula
from formulaic.errors import DataMismatchWarning, FormulaicError
from formulaic.materializers import PandasMaterializer
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.algos import tokenize
from interface_meta import override

from olslib.columns import as_table, usable
from olslib.errors import ModelError, not_found

# These read a neighbouring row or a gap itself, so no row may be dropped before they run.
NEEDS_EVERY_ROW = re.compile(r"\b(lag|shift|diff|pct_change|rolling|fillna|isna|isnull|notna)\(")


@dataclass(frozen=True)
class Terms:
    """A parsed formula, and what it asks of the data."""

    formula: Any
    plain: frozenset[str]  # columns that are named outright
    computed: frozenset[str]  # names inside Python expressions, such as x in log(x)
    labels: frozenset[str]  # those of them that C() or logic needs as they are, not as floats
    needs_every_row: bool


class Materializer(PandasMaterializer):
    """formulaic's own, without the DataFrames and copies that take most of a regression's time."""

    @override
    def _init(self) -> None:
        """The data stay a dictionary of Series."""

    @property
    @override
    def nrows(self) -> int:
        return self.params["nrows"]

    @override
    def _get_columns_for_term(self, factors: Any, spec: ModelSpec, scale: float = 1) -> Any:
        if len(factors) == 1 and scale == 1:
            return factors[0]  # nothing to multiply, so no copy
        return super()._get_columns_for_term(factors, spec, scale)

    @override
    def _combine_columns(self, cols: Any, spec: ModelSpec, drop_rows: Any) -> Any:
        rows = np.array([np.asarray(values) for _, values in cols], dtype=float)
        return rows.reshape(len(cols), self.nrows - len(drop_rows)).T


@dataclass(frozen=True)
class Recipe:
    """How X was made, so that new data can be treated in the same way."""

    spec: ModelSpec
    context: Mapping[str, Any]  # the user's own functions and constants that the formula names

    def matrix(self, new: Any) -> tuple[np.ndarray, pd.Index]:
        """X for new data, with a row of NaN wherever a value is missing."""
        table = as_table(new)
        with warnings.catch_warnings(action="error", category=DataMismatchWarning):
            made, rows = _evaluate(self.spec, _terms(self.spec.formula), table, self.context)
        X = np.full((len(table), made.shape[1]), np.nan)
        X[rows] = made
        return X, table.index


def matrices(
    formula: str, table: pd.DataFrame, context: Mapping[str, Any], keep: np.ndarray
) -> tuple[np.ndarray, np.ndarray, str, np.ndarray, Recipe]:
    """X, y, y's name, the positions of the complete rows that they hold, and the recipe for X."""
    terms = _parse(formula, tuple(table.columns) if "." in formula else ())
    context = {name: context[name] for name in terms.computed if name in context}
    made, rows = _evaluate(terms.formula, terms, table, context, keep)
    outcome = str(terms.formula.lhs)
    if made.lhs.model_spec.column_names != (outcome,):
        raise ModelError(
            f"The left of ~ must be one column of numbers, and '{outcome}' is not. "
            "Write I(a - b) for arithmetic, or I(job == 'nurse') for a yes-or-no outcome."
        )
    for term, _, names in made.rhs.model_spec.structure:
        if not names and len(rows) > 1:
            raise ModelError(
                f"'{term}' is constant in the rows used, or has a part that is: there is no second "
                "category to compare with. Leave it out."
            )
    recipe = Recipe(made.rhs.model_spec, context)
    return np.asarray(made.rhs), np.asarray(made.lhs)[:, 0], outcome, rows, recipe


@lru_cache(maxsize=256)
def _parse(text: str, columns: tuple[str, ...]) -> Terms:
    try:
        available = {"__formulaic_variables_available__": columns}
        parsed: Any = Formula(DefaultFormulaParser().get_terms(text, context=available))
    except (FormulaicError, SyntaxError) as error:
        raise ModelError(
            f"Cannot read the formula {text!r}: {str(error).splitlines()[0]}"
        ) from None
    if not all(isinstance(getattr(parsed, side, None), SimpleFormula) for side in ("lhs", "rhs")):
        raise ModelError(f"A formula looks like 'wage ~ educ + exper', and {text!r} does not.")
    # In a formula x**2 means x crossed with itself, which is x: the square would vanish silently.
    tokens = [token.token for token in tokenize(text)]
    for before, token in zip(tokens, tokens[1:], strict=False):
        if token in ("**", "^") and before != ")":
            raise ModelError(f"To square or cube in a formula, write I({before}**2) and so on.")
    return _terms(parsed, parsed.lhs, parsed.rhs)


def _terms(formula: Any, *sides: SimpleFormula) -> Terms:
    plain, computed, labels = set(), set(), set()
    for factor in (f for side in sides or [formula] for term in side for f in term.factors):
        if factor.eval_method.value == "lookup":
            plain.add(factor.expr)
        elif factor.eval_method.value == "python":
            if "^" in factor.expr:
                raise ModelError(f"In {factor.expr}, write a power with **, since ^ is not one.")
            names = _names_in(factor.expr)
            computed |= names
            if re.search(r"^C\(|[&|~]", factor.expr):
                labels |= names
    every_row = bool(NEEDS_EVERY_ROW.search(str(formula)))
    return Terms(formula, frozenset(plain), frozenset(computed), frozenset(labels), every_row)


def _names_in(code: str) -> set[str]:
    """Every name in a Python expression, those in `backticks` or Q("quotes") too."""
    quoted = r"`([^`]+)`|\bQ\(['\"](.+?)['\"]\)"
    names = {"".join(found) for found in re.findall(quoted, code)}
    tree = ast.parse(re.sub(quoted, "_", code))
    return names | {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _evaluate(
    spec: Any, terms: Terms, table: pd.DataFrame, context: Mapping[str, Any], keep: Any = True
) -> tuple[Any, np.ndarray]:
    """formulaic's matrices for the complete rows, and the positions of those rows."""
    for name in sorted(terms.plain):
        if name not in table:
            raise not_found("column", name, table.columns)
    columns = {name: table[name] for name in terms.plain | terms.computed if name in table}
    if terms.needs_every_row:
        rows, unwanted = np.arange(len(table)), set(np.flatnonzero(~np.asarray(keep)))
    else:
        # Dropping first means that a category seen only in dropped rows gets no dummy.
        complete = np.full(len(table), keep)
        for name, column in columns.items():
            if column.ndim > 1:
                raise ModelError(f"The data have two columns called '{name}'. Rename one.")
            complete &= pd.notna(column.array)
        rows, unwanted = np.flatnonzero(complete), set()
        if not len(rows) and not isinstance(spec, ModelSpec):
            gaps = ", ".join(f"'{name}' {c.isna().sum()}" for name, c in sorted(columns.items()))
            raise ModelError(f"Too few rows: none of {len(table)} is complete. Missing: {gaps}.")

    values = {
        name: pd.Series(usable(column, rows, name in terms.labels), name=name, copy=False)
        for name, column in columns.items()
    }
    gaps_arise = "drop" if terms.computed or terms.needs_every_row else "ignore"
    try:
        with np.errstate(all="ignore", invalid="raise" if terms.computed else "ignore"):
            materializer = Materializer(values, context, nrows=len(rows))
            made = materializer.get_model_matrix(
                spec, unwanted, na_action=gaps_arise, output="numpy"
            )
    except (FormulaicError, DataMismatchWarning, FloatingPointError) as error:
        raise _explain(error, table) from None
    # A reference cycle would keep its copy of the data alive.
    materializer.__dict__.clear()
    return made, np.delete(rows, sorted(unwanted)) if unwanted else rows


def _explain(error: Exception, table: pd.DataFrame) -> ModelError:
    cause = error.__cause__ or error
    if isinstance(cause, NameError):
        return not_found("column or function", cause.name, table.columns)
    if isinstance(cause, FloatingPointError):
        return ModelError(
            f"{error} The formula is undefined in some rows, as the log of a negative number or "
            "zero times an infinite one is. Mend or drop those rows."
        )
    if isinstance(error, DataMismatchWarning):
        return ModelError(f"The new data have a category that the fit never saw. {error}")
    return ModelError(str(error))
