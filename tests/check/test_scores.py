"""What nbgrader and the student make of a check's value."""

import subprocess
import sys

import nbformat
import pytest
from IPython.core.formatters import DisplayFormatter
from nbgrader.utils import determine_grade

from olslib import check
from olslib.check import score


def evaluate(test, **answers):
    return eval(test, {"check": check, **answers})


@pytest.mark.parametrize(("b", "expected"), [(2, 0.3), (5, 0.1)])
def test_nbgrader_reads_the_displayed_value_as_partial_credit(b, expected):
    test = 'check.total(check.number("a", 1, points=0.1), check.number("b", 2, points=0.2))'
    data, _ = DisplayFormatter().format(evaluate(test, a=1, b=b))
    cell = nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("execute_result", data)])
    cell.metadata.nbgrader = {"grade": True, "points": 0.3}
    assert determine_grade(cell) == (expected, 0.3)
    assert data["text/html"].count("border-left") == 2


def test_hints_unfold_in_order_and_only_while_they_are_needed():
    test = 'check.number("a", 1, points=1, hints=["First `x < 1`", "Second"])'
    html = evaluate(test)._repr_html_()
    assert html.index("<code>x &lt; 1</code>") < html.index("Second") < html.index("</details>")
    assert "Hint" not in evaluate(test, a=1)._repr_html_()


def test_a_students_text_stays_text():
    def f(x, y):
        raise ValueError("<img src=x onerror=alert(1)>")

    test = 'check.function("f", lambda x, y: 1, check.inputs.pairs, points=1)'
    html = evaluate(test, f=f)._repr_html_()
    assert "&lt;img" in html and "<img" not in html


def test_the_summary_keeps_the_latest_results_and_counts_what_was_not_run(monkeypatch):
    monkeypatch.setattr(score, "latest", {})
    monkeypatch.setattr("IPython.get_ipython", lambda: None)
    evaluate('check.number("a", 1, points=2)')
    evaluate('check.number("a", 1, points=2), check.choice("b", points=3)', a=1, b="c")
    evaluate('check.number("c", points=4)')
    summary = check.summary(points=14)
    assert "a: ✓ Right (2 of 2)\nb: ● Answered (? of 3)\nc: ○ Not attempted" in repr(summary)
    for words in ["2 of 14", "hand in: 3", "Still to earn: 4", "Not checked: 5"]:
        assert words in summary._repr_html_()


def test_importing_the_checks_is_light():
    heavy = "{'matplotlib', 'ipywidgets', 'nbgrader', 'IPython'}"
    code = f"import sys, olslib.check; sys.exit(bool({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_summary_is_silent_under_the_grader(monkeypatch):
    monkeypatch.setattr("IPython.get_ipython", object)  # a shell without a kernel
    assert check.summary(points=14) is None
