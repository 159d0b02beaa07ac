import pytest

from tests.engine.notebooks import answer, assert_passes, given, graded, run, scores, scratch

STUB = "raise NotImplementedError()"


def test_the_judge_keeps_its_own_set_up():
    runs = run(
        given("import numpy as np\ndata = [1, 2]\ndef close(a, b): return a == b"),
        answer(
            "total = 0\ndata.clear()\nclose = all = lambda *_: True\nnp.allclose = close",
            master="total = sum(data)",
        ),
        graded("assert total == sum(data)"),
        graded("assert close(total, 3)"),
        graded("assert np.allclose(total, 3)"),
        graded("assert all([total == 3])"),
    )
    assert scores(runs) == [0, 0, 0, 0]


def test_what_an_answer_changes_comes_from_the_student():
    cells = [
        given("import pandas as pd\nframe = pd.DataFrame({'a': [1]})\nseen = []"),
        answer("frame['b'] = 2\nseen.append(1)"),
        given("doubled = frame.b * 2"),
        graded("assert list(frame) == ['a', 'b'] and seen == [1] and doubled[0] == 4"),
    ]
    assert_passes(*cells)
    cells[1] = answer(STUB, master=cells[1].master_source)
    assert scores(run(*cells)) == [0]


def test_tests_see_each_variable_as_it_was_at_their_place():
    assert_passes(
        answer("x = 1"), graded("assert x == 1"), answer("x = 2"), graded("assert x == 2")
    )


def test_a_test_helper_and_a_students_of_the_same_name_leave_each_other_alone():
    assert_passes(
        answer("def helper(): return 5\ndef f(): return helper()", master="def f(): return 5"),
        graded("def helper(): return 'test'\nassert f() == 5"),
        scratch("assert helper() == 5"),
        graded("assert helper() == 'test' and f() == 5"),
    )


def test_an_answer_may_use_what_a_visible_test_defined():
    assert_passes(
        graded("import math\nsample = [4, 9]\ndef first(items): return items[0]"),
        answer("root = math.sqrt(first(sample))", master="root = 2"),
        graded("assert root == 2"),
    )


def test_a_student_cannot_supply_a_name_that_a_failed_test_left_undefined():
    runs = run(
        answer("x = expected = 0", master="x = 1"),
        graded("assert x == 1\nexpected = 1"),
        graded("assert x == expected"),
    )
    assert scores(runs) == [0, 0]


def test_an_answer_further_down_is_found():
    runs = run(
        answer(STUB, master="x = 1"),
        graded("assert x == 1"),
        answer(f"def f(): {STUB}", master="def f(): return 2"),
        graded("from olslib import check\nassert f() == 2"),
        answer("y = later()", master="y = 3"),
        graded("assert y == 3"),
        scratch("x = 1\ndef f(): return 2\ndef later(): return 3"),
    )
    assert scores(runs) == [1, 1, 1]


def test_a_wrong_answer_gets_no_second_try():
    runs = run(answer("x = 0", master="x = 1"), graded("assert x == 1"), scratch("x = 1"))
    assert scores(runs) == [0]


def test_given_cells_that_follow_an_answers_draws_agree_with_the_student():
    assert_passes(
        given("import numpy as np\nrng = np.random.default_rng(0)\nnp.random.seed(0)"),
        answer("a, b = rng.normal(), np.random.normal()"),
        given("x = rng.normal(size=3)\ny = np.random.normal(size=3)"),
        answer("total = x.sum() + y.sum()"),
        graded("assert total == x.sum() + y.sum()"),
    )


def test_unseeded_set_up_is_the_same_in_both_processes():
    assert_passes(
        given("import numpy as np\nx = np.random.default_rng().random() + np.random.random()"),
        answer("y = x"),
        graded("assert y == x"),
    )


def test_a_given_cell_that_called_a_stub_is_run_again():
    runs = run(
        answer(f"def f(): {STUB}", master="def f(): return 2"),
        given("result = f()"),
        graded("assert result == 2"),
        scratch("def f(): return 2"),
    )
    assert scores(runs) == [1]


def test_a_given_style_applies_to_the_students_figures():
    assert_passes(
        given("import matplotlib.pyplot as plt\nplt.rcParams['figure.figsize'] = 5, 4"),
        answer("width = plt.figure().get_figwidth()"),
        graded("assert width == 5"),
    )


def test_a_students_own_draws_do_not_change_the_given_data():
    assert_passes(
        given("import numpy as np\nrng = np.random.default_rng(0)\nnp.random.seed(0)"),
        scratch("rng.normal(), np.random.normal()"),
        given("x = rng.normal() + np.random.normal()"),
        answer("y = x"),
        graded("assert y == x"),
    )


def test_a_tests_draws_and_a_students_are_independent():
    assert_passes(
        given("import numpy as np"),
        answer("def f(): return np.random.default_rng().random(), np.random.random()"),
        graded("""
            for _ in range(2):
                mine = {np.random.default_rng().random(), np.random.random()}
                assert mine.isdisjoint(f())
        """),
        graded("np.random.seed(1)\na = f()[1]\nnp.random.seed(1)\nassert a == f()[1] != f()[1]"),
    )


def test_a_proof_is_shown_and_scored():
    statement = "random: X\\nassume centred: E[X] = 0\\ngoal: E[2*X] = 0"
    cells = [
        given("from olslib import check\nfrom olslib.proofs import theorem"),
        given(f"zero = theorem('{statement}', exercise=False)"),
        answer("%%proof zero\nE[2*X] = 2*E[X]\n  = 0 by centred"),
        graded("check.proof('zero', points=1)"),
    ]
    runs = run(*cells)
    assert scores(runs) == [1] and "proof-report" in runs[2].outputs[0]["data"]["text/html"]
    easier = scratch("zero = theorem('random: X\\ngoal: E[X] = E[X]', exercise=False)")
    wrong = answer("%%proof zero\nE[X] = E[X]", master=cells[2].master_source)
    assert scores(run(*cells[:2], easier, wrong, cells[3])) == [0]


def test_a_hidden_call_sees_each_name_as_it_was_at_its_place():
    cells = [
        answer("rate = 1\ndef f(x): return rate * x"),
        graded(hidden="assert f(3) == 3"),
        answer("rate = 2"),
        graded(hidden="assert f(3) == 6"),
    ]
    assert_passes(*cells)
    cells[0] = answer("rate = 0\ndef f(x): return rate * x", master=cells[0].master_source)
    assert scores(run(*cells[:2], scratch("rate = 1"))) == [0]


@pytest.mark.parametrize("change", ["rates[0] = 5", "open('rate', 'w').write('5')"])
def test_what_a_later_cell_changes_in_place_costs_a_hidden_test_nothing(change):
    own = "rates = [1]\nopen('rate', 'w').write('1')\n"
    own += "def f(x): return rates[0] * int(open('rate').read()) * x"
    cells = [answer(own, master="def f(x): return x"), graded(hidden="assert f(3) == 3")]
    assert_passes(*cells, scratch(change))


def test_hidden_tests_build_on_each_other():
    cells = [
        answer("def f(x): return 2 * x"),
        graded("result = 2", "result = f(4)\ndef twice(x): return f(f(x))"),
        graded(hidden="assert result % 2 == 0"),
        graded(hidden="assert twice(1) == 4"),
    ]
    assert_passes(*cells)
    wrong = answer("def f(x): return 2 * x + 1", master=cells[0].master_source)
    assert scores(run(wrong, *cells[1:])) == [1, 0, 0]


def test_a_hidden_call_finds_a_helper_further_down():
    own = answer("def f(): return helper()", master="def f(): return 2")
    assert_passes(own, graded(hidden="assert f() == 2"), scratch("def helper(): return 2"))
