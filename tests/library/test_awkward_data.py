"""Data as users really have them give the right answer, or an error that names the cause."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import olslib

pytestmark = pytest.mark.filterwarnings("error")

FORMULA = "wage ~ educ * exper + I(exper**2) + female"


@pytest.fixture
def wages():
    return olslib.data("wage1")


def assert_same(fit, other):
    assert_allclose(fit.params, other.params, rtol=1e-9)
    assert_allclose(fit.bse, other.bse, rtol=1e-9)


@pytest.mark.parametrize("dummy", [bool, "boolean", "Int8", object])
@pytest.mark.parametrize("number", ["int8", "uint8", "Int8", "Float32", "float16", object])
def test_column_types(wages, number, dummy):
    typed = wages.astype({"educ": number, "exper": number, "female": dummy})
    assert_same(olslib.ols(FORMULA, typed), olslib.ols(FORMULA, wages))


def test_large_integers_do_not_wrap(wages):
    fit = olslib.ols("wage ~ I(big**3)", wages.assign(big=wages.exper * 10**7))
    assert_allclose(fit.tvalues, olslib.ols("wage ~ I(exper**3)", wages).tvalues)


def test_booleans_add_as_numbers_and_combine_as_logic(wages):
    flags = wages.astype({"female": bool, "married": bool})
    for logic, arithmetic in [("female + married",) * 2, ("~female & married", "married > female")]:
        fit = olslib.ols(f"wage ~ I({logic})", flags)
        assert_same(fit, olslib.ols(f"wage ~ I({arithmetic})", wages))


@pytest.mark.parametrize("dtype", [float, "Int64", "Float64", object])
def test_missing_values_with_a_duplicated_index(wages, dtype):
    gappy = wages.astype({"educ": dtype})
    gappy.loc[[3, 10], "educ"] = None
    gappy.loc[20, "tenure"] = np.nan  # not in the model
    gappy.index = gappy.index % 7
    fit = olslib.ols(FORMULA, gappy, weights="exper", groups="numdep")
    assert_same(fit, olslib.ols(FORMULA, wages.drop([3, 10]), weights="exper", groups="numdep"))
    assert "n = 524 (2 rows dropped" in str(fit)
    assert list(fit.resid.index[:4]) == [0, 1, 2, 4]
    assert list(np.flatnonzero(fit.predict(gappy).isna())) == [3, 10]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_category_seen_only_in_dropped_rows_gets_no_dummy(wages, dtype):
    wages["sex"] = np.where(wages.female, "woman", "man")
    wages.loc[0, ["sex", "wage"]] = ["unknown", np.nan]
    wages.loc[1, "sex"] = None
    fit = olslib.ols("wage ~ sex", wages.astype({"sex": dtype}))
    assert list(fit.params.index) == ["Intercept", "sex[T.woman]"]
    assert_same(fit, olslib.ols("wage ~ female", wages[2:]))
    assert fit.predict({"sex": "man"})[0] == pytest.approx(fit.params["Intercept"])
    with pytest.raises(ValueError, match="never saw"):
        fit.predict({"sex": "unknown"})


def test_a_lag_reads_the_row_before_even_if_that_row_is_dropped(wages):
    wages.loc[5, "wage"] = np.nan
    by_hand = olslib.ols("wage ~ before", wages.assign(before=wages.educ.shift()))
    assert_same(olslib.ols("wage ~ lag(educ)", wages), by_hand)


def test_missing_weights_and_groups_drop_their_rows(wages):
    w = np.r_[np.nan, 0, np.ones(524)]
    g = pd.Series([1, 1, None, *range(523)], dtype="Int64")
    fit = olslib.ols("wage ~ educ", wages, weights=w, groups=g)
    assert_same(fit, olslib.ols("wage ~ educ", wages[3:], cov_type="HC1"))


@pytest.mark.parametrize("unit", [1e-200, 1e-12, 1e12, 1e200])
@pytest.mark.parametrize("kind", ["classical", "HC3"])
@pytest.mark.parametrize("column", ["wage", "educ"])
def test_units_change_no_test(wages, unit, kind, column):
    usual = olslib.ols("wage ~ educ + exper", wages, cov_type=kind)
    wages[column] = wages[column] * unit
    fit = olslib.ols("wage ~ educ + exper", wages, cov_type=kind)
    for read in [
        lambda fit: fit.tvalues,
        lambda fit: fit.rsquared,
        lambda fit: fit.f_test("educ, exper").statistic,
        lambda fit: olslib.breusch_pagan(fit).statistic,
        olslib.vif,
        olslib.standardised,
        olslib.durbin_watson,
    ]:
        assert_allclose(read(fit), read(usual), rtol=1e-10)


def test_odd_names_the_dot_and_the_callers_own_function(wages):
    def decades(years):
        return years / 10

    small = pd.DataFrame({"hourly pay": wages.wage, "exp": wages.exper, "scale": wages.educ})
    expected = olslib.ols("wage ~ exper + educ", wages).tvalues
    for right in ["exp + scale", "decades(exp) + Q('scale')"]:
        assert_allclose(olslib.ols(f"`hourly pay` ~ {right}", small).tvalues, expected)
    assert_allclose(olslib.ols("wage ~ .", wages[["wage", "exper", "educ"]]).tvalues, expected)


def test_arrays_are_used_as_given_and_never_shared(wages):
    X, y = wages[["educ"]].to_numpy(float, copy=True), wages.wage.to_numpy(copy=True)
    y[0] = np.nan
    fit = olslib.fit(X, y)
    X[:] = 0
    assert_same(fit, olslib.ols("wage ~ educ - 1", wages[1:]))
    assert_allclose(fit.predict(), fit.fittedvalues)
    assert_allclose(fit.predict([1, 2]), fit.params[0] * np.array([1, 2]))


def test_a_perfect_fit_and_a_constant_outcome_show_themselves():
    line = olslib.ols("y ~ x", {"x": [1, 2, 3, 4], "y": [3, 5, 7, 9]})
    assert list(line.params) == [1, 2]
    assert "R² = 1.000" in str(line)
    assert "R² = nan" in str(olslib.ols("y ~ x", {"x": [1, 2, 4], "y": [0.1] * 3}))


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("wage ~ educ + female + male", {}, "'male' is an exact .* of 'Intercept' and 'female'"),
        ("wage ~ educ + tenure + exper + I(educ/3 + exper/7)", {}, "of 'educ' and 'exper'\\."),
        ("wage ~ educ + tenth", {}, "'tenth' is constant"),
        ("wage ~ educ + female:male", {}, "'female:male' is constant"),
        ("wage ~ educ + C(tenth)", {}, "tenth.* is constant"),
        ("wage ~ educ + country", {}, "'country' is constant"),
        ("wage ~ log(educ)", {}, r"infinite values in 'log\(educ\)'"),
        ("wage ~ educ:endless", {}, "infinite values in 'educ:endless'"),
        ("wage ~ log(educ - 5)", {}, "negative"),
        ("wage ~ edcu", {}, "Did you mean 'educ'"),
        ("Wage ~ educ", {}, "Did you mean 'wage'"),
        ("wage ~ log(expre)", {}, "Did you mean 'exper'"),
        ("wage ~ educ + exper^2", {}, r"I\(exper\*\*2\)"),
        ("wage ~ educ + log(exper)**2", {}, "write I"),
        ("wage ~ I(exper^2)", {}, r"with \*\*"),
        ("wage ~ text", {}, "numbers stored as text"),
        ("wage ~ day", {}, "'day' holds datetime"),
        ("country ~ educ", {}, "left of ~"),
        ("wage + educ ~ exper", {}, "left of ~"),
        ("wage = educ", {}, "formula"),
        ("educ + exper", {}, "formula looks like"),
        ("wage ~ 0", {}, "no regressor"),
        ("wage ~ empty", {}, "Too few rows.*'empty' 526"),
        ("wage ~ educ", {"cov_type": "HC4"}, "no cov_type"),
        ("wage ~ educ", {"cov_type": "cluster"}, "groups="),
        ("wage ~ educ", {"groups": "tenth"}, "two groups"),
        ("wage ~ educ", {"lags": -1}, "whole number"),
        ("wage ~ educ", {"weights": "lwage"}, "not negative"),
        ("wage ~ educ", {"weights": [1, 2]}, "each of 526 rows"),
        ("wage ~ C(educ)", {"cov_type": "HC3"}, "leverage 1"),
    ],
)
def test_errors_name_the_cause(wages, formula, options, message):
    wages = wages.assign(male=1 - wages.female, tenth=0.1, empty=np.nan, country="US")
    wages = wages.assign(text=wages.educ.astype(str), day=pd.Timestamp(0), endless=np.inf)
    with pytest.raises(ValueError, match=message):
        olslib.ols(formula, wages, **options)


def test_other_errors(wages):
    fit = olslib.ols("wage ~ educ + exper", wages)
    for attempt, message in [
        (lambda: olslib.ols("wage ~ educ + exper", wages[:3]), "Too few rows: 3 for 3"),
        (lambda: olslib.fit(wages[["educ"]], wages.wage[::-1]), "different row labels"),
        (lambda: olslib.fit_many(np.ones((2, 5, 2)), np.ones((2, 5))), "Replication 0.*constant"),
        (lambda: olslib.fit_many(np.ones((4, 1)), [[1, 2, 3, np.nan]]), "missing"),
        (lambda: olslib.fit_many(np.ones((4, 1)), np.ones((4, 3))), "shape"),
        (lambda: olslib.data("wages1"), "Did you mean 'wage1'"),
        (lambda: fit.t_test("edu = 0"), "Did you mean 'educ'"),
        (lambda: fit.t_test("educ * exper = 0"), "linear"),
        (lambda: fit.f_test("educ = 0, 2*educ = 0"), "repeats"),
        (lambda: fit.conf_int(95), "alpha"),
        (lambda: fit.predict({"educ": 12}), "no column 'exper'"),
    ]:
        with pytest.raises(ValueError, match=message):
            attempt()


def test_collinearity_is_found_in_a_large_sample():
    X = np.random.default_rng(0).normal(1e3, 1, size=(100_000, 4))
    X[:, 3] = X[:, 0] / 3 - X[:, 2] / 7
    with pytest.raises(ValueError, match="'x4' is an exact linear combination of 'x1' and 'x3'"):
        olslib.fit(X, X[:, 1])


def test_columns_and_variables_named_like_transforms():
    rng = np.random.default_rng(0)
    plain = pd.DataFrame(rng.normal(size=(30, 2)), columns=["c", "i"]).assign(g=np.arange(30) % 3)
    expected = olslib.ols("c ~ i + I(i**2) + C(g) + log(g + 1):i", plain)
    log = 3  # noqa: F841
    macro = plain.rename(columns={"c": "C", "i": "I"})
    fit = olslib.ols("C ~ I + I(I**2) + C(g) + log(g + 1):I", macro)
    assert list(fit.params) == list(expected.params)
    assert list(fit.predict(macro[["I", "g"]])) == list(expected.predict(plain))
    assert olslib.ols("c ~ C(g)", plain.assign(C=np.nan)).nobs == 30


def test_a_chain_of_equalities_is_several_restrictions():
    fit = olslib.ols("lwage ~ educ + exper + I(numdep == 0)", olslib.data("WAGE1"))
    chained = fit.f_test("educ = exper = I(numdep == 0) = 0")
    assert chained.distribution == "F(3, 522)"
    assert chained.statistic == pytest.approx(fit.rsquared / 3 / ((1 - fit.rsquared) / 522))
    with pytest.raises(ValueError, match="use f_test"):
        fit.t_test("educ = exper = 0")


@pytest.mark.parametrize("null", ["educ = -0.05", "educ=-.05", "educ = −5e-2", "-0.1 = 2*educ"])
def test_a_negative_or_small_number_in_a_restriction(null):
    fit = olslib.ols("lwage ~ educ", olslib.data("wage1"))
    expected = (fit.params["educ"] + 0.05) / fit.bse["educ"]
    assert abs(fit.t_test(null).statistic) == pytest.approx(expected)


@pytest.mark.parametrize("formula", ["y ~ x*x", "y ~ x + x:x", "y ~ (x)**2", "y - z ~ x"])
def test_arithmetic_that_a_formula_would_drop_is_refused(formula):
    with pytest.raises(ValueError, match=r"write I\((x|a)"):
        olslib.ols(formula, {"x": [1, 2, 4, 8], "y": [1, 3, 2, 5], "z": [0, 1, 1, 0]})


def test_an_int8_series_outside_the_table_is_squared_and_dropped_like_a_column():
    wages = olslib.data("wage1")
    wages.loc[3, "wage"] = np.nan
    years = wages.exper.astype("int8")  # noqa: F841
    fits = olslib.ols("wage ~ I(years**2)", wages), olslib.ols("wage ~ expersq", wages)
    assert list(fits[0].params) == list(fits[1].params)


def test_a_prediction_never_centres_on_the_new_data():
    fit = olslib.ols("wage ~ I(educ - educ.mean())", olslib.data("wage1"))
    with pytest.raises(ValueError, match=r"center\(x\)"):
        fit.predict({"educ": 16})
