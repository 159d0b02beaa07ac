import pytest

TEST = 'check.simulation("f", {"n": 25}, mean=1, sd=0.2, points=4%s)'


def simulator(body):
    return f"def f(n, reps, seed):\n    rng = np.random.default_rng(seed)\n    return {body}"


@pytest.mark.parametrize("draw", ["normal(1, 1, (reps, n))", "exponential(1, (reps, n))"])
def test_a_right_simulation_passes_whatever_the_seed(notebook, draw):
    answer = simulator(f"rng.{draw}.mean(axis=1)")
    assert {notebook(answer, TEST % f", reps=100, seed={s}").earned for s in range(100)} == {4}


@pytest.mark.parametrize(
    ("body", "earned", "mistake"),
    [
        ("rng.normal(1.1, n**-0.5, reps)", 0, ""),
        ("rng.normal(1, 7 / n, reps)", 2, ""),
        ("rng.normal(1, 3.5 / n, reps)", 2, ""),
        ("rng.normal(1, 0.1, reps)", 2, "argument not used"),
        ("np.full(reps, rng.normal())", 0, "one sample reused"),
        ("[u / u for u in rng.normal(size=reps)]", 0, "no randomness"),
        ("np.random.normal(1, 0.2, reps)", 0, "seed not used"),
        ("np.random.default_rng(1).normal(1, 0.2, reps)", 0, "seed not used"),
        ("rng.normal(1, 0.2, n)", 0, "wrong shape"),
        ("rng.normal(1, 0.2, reps) / 0", 0, "not finite"),
        ("draws", 0, "raises NameError"),
    ],
)
def test_wrong_simulations(notebook, body, earned, mistake):
    outcome = notebook(simulator(body), TEST % "")
    assert (outcome.earned, outcome.mistake) == (earned, mistake)


def test_passing_a_hidden_check_does_not_undo_failing_the_visible_one(notebook):
    hidden = '\ncheck.simulation("f", {"n": 100}, mean=1, sd=0.1, points=4, seed=7)'
    assert notebook(simulator("rng.normal(1, 0.1, reps)"), TEST % "" + hidden).earned == 2
    assert notebook(simulator("rng.normal(1, n**-0.5, reps)"), TEST % "" + hidden).earned == 4


def test_a_rejection_rate(notebook):
    test = """check.simulation("f", {"n": 0}, mean=0.05, sd=0.218, points=4,
        statistic=lambda t: abs(t) > 1.96, seed=%d)"""
    assert {notebook(simulator("rng.normal(0, 1, reps)"), test % s).earned for s in range(100)} == {
        4
    }
    assert notebook(simulator("rng.normal(0, 2, reps)"), test % 0).earned == 0


def test_with_no_theory_only_the_form_is_checked(notebook):
    test = 'check.simulation("f", {"n": 5}, points=4)'
    assert notebook(simulator("rng.normal(99, 1, reps)"), test).status == "recorded"
    assert notebook("", test).status == "not attempted"


def test_one_unlucky_batch_fails_nobody(notebook):
    answer = simulator("rng.normal(1, 0.2, reps) + 0.1 * (reps == 400)")
    assert notebook(answer, TEST % "").earned == 4


def test_rounding_is_allowed_for_whatever_the_statistic(notebook):
    test = """check.simulation("f", {"n": 0}, mean=-7.54, points=4,
        statistic=lambda v: np.log(abs(v - 20) + 1e-12))"""
    assert notebook(simulator("rng.normal(20, 0.001, reps)"), test).earned == 4
    assert notebook(simulator("rng.normal(20, 0.001, reps).round(3)"), test).earned == 4
    assert notebook(simulator("rng.normal(20, 0.1, reps).round(3)"), test).earned == 0
