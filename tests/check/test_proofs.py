import pytest

THEOREM = '''
from olslib.proofs import theorem
t = theorem("""
    random: X, e
    assume CMI: E[e|X] = 0
    goal: E[e*X] = 0
    cap: 1
""")
'''
FIRST = "E[e*X] = E[X*E[e|X]] by LIE"


@pytest.fixture
def marked(notebook):
    return lambda text: notebook(f"{THEOREM}t_proof = {text!r}", 'check.proof("t", points=6)')


def test_a_complete_proof_earns_everything(marked):
    outcome = marked(f"{FIRST}\n= 0 by CMI")
    assert (outcome.status, outcome.earned) == ("right", 6)


def test_progress_earns_part_and_a_leap_nothing(marked):
    begun, leap = marked(FIRST), marked("E[e*X] = 0")
    assert (begun.status, begun.mistake) == ("partial", "goal not reached")
    assert 0 < begun.earned < 6
    assert (leap.status, leap.earned, leap.mistake) == ("wrong", 0, "step not justified")


def test_the_first_failing_step_is_reported(marked):
    outcome = marked(f"{FIRST}\n  = E[X] by CMI\n  = )")
    assert (outcome.mistake, outcome.step) == ("false step", "= E[X] by CMI")


@pytest.mark.parametrize("text", ["", "# YOUR CODE HERE\nraise NotImplementedError()", None, 6.0])
def test_anything_but_a_written_proof_is_not_attempted(marked, text):
    assert (marked(text).status, marked(text).earned) == ("not attempted", 0)
