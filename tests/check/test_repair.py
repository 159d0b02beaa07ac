import pytest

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
def test_what_no_edit_mends_is_left_unnamed(notebook, body):
    outcome = notebook(f"def f(x, y):\n    {body}", TEST)
    assert (outcome.earned, outcome.mistake) == (0, "")
