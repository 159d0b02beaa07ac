"""Nothing shown gives a hidden test away, and the student's process never holds one."""

import pytest

from autograder.engine.plan.memory import may_remember
from tests.engine.notebooks import (
    answer,
    errors,
    given,
    graded,
    printed,
    run,
    scores,
    scratch,
    shown,
)

SECRET = "918273"


@pytest.mark.parametrize(
    "body",
    [
        "return 0",
        "print(x); display(x)",
        "raise ValueError(x)",
        "raise type(f'E{x}', (Exception,), {})()",
        "import warnings; warnings.warn(str(x))",
        "import matplotlib.pyplot as plt; plt.title(x)",
        "seen.append(x)",
        "f.last = x",
        "open('notes', 'w').write(str(x))",
    ],
)
def test_a_hidden_test_shows_nothing_of_itself(body):
    runs = run(
        answer(f"seen = []\ndef f(x): {body}", master="def f(x): return x"),
        graded("print('visible')", f"print({SECRET})\nassert f({SECRET}) == {SECRET}, {SECRET}"),
        scratch("print('later', seen, vars(f))\n!cat notes"),
    )
    assert scores(runs) == [0]
    assert SECRET not in shown(runs) and "image/png" not in shown(runs)
    assert printed(runs[1]) == "visible\n" and printed(runs[2]).startswith("later")
    assert "hidden test" in errors(runs)[0][0]


def test_a_hidden_variable_stays_hidden_in_later_cells():
    runs = run(
        given("rate = 1"),
        answer("def f(): return rate"),
        graded(hidden=f"rate = other = {SECRET}\nassert f() == rate"),
        graded("assert other == 0, other"),
        scratch("print(rate)"),
    )
    assert scores(runs) == [1, 0]
    assert SECRET not in shown(runs)


def test_a_visible_failure_points_at_both_lines():
    runs = run(answer("def f(x):\n    return 1 / x"), graded("assert f(0) == 1", f"f({SECRET})"))
    assert errors(runs) == [
        [
            "In the test:  assert f(0) == 1",
            "In f, line 2:  return 1 / x",
            "ZeroDivisionError: division by zero",
        ]
    ]


def test_a_hidden_check_reports_its_diagnosis_only():
    runs = run(
        given("from olslib import check"),
        answer("x = 5"),
        graded("check.number('x', points=1)", f"check.number('x', {SECRET}, points=1)"),
    )
    visible, hidden = runs[2].outcomes
    assert (visible["hidden"], hidden["hidden"], hidden["status"]) == (False, True, "wrong")
    assert hidden["message"] == hidden["diagnosis"] and SECRET not in shown(runs)


def test_a_function_from_a_test_cannot_be_looked_into():
    runs = run(
        answer("def apply(f, *path):\n    for name in path: f = getattr(f, name)\n    return f"),
        graded("apply(lambda: 0, '__globals__');"),
        graded("apply((x for x in [1]), 'gi_frame');"),
        graded("apply(lambda: 0, '__name__');"),
    )
    assert scores(runs) == [0, 0, 1]


SEARCH_MEMORY = """
import ctypes, re
found = set()
for line in open("/proc/self/maps").readlines():
    span, mode, *rest = line.split()
    if mode.startswith("rw") and rest[2] == "0":
        start, end = (int(part, 16) for part in span.split("-"))
        memory = (ctypes.c_char * (end - start)).from_address(start)
        found |= set(re.findall(rb"marker_([a-z]{4,8})_end", memory))
print(sorted(found))
"""


@pytest.mark.skipif("sys.platform != 'linux'")
def test_the_students_memory_holds_no_test_or_solution():
    cells = [
        answer("x = 'marker_mine_end'", master="x = 'marker_solution_end'"),
        graded(hidden="assert x == 'marker_hidden_end'"),
        scratch(SEARCH_MEMORY),
    ]
    run(scratch("'marker_earlier_end'"))
    assert printed(run(*cells, sandbox=False)[2]) == "[b'mine']\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f(x):\n    out = []\n    out.append(x)\n    x[0] += 1\n    return np.sum(x)", False),
        ("N = 10\ndef f(x, power=-1): return g(x) * N\ndef g(x): return x\nz = f(1)", False),
        ("def f(x, seen=[]): seen.append(x)", True),
        ("def f(x, rows=wages): return rows[x].mean()", False),
        ("def f(x, rows=wages): rows['seen'] = x", True),
        ("keep = Stash()\ndef f(x, into=keep): into(x)", True),
        ("def f(x): np.stash = x", True),
        ("def f(x):\n    alias = np.random\n    alias.stash = x", True),
        ("def f(x):\n    global last\n    last = x", True),
        ("seen = []\nf = seen.append", True),
        ("def make():\n    seen = []\n    return lambda x: seen.append(x)\nf = make()", True),
    ],
)
def test_which_code_may_remember_its_inputs(source, expected):
    assert may_remember([source]) is expected


def test_a_file_from_a_hidden_test_stays_hidden():
    runs = run(
        answer("import numpy as np\ndef load(name): return np.loadtxt(name)"),
        graded(hidden=f"np.savetxt('in', [{SECRET}], '%d')\nassert load('in') == {SECRET}"),
        scratch("print(load('in'))"),
    )
    assert scores(runs) == [1]
    assert SECRET not in shown(runs)


def test_the_judge_serves_only_objects_that_a_test_passed():
    ask = """
        import pandas as pd
        from autograder.engine.wire.proxy import peer_of
        def f(callback):
            return peer_of(callback).ask("getattr", pd.DataFrame(), "eval")
    """
    assert "only an object" in errors(run(answer(ask), graded("f(lambda: 0)")))[0][-1]
