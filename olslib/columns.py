"""Users' columns, of whatever type, as values that are safe to do arithmetic on."""

from typing import Any

import numpy as np
import pandas as pd

from olslib.errors import ModelError, not_found

NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}


def as_table(data: Any) -> pd.DataFrame:
    """A DataFrame from a DataFrame, a dictionary of columns, or the values of one row."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, dict | pd.Series):
        one_row = all(np.ndim(value) == 0 for value in dict(data).values())
        try:
            return pd.DataFrame([dict(data)] if one_row else data)
        except ValueError as error:
            raise ModelError(f"The dictionary's columns do not make a table: {error}") from None
    raise ModelError(f"The data must be a DataFrame or a dictionary, not {type(data).__name__}.")


def distinct_names(table: pd.DataFrame) -> list[str]:
    """The columns' names as text. A second 'x' becomes 'x.1', as it does in pd.read_csv."""
    names = [str(name) for name in table.columns]
    return [f"{n}.{names[:j].count(n)}" if n in names[:j] else n for j, n in enumerate(names)]


def as_floats(values: Any, name: str) -> np.ndarray:
    """A float64 copy, with NaN for each missing value."""
    try:
        if isinstance(values, np.ndarray) and values.dtype.kind == "c":
            raise TypeError("they are complex")
        if isinstance(values, pd.Series | pd.DataFrame):
            values = values.to_numpy(float, na_value=np.nan)
        elif isinstance(values, np.ma.MaskedArray):
            values = np.ma.filled(values.astype(float), np.nan)
        return np.array(values, dtype=float, order="K")
    except (TypeError, ValueError) as error:
        raise ModelError(f"{name} must hold real numbers only: {error}") from None


def per_row(values: Any, name: str, n: int, table: Any) -> np.ndarray:
    """One value a row, given as an array, a Series or the name of a column of `table`."""
    if isinstance(values, str):
        if values not in getattr(table, "columns", []):
            raise not_found("column", values, getattr(table, "columns", []))
        values = table[values]
    if np.shape(values) not in [(n,), (n, 1)]:
        is_short = isinstance(values, pd.Series) and len(values) < n
        raise ModelError(
            f"{name} must have one value for each of {n} rows, not {np.shape(values)}."
            + " If a fit dropped rows, use .reindex(data.index)." * is_short
        )
    if isinstance(values, pd.Series | pd.DataFrame):
        if isinstance(table, pd.Series | pd.DataFrame) and not values.index.equals(table.index):
            raise ModelError(
                f"{name} and the regressors have different row labels, so it is unclear which rows "
                "belong together. Align them, or pair them by position with .to_numpy()."
            )
        values = values.to_numpy(na_value=np.nan) if values.isna().any(axis=None) else values
    elif isinstance(values, np.ma.MaskedArray):
        values = as_floats(values, name)
    return np.asarray(values).reshape(n)


def usable(column: pd.Series, rows: np.ndarray, is_label: bool) -> Any:
    """Some rows of a column, as floats (int8 would overflow when squared) or as categories."""
    values = column.array if len(rows) == len(column) else column.array[rows]
    if isinstance(values, pd.Categorical):
        return values.remove_unused_categories()
    kind = pd.api.types.infer_dtype(column)
    if kind in NUMBERS:
        if is_label and kind in ("integer", "boolean") and not pd.isna(values).any():
            return values.to_numpy(np.int64 if kind == "integer" else bool)
        if not isinstance(column.dtype, np.dtype) or column.dtype == object:
            values = np.where(pd.isna(values), np.nan, values)
        return np.asarray(values, dtype=float)
    if is_label:
        return values
    if kind not in ("string", "mixed", "mixed-integer"):
        raise ModelError(
            f"'{column.name}' holds {kind} values. Turn it into numbers first, or write "
            f"C({column.name}) for one dummy a value."
        )
    text = pd.Series(values, dtype=object)
    looks_numeric = text.drop_duplicates().astype(str).str.fullmatch(r"\s*[-+$]?[\d.,]+%?\s*")
    if looks_numeric.mean() > 0.5:
        raise ModelError(
            f"'{column.name}' holds numbers stored as text. Convert it with pd.to_numeric, or "
            f"write C({column.name}) for one dummy a value."
        )
    return text
