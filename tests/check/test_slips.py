import numpy as np
import pytest

from olslib.check.slips import search
from olslib.check.slips.meter import Meter

TEST = 'check.function("f", olslib.simple_regression, inputs.pairs, points=8)'
RIGHT = """
def centred(v):
    return v - np.mean(v)

def f(x, y):
    top = np.sum(centred(x) * centred(y))
    slope = top / np.sum(centred(x) ** 2)
    return (np.sum(y) - slope * np.sum(x)) / len(x), slope
"""


@pytest.mark.parametrize(
    ("meant", "written", "mistake"),
    [
        ("(y) - slope", "(y) + slope", "sign of a term"),
        ("v - np.mean(v)", "v - np.sum(v)", "wrong routine"),
        ("(np.sum(y) - slope * np.sum(x))", "np.sum(y) - slope * np.sum(x)", "brackets misplaced"),
        ("top / np", "top * np", "wrong operation"),
        ("/ len(x)", "/ (len(x) + 2)", "wrong count or factor"),
        ("slope * np.sum(x)", "slope * np.sum(y)", "wrong variable"),
        ("slope * np.sum(x)", "np.sum(x)", "term missing"),
        ("(y) - slope", "(y) - top - slope", "term too many"),
        ("(y) - slope * np.sum(x)", "(x) - slope * np.sum(y)", "variables confused"),
        ("(np.sum(y) - slope * np.sum(x)) / len(x), slope", "0, sum(centred(x))", "always zero"),
        ("slope * np.sum(x)", "slope**2 * np.sum(x)", "square or root misplaced"),
        ("np.sum(y) - slope * np.sum(x)", "np.mean(y) - slope * np.mean(x)", "factor of n"),
    ],
)
def test_the_slip_is_named(notebook, meant, written, mistake):
    outcome = notebook(RIGHT.replace(meant, written), TEST)
    assert (outcome.earned, outcome.mistake) == (0, mistake)


def test_the_line_is_quoted_and_the_function_left_as_it_was(notebook):
    answer = RIGHT.replace("v - np.mean", "v + np.mean")
    outcome = notebook(answer, f"{TEST}\n{TEST}")
    assert outcome.earned == 0
    assert "One small change to `return v + np.mean(v)`" in outcome.diagnosis


def test_a_slip_made_twice_is_found(notebook):
    answer = """def f(x, y):
    dx = x + x.mean()
    slope = dx @ y / (dx @ dx)
    return y.mean() + slope * x.mean(), slope"""
    outcome = notebook(answer, TEST)
    assert outcome.mistake == "sign of a term"
    assert "`dx = x + x.mean()` and `return y.mean()" in outcome.diagnosis


def test_an_argument_that_is_never_read_is_named(notebook):
    outcome = notebook("def f(x, y):\n    return x[0], x[1]", TEST)
    assert "never uses its argument `y`" in outcome.diagnosis


@pytest.mark.parametrize(
    "body",
    [
        "return np.c_[x, y][:, 0].max(), [*y][0] + 0.3",
        "i = 3\n    while i != 0:\n        i = i - 1\n    return x[i], y[i]",
        "match 1:\n        case 1 | -2: return x[0], float(f'{y[0]:.{3}f}')",
    ],
)
def test_what_no_edit_mends_is_pinned_on_no_line(notebook, body):
    outcome = notebook(f"def f(x, y):\n    {body}", TEST)
    assert outcome.earned == 0 and "would mend" not in outcome.diagnosis


RIDGE = """
def f(X, y):
    inverse = np.linalg.inv(X.T @ X + 2 * np.eye(X.shape[1]))
    return inverse @ X.T @ y
"""
RIDGE_TEST = """check.function("f",
    lambda X, y: np.linalg.solve(X.T @ X + 2 * np.eye(len(X.T)), X.T @ y),
    inputs.regression, points=8)"""


@pytest.mark.parametrize(
    ("meant", "written", "mistake"),
    [
        ("np.eye(X.shape[1])", "np.eye(len(y))", "wrong size"),
        (" * np.eye(X.shape[1])", "", "number for the identity"),
        ("np.linalg.inv", "1 / ", "inverse left out"),
        ("np.linalg.inv", "", "inverse left out"),
        ("@ X.T @ y", "@ X @ y", "transpose or order"),
        ("inverse @ X.T @ y", "X.T @ y", "term missing"),
        ("X.T @ X", "X.T * X", "wrong operation"),
        ("X.T @ y", "X.T @ y ^ 1", "^ for a power"),
        ("inverse @ X.T @ y", "(inverse @ X.T @ y)[1:]", "value missing"),
    ],
)
def test_slips_with_matrices_are_named(notebook, meant, written, mistake):
    outcome = notebook(RIDGE.replace(meant, written), RIDGE_TEST)
    assert (outcome.earned, outcome.mistake) == (0, mistake)


@pytest.mark.parametrize(
    "body", ["np.eye(len(X)) @ X.T @ y", "np.linalg.solve(X.T @ X, y)", "2 @ y"]
)
def test_shapes_that_do_not_fit_are_told_in_plain_words(notebook, body):
    outcome = notebook(f"f = lambda X, y: {body}", RIDGE_TEST)
    assert "gufunc" not in outcome.message and outcome.mistake == "raises ValueError"


@pytest.mark.parametrize(
    ("body", "mistake", "words"),
    [
        ("np.corrcoef(x, y)[0, 1]", "wrong units", "`x` is doubled, the answer should halve"),
        ("y.sum() / x.sum()", "depends on the origin", "1 is added to `x`, the answer should stay"),
    ],
)
def test_a_wrong_method_is_told_which_law_it_breaks(notebook, body, mistake, words):
    test = TEST.replace("olslib.simple_regression", "lambda x, y: np.polyfit(x, y, 1)[0]")
    outcome = notebook(f"f = lambda x, y: {body}", test)
    assert outcome.mistake == mistake and words in outcome.diagnosis


def test_the_search_ends_by_its_budget_and_not_by_a_clock(notebook, monkeypatch):
    monkeypatch.setattr(search, "BUDGET", 1000)
    assert "would mend" not in notebook(RIGHT.replace("slope * np", "np"), TEST).diagnosis
    assert "would mend" in notebook(RIGHT.replace("v - np", "v + np"), TEST).diagnosis


def test_an_edit_that_never_ends_is_cut_short():
    assert Meter({}).run(lambda: [*np.r_]) is None


def test_edits_leave_the_notebooks_data_alone(notebook):
    answer = """data = np.ones(3)
def f(x, y):
    z = data[:].copy()
    z += 1
    return x[0], y[0] * z[0]"""
    assert notebook(answer, f"score = {TEST}\nassert data.sum() == 3\nscore").earned == 0
