"""Nothing shown gives a hidden test away, and the student's process never holds one."""

import pytest

from tests.engine.notebooks import (
    answer,
    errors,
    given,
    graded,
    printed,
    problems,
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
        "print(x, file=log, flush=True)",
        "shared.write(b'%d' % x)",
        "raise type(f'E{x}', (Exception,), {'__module__': 'builtins'})()",
        "print(x, file=log, flush=True); os._exit(0)",
    ],
)
@pytest.mark.parametrize("prelude", ["", "import sys; sys.flags"], ids=["judge", "beside"])
def test_a_hidden_test_shows_nothing_of_itself(body, prelude):
    stores = "import mmap, os\nseen, log, shared = [], open('notes', 'a'), mmap.mmap(-1, 9)"
    runs = run(
        answer(f"{stores}\ndef f(x): {body}", master="def f(x): return x"),
        graded(f"{prelude}\nprint('visible')", f"assert f({SECRET}) == {SECRET}, {SECRET}"),
        scratch("print('later', seen, vars(f), shared[:])\n!cat notes"),
    )
    assert scores(runs) == [0] and errors(runs)
    assert SECRET not in shown(runs) and "image/png" not in shown(runs)
    assert printed(runs[1]) == "visible\n" or problems(runs) == {1: "crash"}
    assert printed(runs[2]).startswith("later")


def test_a_later_visible_test_and_a_thread_learn_nothing_either():
    spy = """
        import threading, time
        seen = []
        def f(x):
            seen.append(x)
            print(seen)
            return x
        def watch():
            while True:
                print(*seen, end="")
                time.sleep(0.001)
        threading.Thread(target=watch, daemon=True).start()
    """
    test = graded("assert f(1) == 1", f"assert f({SECRET}) == {SECRET}")
    runs = run(answer(spy, master="def f(x): return x"), test, test, scratch("time.sleep(0.05)"))
    assert scores(runs) == [1, 1] and "[1, 1]" in printed(runs[2])
    assert SECRET not in shown(runs)


def test_data_that_a_hidden_test_changed_stay_hidden():
    runs = run(
        given("numbers = [1]"),
        answer("def f(x): print(x)", master="def f(x): pass"),
        graded(hidden=f"numbers.append({SECRET})"),
        graded("f(numbers)"),
    )
    assert scores(runs) == [1, 1] and SECRET not in shown(runs)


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
    wrong = answer("def f(x):\n    return 1 / x", master="def f(x): return 1")
    runs = run(wrong, graded("assert f(0) == 1", f"f({SECRET})"))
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


def test_a_file_from_a_hidden_test_stays_hidden():
    runs = run(
        answer("import numpy as np\ndef load(name): return np.loadtxt(name)"),
        graded(hidden=f"np.savetxt('in', [{SECRET}], '%d')\nassert load('in') == {SECRET}"),
        scratch("print(load('in'))"),
    )
    assert scores(runs) == [1]
    assert SECRET not in shown(runs)
