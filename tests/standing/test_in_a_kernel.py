"""Cells run in any order and more than once, in a real kernel, as JupyterLab sends them."""

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbformat import v4

from autograder.release.build import build
from tests.release.masters import graded, write_course

NUMBER = 'check.number("a", 5, points=2)'
FUNCTION = 'check.function("f", lambda x, y: x @ y, check.inputs.pairs, points=2)'
PROOF = 'check.proof("shift", points=2)'
THEOREM = '''shift = olslib.proofs.theorem("""
    random: X, Y, Z
    constants: a
    assume shifted: Z = X + a
    goal: cov(Z, Y) = cov(X, Y)
    cap: 1
""")'''
STEPS = "cov(Z, Y)\n = cov(X + a, Y) by shifted\n = cov(X, Y) by covariance rules"
RIGHT = {
    NUMBER: "a = 5",
    FUNCTION: "def f(x, y):\n    return x @ y",
    PROOF: f"%%proof shift\n{STEPS}",
}


class Kernel:
    def __init__(self, client):
        self.client = client

    def send(self, source, cell=None):
        content = {"code": source, "silent": False, "stop_on_error": True}
        message = self.client.session.msg("execute_request", content, metadata={"cellId": cell})
        self.client.shell_channel.send(message)
        return message["msg_id"]

    def statuses(self, *sources):
        """How cells end that are sent all at once, as Run All sends them."""
        asked, ended = list(map(self.send, sources)), {}
        while not ended.keys() >= set(asked):
            reply = self.client.get_shell_msg(timeout=60)
            ended[reply["parent_header"]["msg_id"]] = reply["content"]["status"]
        return [ended[each] for each in asked]

    def run(self, source, cell=None):
        """What the cell shows."""
        asked, shown = self.send(source, cell), ""
        while True:
            message = self.client.get_iopub_msg(timeout=60)
            content = message["content"]
            if message["parent_header"].get("msg_id") == asked:
                shown += " ".join(content.get("data", {}).values()) + content.get("text", "")
                if content.get("execution_state") == "idle":
                    return shown


@pytest.fixture(scope="module")
def started():
    manager, client = start_new_kernel()
    yield Kernel(client)
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def kernel(started):
    started.run("globals().pop('a', None)")
    started.run("import olslib\nfrom olslib import check\nolslib.notebook.history.runs.clear()")
    started.run(THEOREM)
    return started


@pytest.mark.parametrize(
    ("test", "edited", "words"),
    [
        (FUNCTION, "def f(x, y)\n    return x", "stopped with <code>SyntaxError"),
        (FUNCTION, "import nothing\ndef f(x, y):\n    return x", "ModuleNotFoundError"),
        (FUNCTION, "def g(x, y):\n    return x @ y", "no longer defines it"),
        (NUMBER, "a = max(\n    5,\n    b,\n)", "stopped with <code>NameError"),
        (NUMBER, "def g():\n    a = 5\n    return 1 / 0\n\n\na = g()", "ZeroDivisionError"),
        (NUMBER, "# a = 5\nraise NotImplementedError()", "Not attempted"),
        (PROOF, STEPS, "stopped with"),
    ],
)
def test_an_old_answer_is_not_right_once_its_cell_fails(kernel, test, edited, words):
    kernel.run(RIGHT[test], "answer")
    assert "✓ Right" in kernel.run(test)
    kernel.run(edited, "answer")
    assert words in kernel.run(test)
    kernel.run(RIGHT[test], "answer")
    assert "✓ Right" in kernel.run(test)


@pytest.mark.parametrize(
    ("source", "cell"),
    [
        ("a = 5\nraise NotImplementedError()", "answer"),
        ("\n\n%time b = 1\na = 5\n1 / 0", "answer"),
        ("a = 1 / 0", "rough work"),
        ("a = (", "rough work"),
    ],
)
def test_a_failure_that_would_cost_no_marks_changes_nothing(kernel, source, cell):
    kernel.run("a = 5", "answer")
    kernel.run(source, cell)
    assert "✓ Right" in kernel.run(NUMBER)


def test_without_cell_ids_a_failed_definition_stands_for_the_last(kernel):
    kernel.run("a = 5")
    kernel.run("a = 1 / 0")
    assert "ZeroDivisionError" in kernel.run(NUMBER)


def test_a_variable_called_check_stays_the_students(kernel):
    kernel.run("a = 5\ncheck = [1]")
    assert "✓ Right" in kernel.run(NUMBER)
    assert kernel.run("check.append(2)\ncheck") == "[1, 2]"


def problem(heading, name, test, points):
    answer = f"### BEGIN SOLUTION\n{name} = 5\n### END SOLUTION"
    return {
        f"{name}-prompt": v4.new_markdown_cell(heading),
        name: v4.new_code_cell(answer, metadata=graded(name, solution=True)),
        f"{name}-test": v4.new_code_cell(test, metadata=graded(f"{name}-test", points, grade=True)),
    }


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    written = graded("words", 3, grade=True, solution=True)
    master = {
        "setup": v4.new_code_cell("from olslib import check"),
        **problem("## 1. A *first* `a<b` (2 points)", "a", NUMBER, 2),
        **problem("## 2. Two parts\n### Part one", "b", "assert b == 5", 1),
        **problem("### Part two", "c", 'check.number("c", points=4)', 4),
        **problem("## 3. More (optional)", "d", 'check.number("d", 5, points=0)', 0),
        "ask": v4.new_markdown_cell("## 4. In words (3 points)"),
        "words": v4.new_markdown_cell("Because.", metadata=written),
        "end": v4.new_code_cell("check.summary(points=95)", metadata=graded("end", locked=True)),
    }
    made = build(write_course(tmp_path_factory.mktemp("course"), master), "squares")
    assert made.problems == []
    return {cell.id: cell.source for cell in nbformat.reads(made.files["squares.ipynb"], 4).cells}


def test_the_summary_lists_each_problem_and_works_out_the_totals(kernel, released):
    assert "points=" not in released["end"]
    assert "Not checked: 7." in kernel.run(released["end"])
    for name in "abcd":
        kernel.run(f"{name} = 5", name)
        kernel.run(released[f"{name}-test"])
    shown = kernel.run(released["end"])
    for words in [
        "The checks give you 3 of 10 points so far.",
        "judged after you hand in: 4.\nTo be marked by a person: 3.",
        "1. A first a<b: ✓ Right (2 of 2)",
        '<a href="#cell-id=a-prompt">1. A first a&lt;b</a>',
        "2. Two parts: ✓ Right; ● Answered: c (1 + ? of 5)",
        "3. More: ✓ Right (optional)",
        "4. In words: ✎ Marked by a person (? of 3)",
    ]:
        assert words in shown


def test_the_summary_follows_the_answers_as_the_grader_would(kernel, released):
    kernel.run(released["a-test"])
    kernel.run("a = 5", "below its check")
    assert "give you 2 of" in kernel.run(released["end"])
    kernel.run(released["a-test"])
    kernel.run("a = 6", "later rough work")
    assert "give you 2 of" in kernel.run(released["end"])
    kernel.run("a = 5", "answer")
    kernel.run(released["a-test"])
    kernel.run("a = 7", "answer")
    assert "give you 0 of" in kernel.run(released["end"])


# Last, since a kernel refuses cells for a moment after an interruption.
def test_run_all_goes_past_an_error_but_not_past_an_interruption(kernel):
    assert kernel.statuses("1 / 0", "def (", "%%nothing\n1", "1") == ["error"] * 3 + ["ok"]
    interrupted = "import time; time.sleep(1); raise KeyboardInterrupt"
    assert kernel.statuses(interrupted, "1") == ["error", "aborted"]
