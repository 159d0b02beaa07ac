"""Cases in which a plausible but wrong number is the easy thing to return."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import olslib

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def wages():
    return olslib.data("wage1")


@pytest.mark.parametrize("right", ["educ + exper", "educ + exper - 1", "0 + C(female) + educ"])
@pytest.mark.parametrize("weighted", [False, True])
def test_overall_f(wages, right, weighted):
    wages["w"] = 1 + wages.educ * weighted
    fit = olslib.ols(f"lwage ~ {right}", wages, weights="w" if weighted else None)
    peer = smf.wls(f"lwage ~ {right}", wages, weights=wages.w).fit()
    assert_allclose([fit.fvalue, fit.f_pvalue], [peer.fvalue, peer.f_pvalue], rtol=1e-8)


@pytest.mark.parametrize("options", [{"cov_type": "HC3"}, {"groups": "numdep"}, {"lags": 2}])
def test_overall_f_uses_the_fits_covariance(wages, options):
    test = olslib.ols("lwage ~ female + educ", wages, **options).f_test("female = educ = 0")
    for right in ["female + educ", "0 + C(female) + educ"]:
        fit = olslib.ols(f"lwage ~ {right}", wages, **options)
        assert_allclose([fit.fvalue, fit.f_pvalue], [test.statistic, test.pvalue], rtol=1e-9)


def test_overall_f_where_there_is_none(wages):
    assert np.isnan(olslib.ols("lwage ~ 1", wages).f_pvalue)
    assert np.isnan(olslib.ols("lwage ~ educ + exper", wages, groups="female").fvalue)


@pytest.mark.parametrize("options", [{}, {"cov_type": "HC1"}, {"groups": "tenure"}])
def test_a_cubic_in_years_has_the_tests_and_intervals_of_a_centred_one(wages, options):
    def read(start):
        table = wages.assign(t=start + wages.exper % 20)
        fit = olslib.ols("lwage ~ t + I(t**2) + I(t**3)", table, **options)
        return [fit.fvalue, fit.f_test(np.eye(4)[1:]).statistic, *fit.predict_interval().se]

    assert_allclose(read(1990), read(-10), rtol=1e-6)


@pytest.mark.parametrize("weights", [None, "exper"])
def test_collinearity_hidden_by_float32(wages, weights):
    single = wages.astype("float32").eval("total = wage + lwage")
    for formula, table, message in [
        ("educ ~ exper + lwage + log(wage)", wages, r"'lwage' .* of 'log\(wage\)'\."),
        ("educ ~ wage + exper + lwage + total", single, r"'total' .* of 'wage' and 'lwage'\."),
    ]:
        with pytest.raises(olslib.ModelError, match=message):
            olslib.ols(formula, table, weights=weights)


def test_columns_that_differ_by_more_than_their_rounding_are_fitted(wages):
    for dtype, step in [("float32", 1e-6), ("float64", 1e-8)]:
        wages["a"] = np.log(wages.wage).astype(dtype)
        wages["b"] = (wages.a + step * wages.tenure).astype(dtype)
        close, apart = (olslib.ols(f"educ ~ a + {b}", wages) for b in ["b", "I(b - a)"])
        assert_allclose(close.tvalues.iloc[2], apart.tvalues.iloc[2], rtol=1e-6)


def test_a_perfect_fit_finds_nothing_in_its_rounding_errors(wages):
    fit = olslib.ols("I(0.1*lwage + 0.3) ~ lwage + exper", wages)
    assert_allclose(fit.pvalues, [0, 0, np.nan])
    assert fit.fvalue == fit.t_test("lwage = 0.09").statistic == np.inf
    assert np.isnan(fit.t_test("lwage = 0.1").pvalue)
    assert np.isnan([olslib.breusch_pagan(fit).pvalue, olslib.durbin_watson(fit)]).all()
    assert "The fit is perfect" in str(fit)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("I((educ > 12) + (exper > 9))", "I(1*(educ > 12) + 1*(exper > 9))"),
        ("I((educ > 12) - (exper > 9))", "I(1*(educ > 12) - 1*(exper > 9))"),
        ("C((educ > 12) + (exper > 9))", "C(1*(educ > 12) + 1*(exper > 9))"),
        ("I(~female)", "I(1 - female)"),
        ("I(numdep & married)", "I((numdep > 0) * married)"),
        ("C(big) + I(big**3):educ", "C(numdep) + I(numdep**3):educ"),
        ("sqrt(educ) + ln(exper)", "np.sqrt(educ) + np.log(exper)"),
        ("`2010`:educ", "female:educ"),
        ("educ*exper - educ:exper", "educ + exper"),
        ("C(female)/educ", "C(female) + C(female):educ"),
    ],
)
def test_arithmetic_in_a_formula(wages, written, meant):
    wages = wages.assign(big=wages.numdep * 10**7, **{"2010": wages.female})
    fit = olslib.ols(f"wage ~ {written}", wages)
    peer = smf.ols(f"wage ~ {meant}", wages).fit()
    assert_allclose(fit.tvalues, peer.tvalues, rtol=1e-8)
    assert_allclose(fit.predict(wages[:3]), peer.fittedvalues[:3])


def test_a_gap_drops_its_row_beside_a_lag(wages):
    wages.loc[[5, 9], "educ"] = np.nan
    assert olslib.ols("wage ~ I(educ > 12) + lag(exper)", wages).n_dropped == 3
    assert olslib.ols("wage ~ educ.ffill()", wages).n_dropped == 0


def test_a_masked_value_is_missing(wages):
    masked = np.ma.masked_greater(wages.educ.to_numpy(), 16)
    for X, y in [(masked, wages.wage), (wages.wage, masked)]:
        assert olslib.fit(X, y).n_dropped == (wages.educ > 16).sum()


def test_new_data_are_read_as_the_sample_was(wages):
    fit = olslib.ols("wage ~ numdep", wages.astype({"numdep": "category"}))
    assert_allclose(fit.predict({"numdep": 2}), wages.wage[wages.numdep == 2].mean())
    fit = olslib.fit(wages[["educ", "exper"]], wages.wage)
    assert_allclose(fit.predict(wages.loc[0, ["exper", "educ"]]), fit.fittedvalues[0])


def test_two_columns_with_one_name_stay_apart(wages):
    X = pd.concat([wages.educ, wages.educ**2], axis=1)
    fit = olslib.fit(X, wages.wage)
    assert "educ.1" in olslib.table(fit).text()
    assert_allclose(fit.predict(X), fit.fittedvalues)


def test_a_weighted_observation_interval_ignores_the_units_of_weights_and_y(wages):
    peer = smf.wls("wage ~ educ", wages, weights=wages.exper).fit().get_prediction()
    fit = olslib.ols("I(1e200*wage) ~ educ", wages, weights=wages.exper * 1000)
    for options in [{}, {"new": wages, "weights": wages.exper * 1000}]:
        assert_allclose(fit.predict_interval(kind="observation", **options).se, peer.se_obs * 1e200)
    with pytest.raises(olslib.ModelError, match="weights="):
        fit.predict_interval(wages, kind="observation")


def test_names_and_shapes_as_users_write_them(wages):
    fit = olslib.ols("wage ~ educ + I(exper**2)", wages)
    assert (
        "Square" in olslib.table(fit, keep="I(exper**2)", labels={"I(exper**2)": "Square"}).text()
    )
    assert fit.f_test((np.eye(3)[1:], np.zeros((2, 1)))).statistic == pytest.approx(fit.fvalue)
    assert olslib.Joint(wages[["educ", "exper"]][:4]).mean("educ") == wages.educ[:4].mean()
    assert olslib.ols("wage ~ . - exper", wages[["wage", "educ", "exper"]]).k == 2


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda d: olslib.ols("wage ~ educ/exper", d), r"I\(a / b\)"),
        (lambda d: olslib.ols("wage ~ educ - exper", d), r"I\(a - b\)"),
        (lambda d: olslib.ols("wage ~ 2:educ", d), r"I\(a \* b\)"),
        (lambda d: olslib.ols("wage ~ lgo(exper)", d), "function 'lgo'. Did you mean 'log'"),
        (lambda d: olslib.ols("wage ~ female", d, groups="female"), "every cluster's mean"),
        (lambda d: olslib.ols("wage ~ educ", d, weights=d.exper[1:]), "reindex"),
        (lambda d: olslib.ols("wage ~ I(educ/max(educ))", d).predict(d[:2]), "other rows"),
        (lambda d: olslib.ols("y ~ x", {"x": [1, 2], "y": [1]}), "same length"),
        (lambda d: olslib.fit_many(d[["educ"]], [d.wage], groups=[1, 2]), "each of 526"),
        (lambda d: olslib.fit_many(d[["educ"]], [d.wage], groups=d.educ.shift()), "missing"),
        (lambda d: olslib.durbin_watson(d.wage), "result of olslib.ols"),
        (lambda d: olslib.Joint([(1, np.nan)]), "finite numbers"),
        (lambda d: olslib.Joint({(0, 0): 1.5, (1, 1): -0.5}), "negative"),
    ],
)
def test_refusals(wages, attempt, message):
    with pytest.raises(olslib.ModelError, match=message):
        attempt(wages)
