"""A test that cannot work in the judge gives the score that nbgrader would, right or wrong."""

import pytest

from autograder.engine.sandbox import attempt
from tests.engine.notebooks import answer, errors, given, graded, printed, problems, run, scores

POINT = "class Point:\n    def __init__(self, x): self.x = x\n    def __eq__(self, p): return "
BAN = "from unittest.mock import patch\nwith patch('math.sqrt', side_effect=ValueError):\n    "
SILENT = "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as out: f()\n"

# A test, a right answer and a wrong one. In the judge, those from "inequality" on would pass both.
CASES = {
    "equality": ("assert Point(1) == Point(1)", f"{POINT}self.x == p.x", f"{POINT}False"),
    "subclass": ("class B(A): pass\nassert B().n == 1", "class A: n = 1", "class A: n = 2"),
    "await": ("assert await f() == 1", "async def f(): return 1", "async def f(): return 2"),
    "callback": ("assert f(lambda: 1) == 1", "f = lambda g: g()", "f = lambda g: g"),
    "many calls": ("assert all(map(f, range(10**5)))", "f = lambda x: 1", "f = lambda x: x"),
    "imported": ("assert f is json.dumps", "import json\nf = json.dumps", "import json\nf = str"),
    "inequality": ("assert Point(1) != Point(2)", f"{POINT}self.x == p.x", f"{POINT}True"),
    "ban": (f"{BAN}f(4)", "f = lambda x: x**0.5", "import math\nf = lambda x: math.sqrt(x)"),
    "silence": (f"{SILENT}assert not out.getvalue()", "f = lambda: 1", "f = lambda: print(1)"),
    "warning": (
        "import warnings\nwarnings.simplefilter('error')\nf()",
        "def f(): pass",
        "import warnings\ndef f(): warnings.warn('old')",
    ),
    "counter": (
        "calls = 0\nf()\nassert calls < 2",
        "def f():\n    global calls\n    calls += 1",
        "def f():\n    global calls\n    calls += 2",
    ),
    "deep copy": (
        "x = [[1]]\nassert f(x)[0] is not x[0]",
        "from copy import deepcopy as f",
        "f = list",
    ),
    "own list": (
        "a, b = Bag(), Bag()\na.items.append(1)\nassert b.items == []",
        "class Bag:\n    def __init__(self): self.items = []",
        "class Bag: items = []",
    ),
    "view": (
        "import numpy as np\na = np.ones(2)\nb = f(a)\na[0] = 5\nassert b[0] == 1",
        "f = lambda x: x.copy()",
        "f = lambda x: x[:]",
    ),
    "unnamed": (
        "import doctest\nassert not doctest.testmod().failed",
        "def f(): '>>> 1\\n1'",
        "def f(): '>>> 1\\n2'",
    ),
    "source": ("assert 'sum' not in _i", "x = 1 + 2", "x = sum([1, 2])"),
    "copy": (
        "import numpy as np\nx = np.ones(2)\nassert not np.shares_memory(f(x), x)",
        "f = lambda x: x.copy()",
        "f = lambda x: x[:]",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_right_and_wrong_answers_are_told_apart(name):
    test, right, wrong = CASES[name]
    for source, score in [(right, 1), (wrong, 0)]:
        runs = run(answer(source, master=right), graded(hidden=test))
        assert (scores(runs), problems(runs)) == ([score], {})
        assert len(errors(runs)) == 1 - score


def test_only_that_test_leaves_the_judge():
    runs = run(
        given("def close(a, b): return a == b"),
        answer("f = lambda g: g()\nx = 0\nclose = max", master="f = lambda g: g()\nx = 1"),
        graded("import math\nprint('seen')\nassert f(lambda: 1)"),
        graded("assert close(x, math.sqrt(1))"),
    )
    assert scores(runs) == [1, 0] and printed(runs[2]) == "seen\n"


def test_a_test_may_reach_the_answer_through_a_helper_module():
    helper = b"import __main__\ndef check(): assert getattr(__main__, 'x', 1) == 1"
    cells = [answer("x = 2", master="x = 1"), graded("import helper\nhelper.check()")]
    assert scores(run(*cells, files={"helper.py": helper})) == [0]


def test_a_test_can_see_that_an_answer_changed_the_given_data():
    sorts = answer("data.sort()\nlow = data[0]", master="low = min(data)")
    test = graded("assert low == 1\nassert data == [2, 1]")
    assert scores(run(given("data = [2, 1]"), sorts, test)) == [0]


def test_a_subclass_of_an_array_keeps_its_attributes():
    own = answer("x = np.rec.fromarrays([[1]], names='a')", master="x = pd.DataFrame({'a': [1]})")
    runs = run(given("import numpy as np, pandas as pd"), own, graded("assert x.a[0] == 1"))
    assert (scores(runs), problems(runs)) == ([1], {})


def test_a_test_without_points_shows_no_false_error():
    assert errors(run(answer("f = lambda g: g()"), graded("assert f(lambda: 1)", points=0))) == []
    assert errors(run(answer("class A: pass"), graded("class B(A): pass", points=0))) == []


def test_a_missing_package_fails_the_test():
    assert scores(run(graded(hidden="import no_such_package\nno_such_package.check()"))) == [0]


def test_a_helper_module_is_the_one_that_the_answer_used():
    cells = [given("import tape"), answer("tape.note(42)"), graded("assert tape.notes == [42]")]
    files = {"tape.py": b"notes = []\nnote = notes.append"}
    assert scores(run(*cells, files=files)) == [1]


def test_a_file_that_the_master_left_behind_passes_no_wrong_answer():
    write = "open('out.txt', 'w').write({!r})".format
    cells = [answer(write("1"), master=write("2")), graded("assert open('out.txt').read() == '2'")]
    assert scores(run(*cells, files={"out.txt": b"2"})) == [0]


OWN_LIST = "class Row(list): pass\nx = Row({})"


@pytest.mark.parametrize(
    ("source", "score", "problem"),
    [
        ("import collections\nx = collections.UserList([1, 2])", 1, {1: "accepted"}),
        ("import collections\nx = collections.UserList([1, 3])", 0, {}),
        (OWN_LIST.format([1, 2]), 0, {1: "refused"}),
        (OWN_LIST.format([1, 3]), 0, {}),
        ("from unittest.mock import ANY as x", 0, {1: "refused"}),
    ],
)
def test_an_answer_that_cannot_cross_is_never_failed_in_silence(source, score, problem):
    runs = run(answer(source, master="x = [1, 2]"), graded(hidden="assert x == [1, 2]"))
    assert (scores(runs), problems(runs)) == ([score], problem)


def test_ordinary_work_is_run_once(monkeypatch):
    master = "def f(x): return x"
    test = graded("assert not isinstance(f, int) and f(1) == 1", "assert f(2) == 2")
    run(answer(master), test)  # the trial of the master
    attempts, real = [], attempt.attempt
    monkeypatch.setattr(attempt, "attempt", lambda *given: attempts.append(1) or real(*given))
    for own, score in [("seen = []\nf = lambda x: seen.append(x) or x", 1), ("f = lambda x: 0", 0)]:
        assert scores(run(answer(own, master=master), test)) == [score]
    assert len(attempts) == 2
