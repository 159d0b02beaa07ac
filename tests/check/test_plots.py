import matplotlib.pyplot as plt
import pytest

FIT = """check.plot("f",
    lambda x, y: [check.Points(x, y), check.Line(*olslib.simple_regression(x, y))],
    inputs.pairs, points=8, seed=3%s)"""
ORIGIN = ', mistakes=[Mistake("origin", lambda x, y: [check.Line(0, x @ y / (x @ x))], "")]'
DOTS, LINE = "plt.scatter(x, y)", "plt.plot(x, a + b * x)"


def drawing(*lines):
    imports = "import matplotlib.pyplot as plt\nfrom matplotlib.figure import Figure\n"
    start = ["b, a = np.polyfit(x, y, 1)", "d = pd.DataFrame({'x': x, 'y': y, 'fit': a + b * x})"]
    return f"{imports}def f(x, y):\n    " + "\n    ".join([*start, *lines])


def only(mark):
    return f'check.plot("f", lambda x, y: [check.{mark}], inputs.pairs, points=8, seed=3)'


@pytest.mark.parametrize(
    "lines",
    [
        [DOTS, LINE, "plt.tight_layout()", "plt.savefig('/no/such/folder.png')", "plt.show()"],
        ["plt.plot(x, y, 'o', [min(x), max(x)], [a + b * min(x), a + b * max(x)], 'r--')"],
        ["fig, ax = plt.subplots()", "ax.axline((0, a), slope=b)", "ax.errorbar(x, y, fmt='.')"],
        ["ax = Figure().subplots()", "ax.scatter(x, y)", "ax.axline((0, a), (1, a + b))"],
        ["d.plot('x', 'fit', ax=d.plot.scatter('x', 'y'))", "plt.close()"],
        ["for _, part in d.groupby(y > y.mean()): plt.scatter(part.x, part.y)", LINE],
        [DOTS, LINE, "plt.vlines(x, y, d.fit)", "plt.plot(x.mean(), y.mean(), '*')", "plt.grid()"],
        ["left, right = plt.subplots(1, 2)[1]", "left.hist(x)", "plt.sca(right)", DOTS, LINE],
        ["return olslib.plots.scatter(x, y, xlabel='', ylabel='', alt='', lines={'': (a, b)})"],
    ],
)
def test_any_fair_way_of_drawing_passes(notebook, lines):
    outcome = notebook(drawing(*lines), FIT % "")
    assert outcome.earned == 8, outcome.message


@pytest.mark.parametrize(
    ("lines", "earned", "mistake"),
    [
        ([], 0, "nothing drawn"),
        ([DOTS], 4, "no line"),
        (["plt.scatter(y, x)", LINE], 4, "axes swapped"),
        (["plt.plot(x, y)", LINE], 4, "points joined"),
        (["plt.scatter(x, y - d.fit)", LINE], 4, "wrong values up"),
        (["plt.scatter(x[1:], y[1:])", LINE], 4, "points missing"),
        (["plt.scatter(x, y, alpha=0)", LINE], 4, "no points"),
        ([DOTS, "plt.scatter(x, d.fit)"], 4, "dots for a line"),
        ([DOTS, "plt.show()", LINE], 4, "separate plots"),
        ([DOTS, "plt.plot([-20, -19], [a - 20 * b, a - 19 * b])"], 4, "line too short"),
        ([DOTS, "plt.plot(x, y)"], 4, "line not straight"),
        ([DOTS, "plt.plot(x, a + 2 * b * x)"], 4, "wrong slope"),
        (["plt.scatter(x, -y)", LINE], 4, "wrong sign"),
        ([DOTS, "plt.plot(x, b * x)"], 4, "wrong intercept"),
        ([DOTS, "plt.plot(x, b + a * x)"], 4, "intercept and slope swapped"),
        ([DOTS, "plt.plot(x, x * (x @ y) / (x @ x))"], 4, "origin"),
        ([DOTS, "plt.plot(x, fitted)"], 0, "raises NameError"),
    ],
)
def test_wrong_plots(notebook, lines, earned, mistake):
    outcome = notebook(drawing(*lines), FIT % ORIGIN)
    assert (outcome.earned, outcome.mistake) == (earned, mistake)


@pytest.mark.parametrize(
    ("mark", "line", "is_right"),
    [
        ("Histogram(y)", "plt.hist(y, bins=7, density=True, rwidth=0.8)", True),
        ("Histogram(y)", "plt.hist(y, histtype='step')", True),
        ("Histogram(y)", "d.y.hist(orientation='horizontal')", True),
        ("Histogram(y)", "return olslib.plots.histogram({'': y}, xlabel='', alt='')", True),
        ("Histogram(y)", "plt.hist(y - d.fit)", False),
        ("Histogram(y)", "plt.hist(y, bins=1)", False),
        ("Histogram(y)", "[plt.hist(y[i:]) for i in range(3)]", False),
        ("Bars([x.mean(), -y.std()])", "plt.barh(['a', 'b'], [x.mean(), -y.std()])", True),
        ("Bars([x.mean(), y.mean()])", "d[['x', 'y']].mean().plot.bar()", True),
        ("Bars([x.mean(), y.mean()])", "d[['y', 'x']].mean().plot.bar()", False),
        ("Curve(x, x**2)", "plt.plot(g := np.linspace(min(x), max(x)), g**2)", True),
        ("Curve(x, x**2)", "plt.plot(np.sort(x), np.sort(x) ** 2)", True),
        ("Curve(x, y)", "plt.plot(x, y)", False),
        ("Curve(x, x**2)", "plt.plot(g := np.array([min(x), max(x)]), g**2)", False),
        ("Line(0, 0)", "plt.scatter(x, y), plt.axhline(0)", True),
        ("Line(0, 0)", "plt.scatter(x, y), plt.axvline(0)", False),
        ("Points(x[x > x.mean()], y[x > x.mean()])", DOTS, False),
    ],
)
def test_each_kind_of_mark(notebook, mark, line, is_right):
    assert notebook(drawing(line), only(mark)).earned == 8 * is_right


def test_labels_can_be_asked_for(notebook):
    test = FIT % ", labelled=True"
    assert notebook(drawing(DOTS, LINE, "plt.xlabel('x')"), test).earned == 6
    assert notebook(drawing(DOTS, LINE, "plt.gca().set(xlabel='x', ylabel='y')"), test).earned == 8
    on_the_figure = "plt.gcf().supxlabel('x'); plt.gcf().supylabel('y')"
    assert notebook(drawing(DOTS, LINE, on_the_figure), test).earned == 8


def test_a_figure_that_was_open_is_left_alone(notebook):
    test = f"mine = plt.figure()\nscore = {FIT % ''}\n"
    test += "assert plt.get_fignums() == [mine.number] and not mine.axes\nscore"
    assert notebook(drawing(DOTS, LINE), test).earned == 8
    assert not plt.get_fignums()
