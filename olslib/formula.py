"""From a formula and a table to the matrices X and y, through formulaic."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulaic import ModelSpec
from formulaic.errors import DataMismatchWarning, FormulaicError
from formulaic.materializers import PandasMaterializer
from formulaic.transforms import TRANSFORMS
from interface_meta import override

from olslib.columns import as_table, per_row, usable
from olslib.errors import ModelError, not_found
from olslib.terms import FUNCTIONS, Terms, parse, rewrite, terms_of

SUMMARY = re.compile(
    r"\b(?:nan)?(mean|average|median|std|var|min|max|sum|cumsum|len|quantile|percentile|rank|qcut"
    r"|zscore|(?<=\.)transform)\("
)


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
    def _evaluate(self, expr: str, metadata: Any, spec: ModelSpec) -> Any:
        return super()._evaluate(rewrite(expr), metadata, spec)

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
    categorical: list[str]  # the columns that held categories, even ones that look like numbers

    def matrix(self, new: Any) -> tuple[np.ndarray, pd.Index]:
        """X for new data, with a row of NaN wherever a value is missing."""
        if found := SUMMARY.search(str(self.spec.formula)):
            raise ModelError(
                f"The formula would take the {found[1]} of the new data, not of the sample. Use "
                "center(x) or scale(x), which remember the sample's, or make the column first."
            )
        table = as_table(new)
        if categorical := [name for name in self.categorical if name in table]:
            table = table.astype(dict.fromkeys(categorical, "category"))
        with warnings.catch_warnings(action="error", category=DataMismatchWarning):
            made, rows = _evaluate(self.spec, terms_of(self.spec.formula), table, self.context)
        X = np.full((len(table), made.shape[1]), np.nan)
        X[rows] = made
        return X, table.index


def matrices(
    formula: str, table: pd.DataFrame, context: Mapping[str, Any], keep: np.ndarray
) -> tuple[np.ndarray, np.ndarray, str, np.ndarray, Recipe]:
    """X, y, y's name, the positions of the complete rows that they hold, and the recipe for X."""
    terms = parse(formula, tuple(table.columns) if "." in formula else ())
    own = {name for name in terms.called if callable(context.get(name))}
    context = {name: context[name] for name in terms.computed | own if name in context}
    for name, value in list(context.items()):
        if isinstance(value, np.ndarray | pd.Series) and value.shape == (len(table),):
            del context[name]  # it is a column in all but name, and needs the same care
            if name not in table:
                table = table.assign(**{name: per_row(value, name, len(table), table)})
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
    states = made.rhs.model_spec.encoder_state
    categorical = [name for name, (kind, _) in states.items() if kind.value == "categorical"]
    recipe = Recipe(made.rhs.model_spec, context, categorical)
    return np.asarray(made.rhs), np.asarray(made.lhs)[:, 0], outcome, rows, recipe


def _evaluate(
    spec: Any, terms: Terms, table: pd.DataFrame, context: Mapping[str, Any], keep: Any = True
) -> tuple[Any, np.ndarray]:
    """formulaic's matrices for the complete rows, and the positions of those rows."""
    for name in sorted(terms.plain):
        if name not in table:
            raise not_found("column", name, table.columns)
    columns = {name: table[name] for name in terms.plain | terms.computed if name in table}
    complete = np.full(len(table), keep)
    for name, column in columns.items():
        if column.ndim > 1:
            raise ModelError(f"The data have two columns called '{name}'. Rename one.")
        if name in terms.required:
            complete &= pd.notna(column.array)
    if terms.needs_every_row:
        rows, unwanted = np.arange(len(table)), set(np.flatnonzero(~complete))
    else:
        # Dropping first means that a category seen only in dropped rows gets no dummy.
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
            materializer = Materializer(values, {**FUNCTIONS, **context}, nrows=len(rows))
            made = materializer.get_model_matrix(
                spec, unwanted, na_action=gaps_arise, output="numpy"
            )
    except (FormulaicError, DataMismatchWarning, FloatingPointError) as error:
        raise _explain(error, terms, table) from None
    # A reference cycle would keep its copy of the data alive.
    materializer.__dict__.clear()
    return made, np.delete(rows, sorted(unwanted)) if unwanted else rows


def _explain(error: Exception, terms: Terms, table: pd.DataFrame) -> ModelError:
    cause = error.__cause__ or error
    if isinstance(cause, NameError):
        if cause.name in terms.called:
            return not_found("function", cause.name, ["C", "I", "sqrt", *sorted(TRANSFORMS)])
        return not_found("column", cause.name, table.columns)
    if isinstance(cause, FloatingPointError):
        return ModelError(
            f"{error} The formula is undefined in some rows, as the log of a negative number or "
            "zero times an infinite one is. Mend or drop those rows."
        )
    if isinstance(error, DataMismatchWarning):
        unseen = str(error).partition(": ")[2].partition(". They")[0]
        return ModelError(f"The new data have a category that the fit never saw: {unseen}.")
    return ModelError(str(error))
