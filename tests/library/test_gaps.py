"""A missing value is missing whatever holds it, and whatever is computed from it."""

from decimal import Decimal
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.stats.stattools import durbin_watson

import olslib

pytestmark = pytest.mark.filterwarnings("error", "ignore:Warning. converting a masked element")
N, GAPS = 60, [7, 20, 21]
IS_GAP = np.isin(np.arange(N), GAPS)


@pytest.fixture
def d():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(N, 3)), columns=["y", "x", "z"])
    months = pd.date_range("2020", periods=N, freq="MS")
    return table.assign(k=rng.integers(0, 9, N), g=rng.choice(["a", "b", "c"], N), t=months)


def assert_same(fit, peer):
    assert fit.nobs == peer.nobs
    assert_allclose(sorted(fit.tvalues), sorted(peer.tvalues), rtol=1e-8)


def marked(marker):
    return lambda k: [marker if gap else value for value, gap in zip(k, IS_GAP, strict=True)]


def typed(dtype):
    if "arrow" in dtype and not find_spec("pyarrow"):
        return pytest.param(None, id=dtype, marks=pytest.mark.skip("pyarrow is not installed"))
    return pytest.param(lambda k: k.mask(IS_GAP).astype(dtype), id=dtype)


MARKERS = [None, np.nan, pd.NA, pd.NaT, np.datetime64("NaT"), Decimal("NaN"), np.ma.masked]
HOLDERS = [
    *(pytest.param(marked(marker), id=f"list with {marker!r}") for marker in MARKERS),
    *(
        pytest.param(lambda k, m=m: pd.Series(marked(m)(k), dtype=object), id=f"objects with {m!r}")
        for m in MARKERS
    ),
    *map(typed, ["Int8", "UInt64", "Float32", "Sparse[float]", "int64[pyarrow]", "float[pyarrow]"]),
    pytest.param(lambda k: np.ma.array(k, mask=IS_GAP), id="masked"),
    pytest.param(lambda k: pd.array(k.mask(IS_GAP), dtype="Int64"), id="pandas array"),
    pytest.param(lambda k: pd.Index(k.mask(IS_GAP), dtype="Int64"), id="index"),
    pytest.param(
        lambda k: pd.Series(pd.arrays.FloatingArray(k.mask(IS_GAP).to_numpy(), np.zeros(N, bool))),
        id="NaN in a nullable float",
    ),
]


@pytest.mark.parametrize("hold", HOLDERS)
def test_a_missing_number_wherever_it_is_given(d, hold):
    k, rest = hold(d.k + 1), d.assign(k=d.k + 1).drop(GAPS)
    for right in ["k", "log(k)", "I(k > 4)", "C(k)"]:
        fit = olslib.ols(f"y ~ {right}", {"y": d.y, "k": k})
        assert_same(fit, smf.ols(f"y ~ {right.replace('log', 'np.log')}", rest).fit())
        assert list(fit.predict({"k": k}).isna()) == list(IS_GAP)
    assert_same(olslib.fit(k, d.y), smf.ols("y ~ 0 + k", rest).fit())
    assert_same(olslib.fit(d.y, k), smf.ols("k ~ 0 + y", rest).fit())
    assert_same(olslib.ols("y ~ x", d, weights=k), smf.wls("y ~ x", rest, weights=rest.k).fit())
    assert_same(olslib.ols("y ~ x", d, groups=k), olslib.ols("y ~ x", rest, groups="k"))
    assert_allclose(olslib.simple_regression(k, d.y), smf.ols("y ~ k", rest).fit().params)
    with pytest.raises(olslib.ModelError, match="missing"):
        olslib.fit_many(d[["x"]], [k])


@pytest.mark.parametrize(
    "hold",
    [
        *map(marked, MARKERS),
        *map(typed, ["object", "string", "category", "string[pyarrow]"]),
        lambda g: np.ma.array(g.to_numpy(str), mask=IS_GAP),
    ],
)
def test_a_missing_label(d, hold):
    g, rest = hold(d.g), d.drop(GAPS)
    for right in ["g", "C(g)", "I(g == 'a')", "C(g) + g:x"]:
        fit = olslib.ols(f"y ~ {right}", {"y": d.y, "x": d.x, "g": g})
        assert_same(fit, smf.ols(f"y ~ {right}", rest).fit())
    assert_same(olslib.ols("y ~ x", d, groups=g), olslib.ols("y ~ x", rest, groups="g"))


def test_long_identifiers_stay_apart_beside_a_gap(d):
    ids = (d.k + 2**60).astype("Int64").mask(IS_GAP)
    assert_same(olslib.ols("y ~ x", d, groups=ids), olslib.ols("y ~ x", d.drop(GAPS), groups="k"))
    assert_same(olslib.ols("y ~ C(id)", d.assign(id=ids)), olslib.ols("y ~ C(k)", d.drop(GAPS)))


TIMES = [
    lambda t: t,
    lambda t: t.dt.tz_localize("UTC"),
    lambda t: t.astype(object),
    lambda t: t.dt.date,
    lambda t: t.dt.to_period("M"),
]


@pytest.mark.parametrize("hold", TIMES)
def test_dates_may_be_compared_and_taken_apart(d, hold):
    gappy = d.assign(t=hold(d.t.mask(IS_GAP)))
    for right in [
        "I(t > '2022-01-01')",
        "I(t.dt.year)",
        "I(t.dt.quarter == 4)",
    ]:
        fit = olslib.ols(f"y ~ {right}", gappy)
        assert_same(fit, smf.ols(f"y ~ {right}", d.drop(GAPS)).fit())
        assert_allclose(fit.predict(gappy).dropna(), fit.fittedvalues)


def test_new_dates_may_be_text_that_is_not_ambiguous(d):
    fit = olslib.ols("y ~ I(t >= '2022-10-01')", d)
    assert_allclose(fit.predict({"t": "2022-9-1"}), fit.params["Intercept"])
    with pytest.raises(olslib.ModelError, match="must hold dates"):
        fit.predict({"t": "1/11/2022"})


@pytest.mark.parametrize(
    "hold",
    [
        *TIMES,
        lambda t: t - t[0],
        lambda t: t.to_numpy(),
        lambda t: list(t.to_numpy()),
        lambda t: np.array(list(t.to_numpy()), dtype=object),
    ],
)
def test_a_date_is_never_taken_for_a_number(d, hold):
    t = hold(d.t.mask(IS_GAP))
    for attempt in [
        lambda: olslib.simple_regression(t, d.y),
        lambda: olslib.fit(pd.DataFrame({"x": d.x, "t": t}), d.y),
        lambda: olslib.fit(d.x, t),
        lambda: olslib.fit_many(d[["x"]], [t]),
        lambda: olslib.ols("y ~ x", d, weights=t),
        *(lambda f=f: olslib.ols(f, d.assign(t=t)) for f in ["y ~ t", "t ~ y", "y ~ lag(t)"]),
    ]:
        with pytest.raises(olslib.ModelError, match="numbers"):
            attempt()


def own_lag(values):
    return values.shift()


def is_positive(values):
    return values > 0


def above(values, limit=0):
    return (values > limit).astype(float).where(values.notna())


@pytest.mark.parametrize("gappy", [[], ["y"], ["x", "g"]])
@pytest.mark.parametrize(
    ("term", "by_hand"),
    [
        *(
            (term, lambda d: above(d.x.shift()))
            for term in [
                "I(lag(x) > 0)",
                "C(lag(x) > 0)",
                "lag(x > 0)",
                "I(0 < x.shift())",
                "I(lag(x).gt(0))",
                "I(~(lag(x) <= 0))",
                "np.where(lag(x) > 0, 1, 0)",
                "C(np.where(lag(x) > 0, 'up', 'down'))",
                "I((lag(x) > 0).astype(int))",
                "I(1 * (lag(x) > 0))",
                "np.select([lag(x) > 0], [1], 0)",
                "np.log1p(lag(x) > 0)",
                "np.where(lag(x) > 0, 'up', 'down')",
                "np.digitize(lag(x), [0])",
                "I(lag(x).between(0, 99))",
                "I(lag(x).apply(lambda v: 1 * (v > 0)))",
                "is_positive(lag(x))",
            ]
        ),
        ("I(x > lag(x))", lambda d: above(d.x.diff())),
        ("I((lag(x) > 0) & (z > 0))", lambda d: above(d.x.shift()) * above(d.z)),
        ("C((lag(x) > 0) + (z > 0) > 1)", lambda d: above(d.x.shift()) * above(d.z)),
        ("I(x.rolling(3).mean() > 0)", lambda d: above(d.x.rolling(3).mean())),
        ("I((x > 0).rolling(3).sum())", lambda d: above(d.x).rolling(3).sum()),
        ("I(lag(g) == 'a')", lambda d: d.g.shift().map({"a": 1, "b": 0, "c": 0})),
        ("I(lag(g).isin(['a']))", lambda d: d.g.shift().map({"a": 1, "b": 0, "c": 0})),
        ("I(g.map({'a': 1, 'b': 2}) > 1)", lambda d: d.g.map({"a": 0, "b": 1})),
        ("I(k / k * z > 0)", lambda d: above(d.z).where(d.k > 0)),
        ("I(lag(x).fillna(0) > 0)", lambda d: 1 * (d.x.shift() > 0)),
        ("np.where(lag(x).isna(), 0, lag(x))", lambda d: d.x.shift().fillna(0)),
        ("np.nan_to_num(lag(x))", lambda d: d.x.shift().fillna(0)),
        ("I(lag(x).replace(np.nan, 0))", lambda d: d.x.shift().fillna(0)),
        ("np.where(lag(x).isna(), 0, lag(x) > 0)", lambda d: 1 * (d.x.shift() > 0)),
        ("I(lag(x).notna() & (lag(x) > 0))", lambda d: 1 * (d.x.shift() > 0)),
        ("I(z.isna() | (lag(x) > 0))", lambda d: above(d.x.shift())),
        ("I(z.mask(lag(x) > 0, 0))", lambda d: d.z * (1 - above(d.x.shift()))),
        (
            "I(lag(t).dt.is_year_end + lag(t).dt.is_year_start)",
            lambda d: (d.t.dt.month == 1).mul(1).shift(),
        ),
        ("center(lag(x) > 0)", lambda d: above(d.x.shift()) - above(d.x.shift()).mean()),
        ("own_lag(z)", lambda d: d.z.shift()),
        ("I(own_lag(z) > 0)", lambda d: above(d.z.shift())),
        ("x.cumsum()", lambda d: d.x.cumsum()),
        ("I(z.ewm(span=3).mean())", lambda d: d.z.ewm(span=3).mean()),
        ("np.arange(len(z))", lambda d: np.arange(N)),
        ("center(lag(x))", lambda d: d.x.shift() - d.x.shift().mean()),
    ],
)
def test_a_term_equals_the_column_made_by_hand(d, term, by_hand, gappy):
    d.loc[GAPS, gappy] = np.nan
    fit = olslib.ols(f"y ~ {term}", d)
    peer = smf.ols("y ~ made", d.assign(made=by_hand(d))).fit()
    assert_same(fit, peer)
    assert_allclose(fit.predict(d)[fit.resid.index], peer.fittedvalues)


@pytest.mark.parametrize("lags", [1, 2, 5])
def test_newey_west_counts_a_dropped_row_as_a_period(d, lags):
    gappy, X = d.assign(y=d.y.mask(IS_GAP)), d[["x", "z"]]
    zeros = d[["y", "x", "z"]].mul(
        ~IS_GAP, axis=0
    )  # such a row changes no sum, and keeps its place
    peer = smf.ols("y ~ 0 + x + z", zeros).fit(cov_type="HAC", cov_kwds={"maxlags": lags})
    for fit in [
        olslib.ols("y ~ 0 + x + z", gappy, lags=lags),
        olslib.ols("y ~ 0 + x + z", d, weights=~IS_GAP, lags=lags),
        olslib.fit(X, gappy.y, lags=lags),
    ]:
        assert_allclose(fit.cov_params(), peer.cov_params())
        assert_allclose(olslib.fwl(fit, "x", residualise_y=True).bse, peer.bse["x"])


def test_durbin_watson_compares_neighbours_only(d):
    late = olslib.ols("y ~ lag(x)", d)
    assert olslib.durbin_watson(late) == pytest.approx(durbin_watson(late.resid))
    # The residuals are ±1, and change sign only across the gap.
    assert olslib.durbin_watson(olslib.ols("y ~ 1", {"y": [1, 1, None, -1, -1]})) == 0
    assert olslib.durbin_watson(olslib.ols("y ~ 1", {"y": [1, -1, None, -1, 1]})) == 3
    assert np.isnan(olslib.durbin_watson(olslib.ols("y ~ 1", {"y": [1, None, 2, None, 4]})))
