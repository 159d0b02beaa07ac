"""Several regressions side by side, as journals print them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from olslib.errors import ModelError, find, spellings
from olslib.layout import Row, Table, number
from olslib.results import Result

STARS = (0.1, 0.05, 0.01)


def table(
    fits: Result | Sequence[Result] | Mapping[str, Result],
    *,
    title: str = "",
    labels: Mapping[str, str] | None = None,
    keep: Sequence[str] | None = None,
    digits: int = 3,
    stars: bool = True,
) -> Table:
    """A column a fit, with standard errors in brackets. Export by .text(), .html() or .latex().

    fits:   a list, or a dictionary whose keys head the columns.
    labels: words to show for a regressor or an outcome, such as {"educ": "Years of schooling"}.
    keep:   the regressors to show, in order. The note names those left out.
    """
    fits = [fits] if isinstance(fits, Result) else fits
    results = list(fits.values() if isinstance(fits, Mapping) else fits)
    if not results or not all(isinstance(fit, Result) for fit in results):
        raise ModelError("table takes a list or a dictionary of results from ols or fit.")
    names = list(dict.fromkeys(name for fit in results for name in fit.sample.names))
    known = [*names, *(fit.sample.outcome for fit in results)]
    words = {name: word for key, word in (labels or {}).items() for name in spellings(key, known)}

    def worded(name: str) -> str:
        return words.get(name, name)

    def row(label: str, cell: Callable[[Result], str]) -> Row:
        return [label, *map(cell, results)]

    heading = [["", *(f"({j + 1})" for j in range(len(results)))]]
    if isinstance(fits, Mapping):
        heading.append(["", *map(str, fits)])
    heading.append(row("Outcome", lambda fit: worded(fit.sample.outcome)))

    shown = sorted(names, key=lambda name: name == "Intercept")
    if keep is not None:
        shown = [find("regressor", n, names) for n in ([keep] if isinstance(keep, str) else keep)]
    columns = [_cells(fit, digits, stars) for fit in results]
    body = []
    for name in shown:
        estimates, errors = zip(*(column.get(name, ("", "")) for column in columns), strict=True)
        body += [[worded(name), *estimates], ["", *errors]]

    foot = [row("Observations", lambda fit: f"{fit.nobs:,}")]
    if any(fit.n_dropped for fit in results):
        foot.append(row("Rows dropped", lambda fit: f"{fit.n_dropped:,}"))
    foot.append(row("R²", lambda fit: f"{fit.rsquared:.3f}"))
    foot.append(row("Adjusted R²", lambda fit: f"{fit.rsquared_adj:.3f}"))
    if any(fit.sample.weights is not None for fit in results):
        foot.append(row("Weighted", lambda fit: "no" if fit.sample.weights is None else "yes"))

    kinds = {str(fit.covariance) for fit in results}
    if len(kinds) > 1:
        foot.append(row("Standard errors", lambda fit: str(fit.covariance)))
    notes = [f"Standard errors in parentheses{'' if len(kinds) > 1 else ': ' + kinds.pop()}."]
    if stars:
        notes.append(", ".join(f"{'*' * (j + 1)} p < {p}" for j, p in enumerate(STARS)) + ".")
    if not all(fit.has_constant for fit in results):
        notes.append("R² is uncentred where there is no constant.")
    if hidden := [worded(name) for name in names if name not in shown]:
        notes.append(f"Not shown: {', '.join(hidden)}.")
    return Table(title, [heading, body, foot], "\n".join(notes), align="center")


def _cells(fit: Result, digits: int, stars: bool) -> dict[str, tuple[str, str]]:
    """Each regressor's estimate and bracketed standard error."""
    cells = {}
    for name, b, se, p in zip(fit.sample.names, fit.params, fit.bse, fit.pvalues, strict=True):
        marks = "*" * int(np.sum(p < np.array(STARS))) if stars else ""
        b = 0 if np.isnan(p) else b  # 0/0, in a perfect fit
        cells[name] = (number(b, digits, se) + marks, f"({number(se, digits)})")
    return cells
