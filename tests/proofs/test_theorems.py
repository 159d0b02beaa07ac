import re
from pathlib import Path

import pytest

from olslib.proofs import TheoremError, theorem
from tests.proofs.homework_theorems import THEOREMS

SYMBOLS = "random: X, u\nconstants: a\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("assume A: E[u] = 0", "no goal"),
        ("assume A: E[u] = 0\nassume B: E[u|X] = 1\ngoal: a = 0", "No example satisfies"),
        ("assume A: E[u*X] = 0\ngoal: cov(u, X) = 0", "is false"),
        ("goal: E[a*X] = a*E[X]", "free algebra"),
        ("goal: var(X)/var(X) = 1", "divides"),
        ("result R: E[u] = 0\ngoal: E[2*u] = 0", "Could not confirm that 'R'"),
        ("goal: E[v] = 0", "Line 3 of the theorem"),
        ("random: u", "already in use"),
        ("data: Z_i", "Declare the index"),
        ("suppose A: a = 0", "A line starts with"),
        ("cite: tower", "Only linearity"),
    ],
)
def test_a_theorem_that_cannot_be_set_is_refused(text, cause):
    with pytest.raises(TheoremError, match=cause):
        theorem(SYMBOLS + text)


def test_linearity_can_be_made_a_cited_rule():
    stated = theorem(SYMBOLS + "assume A: E[X] = a\ngoal: E[X - a] = 0\ncite: linearity\ncap: 1")
    assert not stated.check("E[X - a] = 0 by A and linearity").complete
    assert stated.check("E[X - a] = E[X] - a\n= 0 by A").complete


def test_a_fact_is_shown_as_assumed_and_never_as_verified():
    stated = theorem(
        SYMBOLS + "functions: plim\nfact LLN: plim(X) = E[X]\nassume A: E[X] = a\n"
        "goal: plim(X) = a\ncap: 1"
    )
    report = stated.check("plim(X) = E[X] by LLN\n= a by A")
    assert [line.status for line in report.lines] == ["assumed", "verified"]
    assert report.summary == "Goal reached, given the assumed facts."
    assert "Assumed, not checked" in stated._repr_html_()


def test_an_earlier_theorem_may_be_cited_only_where_its_hypotheses_hold():
    earlier = {"OR": theorem(THEOREMS["cmi_implies_or"])}
    text = "random: X, eps\ngoal: cov(eps, X) = 0\ncap: 1\n"
    stated = theorem(text + "assume CMI: E[eps|X] = 0", uses=earlier)
    proof = "cov(eps, X) = E[eps*X] - E[eps]*E[X] by covariance rules\n= 0 by OR"
    assert stated.check(proof).complete
    assert not stated.check(proof, without=["CMI"]).complete
    with pytest.raises(TheoremError, match="Could not confirm"):
        theorem(text, uses=earlier)


def test_many_regressors_have_first_order_conditions():
    stated = theorem(
        """
        index: l in 1..k
        random: Y, X_l, u
        constants: beta0, beta_l
        assume model: Y = beta0 + sum(beta_l*X_l) + u
        assume foc: diff(E[(Y - beta0 - sum(beta_l*X_l))^2], beta_l) = 0
        goal: E[u*X_l] = 0
        """,
        exercise=False,
    )
    proof = "E[u X_l] = E[(Y - beta0 - sum(beta_l X_l)) X_l] by model\n= 0 by foc, derivative"
    assert stated.check(proof).complete


def test_a_hypothesis_is_not_used_inside_a_derivative():
    stated = theorem("constants: a\nassume A: a = 1\ngoal: diff(a^2, a) = 2\ncap: 1")
    assert stated.check("diff(a^2, a) = diff(1, a) by A").lines[0].status == "false"


@pytest.mark.parametrize("name", THEOREMS)
def test_the_example_satisfies_the_goal(name):
    stated = theorem(THEOREMS[name])
    for goal in stated.goals[0].statements:
        example = stated.example().showing(goal)
        assert example.left
        assert example.left == example.right or goal.relation != "="


def test_the_manuals_theorem_and_proof_work_together():
    docs = Path(__file__).parents[2] / "docs"
    text = re.search(r'theorem\("""(.*?)"""', (docs / "theorems.md").read_text("utf-8"), re.S)[1]
    proof = re.search(r"```\n(%%proof.*?)```", (docs / "proofs.md").read_text("utf-8"), re.S)[1]
    assert theorem(text).check(proof).complete
