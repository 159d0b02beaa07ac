"""The notation of causal inference: single claims, then the results of chapters 8 to 10."""

import re
from functools import cache
from pathlib import Path

import pytest

from olslib.proofs import TheoremError, theorem
from olslib.proofs.kernel.errors import IllFormed
from olslib.proofs.setting import Setting
from olslib.proofs.syntax.declarations import read_declarations
from olslib.proofs.syntax.latex import statement_latex
from olslib.proofs.syntax.reader import read_statements

OUTCOMES = """
    random: Y, Y0, Y1, X
    binary: D
    assume observed: Y = D*Y1 + (1 - D)*Y0
    assume both: P(D=1) > 0, P(D=0) > 0
"""
PANEL = """
    index: i in 1..n
    index: t, s in 1..T
    data: Y_it, X_it, u_it, a_i
    constants: beta
    assume model: Y_it = a_i + beta*X_it + u_it
"""
# For each set of hypotheses, claims that are true (T), false (F) or have no meaning (I).
CLAIMS = {
    OUTCOMES: """
        T E[Y|D=1] = E[Y1|D=1]
        T E[Y|D=0] = E[Y(0)|D=0]
        T E[Y|D=1] - E[Y|D=0] = E[Y1 - Y0|D=1] + E[Y0|D=1] - E[Y0|D=0]
        T E[Y] = P(D=1)*E[Y|D=1] + P(D=0)*E[Y|D=0]
        T E[Y|D] = D*E[Y|D=1] + (1 - D)*E[Y|D=0]
        T var(D) = P(D=1)*P(D=0)
        T cov(D, Y)/var(D) = E[Y|D=1] - E[Y|D=0]
        T var(Y|D=1) = var(Y1|D=1)
        T E[D*X|D=0] = 0
        T P(D=1) < 1
        T D^3 = D
        T 0 <= D
        F E[Y|D=1] = E[Y1]
        F E[Y|D=1] - E[Y|D=0] = E[Y1 - Y0]
        F E[Y0|D=1] = E[Y0|D=0]
        F E[Y|D=1] = E[D*Y]
        F P(D=1) = 1/2
        F independent(D, Y0)
        I E[Y|X=1] = 0
        I E[Y|D=2] = 0
        I E[Y|D=1, X] = 0
        I E[Y|D=1, D=0] = 0
    """,
    OUTCOMES + "assume assignment: independent(D, Y0)": """
        T E[Y0|D=1] = E[Y0|D=0]
        T E[Y0|D] = E[Y0]
        T E[D*Y0^2] = E[D]*E[Y0^2]
        T cov(D, Y0) = 0
        T E[Y|D=1] - E[Y|D=0] = E[Y1 - Y0|D=1]
        T independent(Y0, D)
        F E[Y1|D=1] = E[Y1]
        F E[Y0*X|D=1] = E[Y0*X]
        F E[Y0|D, X] = E[Y0|X]
        F E[Y|D=1] - E[Y|D=0] = E[Y1 - Y0]
    """,
    OUTCOMES + "assume cia: independent(D, (Y0, Y1) | X)\nassume overlap: 0 < P(D=1|X) < 1": """
        T E[Y|D=1, X] - E[Y|D=0, X] = E[Y1 - Y0|X]
        T E[D*Y/P(D=1|X)] = E[Y1]
        T E[Y0|D, X] = E[Y0|X]
        F E[Y|D=1] = E[Y1]
    """,
    "random: Y, u\nbinary: D, Z\nconstants: a, b\nassume model: Y = a + b*D + u\n"
    "assume valid: E[u|Z] = 0\nassume first: E[D|Z=1] - E[D|Z=0] != 0": """
        T E[u|Z=1] = 0
        T (E[Y|Z=1] - E[Y|Z=0])/(E[D|Z=1] - E[D|Z=0]) = b
        T P(D=1|Z=1) = E[D|Z=1]
        T P(D=1, Z=1) <= P(Z=1)
        T cov(Z, Y)/cov(Z, D) = (E[Y|Z=1] - E[Y|Z=0])/(E[D|Z=1] - E[D|Z=0])
        F E[Y|Z=1] - E[Y|Z=0] = b
        F P(D=1, Z=1) = P(D=1)*P(Z=1)
    """,
    "random: Y, u\nbinary: G, T\nconstants: a, b, c, d\n"
    "assume model: Y = a + b*G + c*T + d*G*T + u\nassume CMI: E[u|G, T] = 0\n"
    "assume cells: P(G=1, T=1) > 0, P(G=1, T=0) > 0, P(G=0, T=1) > 0, P(G=0, T=0) > 0": """
        T E[Y|G=1, T=0] = a + b
        T E[Y|G=1, T=1] - E[Y|G=1, T=0] - (E[Y|G=0, T=1] - E[Y|G=0, T=0]) = d
        T E[u|G=1] = 0
        F E[Y|G=1, T=1] - E[Y|G=1, T=0] = d
    """,
    "random: Y, Y0, Y1\nbinary: Z, D, D0, D1\nassume taken: D = Z*D1 + (1 - Z)*D0\n"
    "assume observed: Y = D*Y1 + (1 - D)*Y0\nassume random: independent(Z, (Y0, Y1, D0, D1))\n"
    "assume monotone: D1 >= D0\nassume some: P(Z=1) > 0, P(Z=0) > 0, P(D1 > D0) > 0": """
        T E[D|Z=1] - E[D|Z=0] = P(D1=1, D0=0)
        T E[Y|Z=1] - E[Y|Z=0] = E[(D1 - D0)*(Y1 - Y0)]
        T (E[Y|Z=1] - E[Y|Z=0])/(E[D|Z=1] - E[D|Z=0]) = E[Y1 - Y0|D1 > D0]
        F E[Y1 - Y0|D1 > D0] = E[Y1 - Y0]
    """,
    "index: i in 1..n\ndata: Y_i\nbinary: D_i\nassume both: 0 < Dbar < 1": """
        T sum((D_i - Dbar)^2) = n*Dbar*(1 - Dbar)
        T sum((D_i - Dbar)*Y_i)/sum((D_i - Dbar)^2) = mean(Y|D=1) - mean(Y|D=0)
        F mean(Y_i|D_i=1) = mean(D_i*Y_i)
    """,
    "index: i in 1..n\ndata: Y_i, D_i\nassume dummy: D_i^2 = D_i\nassume both: 0 < Dbar < 1": """
        T sum(D_i*(1 - D_i)*Y_i) = 0
        F sum(D_i*Y_i) = sum(Y_i)
    """,
    PANEL: """
        T Ybar_i = a_i + beta*Xbar_i + ubar_i
        T Y_it - sum_t(Y_it)/T = beta*(X_{i,t} - mean_t(X_it)) + u_it - ubar_i
        T Y_i2 - Y_{i,1} = beta*(X_i2 - X_i1) + u_i2 - u_i1
        T Y_it - Y_is = beta*(X_it - X_is) + u_it - u_is
        T sum_t(X_it - Xbar_i) = 0
        T sum_i(sum_t((X_it - Xbar_i)*a_i)) = 0
        T Σ_i Σ_t X_it = Σ_t Σ_i X_it
        T sum_i(sum_t(a_i*X_it)) = sum_t(sum_i(a_i*X_it))
        T mean_t(Xbar_t) = Xbar
        T sum_it((X_it - Xbar_i)^2) >= 0
        T sum_it((X_it - Xbar_i)*Y_it) = sum_it((X_it - Xbar_i)*(beta*(X_it - Xbar_i) + u_it))
        F Y_it = a_i + beta*sum_t(X_it)/T + u_it
        F sum_t(X_it) = T*X_it
        F sum_t(X_it) = X_i1 + X_i2
        F sum_i(X_it - Xbar_i) = 0
        F Y_i2 = Y_i1
        I Y_i3 = Y_i3
        I Y_i = 0
        I Y_ti = 0
        I sum(Y_it) = 0
    """,
    PANEL + "assume two: T = 2": """
        T Xbar_i = (X_i1 + X_i2)/2
        T sum_it((X_it - Xbar_i)*(Y_it - Ybar_i)) = sum_i((X_i2 - X_i1)*(Y_i2 - Y_i1))/2
        T (X_it - Xbar_i)^2 = (X_i2 - X_i1)^2/4
        F X_it - Xbar_i = (X_i2 - X_i1)/2
    """,
    PANEL.replace("1..T", "1..3"): """
        T 3*Xbar_i = X_i1 + X_i2 + X_i3
        F 2*Xbar_i = X_i1 + X_i2
        I X_i4 = X_i4
    """,
    "random: Y, X, u\nconstants: a, b, c\n"
    "assume model: log(Y) = a + b*log(X) + u\nassume units: c > 0": """
        T log(c*Y) = log(c) + a + b*log(X) + u
        T log(Y) = a - b*log(c) + b*ln(c*X) + u
        T log(Y/100) = log(Y) - 2*log(10)
        T Y = exp(a + u)*exp(b*log X)
        T exp(log(c)) = c
        T log(sqrt(X)) = log(X^4)/8
        T cov(log(c*X), u) = cov(log(X), u)
        T E[Y|X] = exp(a + b*log(X))*E[exp(u)|X]
        T log(c) <= c - 1
        T e^(a)/e^(b) > 0
        T diff(exp(a*c), a) = c*exp(a*c)
        F log(c*Y) = c*log(Y)
        F log(X + Y) = log(X) + log(Y)
        F exp(a + b) = exp(a) + exp(b)
        F E[log(X)] = log(E[X])
        F log(c) >= 0
        I log(a*b) = log(a) + log(b)
        I log(0) = 0
    """,
    "random: betahat, A, B, C\nconstants: beta, q, r\nassume error: betahat = beta + A/B\n"
    "assume LLN: plim(A) = 0, plim(B) = q, plim(C) = r\nassume positive: q > 0, C != 0": """
        T plim(betahat) = plim(beta + A/B)
        T plim(A/B) = plim(A)/plim(B)
        T plim betahat = beta
        T plim(B^2*C + 2) = q^2*r + 2
        T plim(beta) = beta
        T plim(exp(A)) = 1
        F plim(betahat) = betahat
        F E[betahat] = beta
        F plim(betahat) = beta + 1/q
        F plim(B*C) = plim(B) + plim(C)
        I plim(B/C) = q/r
    """,
    "index: i in 1..n\nrandom: X_i, Z_i, Y_i, u_i, bhat\nconstants: a, b, p, q\n"
    "assume model: Y_i = a + b*X_i + u_i\nassume IV: bhat = cov(Z, Y)/cov(Z, X)\n"
    "assume LLN: plim(cov(Z, u)) = p, plim(cov(Z, X)) = q\nassume relevant: q != 0": """
        T plim(bhat) = b + p/q
        T plim(sum((Z_i - Zbar)*u_i)/sum((Z_i - Zbar)*X_i)) = p/q
        F plim(bhat) = b
        I plim(sum(Z_i*u_i)) = 0
    """,
    "random: X (n x k), y, u (n x 1), bhat (k x 1)\nconstants: beta (k x 1), Q (k x k)\n"
    "assume model: y = X*beta + u\nassume OLS: bhat = inv(X'X)*X'y\n"
    "assume LLN: plim(X'X/n) = Q, plim(X'u/n) = 0\nassume rank: invertible(Q)": """
        T plim(bhat) = beta + inv(plim(X'X/n))*plim(X'u/n)
        T plim(inv(X'X)*X'u) = 0
        T plim(bhat) = beta
        I plim(X'X) = n*Q
    """,
}
STATUS = {"T": "verified", "F": "false", "I": "ill-formed"}


@cache
def setting_of(text):
    declared = read_declarations(text)
    return Setting(declared.scope, [s for named in declared.hypotheses for s in named.statements])


@pytest.mark.parametrize(
    ("hypotheses", "label", "text"),
    [
        pytest.param(hypotheses, *line.strip().split(" ", 1), id=line.strip())
        for hypotheses, lines in CLAIMS.items()
        for line in lines.strip().splitlines()
    ],
)
def test_a_claim_gets_its_verdict(hypotheses, label, text):
    setting = setting_of(hypotheses)
    try:
        (claim,) = read_statements(text, setting.scope)
        verdict = setting.decide(claim, setting.require_defined(claim))
    except IllFormed as error:
        assert label == "I", error
        return
    assert verdict.status == STATUS[label]
    assert statement_latex(claim)
    assert label == "T" or "<" in verdict.counterexample.html()


@pytest.mark.parametrize("hypotheses", CLAIMS, ids=lambda text: text.split("assume")[-1][:30])
def test_each_set_of_hypotheses_has_an_example(hypotheses):
    assert setting_of(hypotheses).has_example()


@pytest.mark.parametrize(
    ("hypotheses", "text", "shown"),
    [
        (OUTCOMES, "E[Y|D=1, X] = P(D=0)", r"[Y \mid D = 1, X] = \operatorname{P}(D = 0)"),
        (OUTCOMES, "independent(D, Y0, Y1 | X)", r"D \perp\!\!\!\perp (Y_{0}, Y_{1}) \mid X"),
        (PANEL, "Y_i2 - Ybar_i = Ybar", r"Y_{i2} - \overline{Y}_{i} = \overline{Y}"),
    ],
)
def test_it_is_typeset_as_it_was_written(hypotheses, text, shown):
    assert shown in statement_latex(*read_statements(text, setting_of(hypotheses).scope))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (PANEL + "assume zero: sum_t(u_it) = 0\ngoal: Y_it = a_i + beta*sum_t(X_it)/T", "is false"),
        ("index: i in 1..n\ndata: Y_it", "Declare the index of Y_it"),
        ("index: i in 1..n\ndata: Y_t\nindex: t in 1..T", "Declare this index before Y_t"),
        ("random: Y, G\ngoal: E[Y|G=1] = 0", "binary: G"),
        ("random: D\nassume some: E[D] > 0\nbinary: D", "before it is used"),
        ("random: A, B\nassume LLN: plim(A) = 1\ngoal: plim(A*B) = 0", "limits that are given"),
        ("random: X\ngoal: log(X^2) = 0", "not known to be positive"),
    ],
)
def test_a_theorem_that_cannot_be_set_is_refused(text, cause):
    with pytest.raises(TheoremError, match=re.escape(cause)):
        theorem(text)


RESULTS = Path(__file__).with_name("causal_proofs.txt").read_text("utf-8").split("\n\n")[1:]


@pytest.mark.parametrize("text", RESULTS, ids=lambda text: text.splitlines()[0][7:])
def test_a_result_can_be_set_and_proved(text):
    stated, proof = text.split("---\n")
    report = theorem(stated).check(proof)
    assert {line.status for line in report.lines} <= {"verified", "stated"}, report
    assert report.complete, report
    assert "<table" in theorem(stated)._repr_html_()


def test_an_abbreviation_may_take_a_new_name_for_its_argument():
    setting = setting_of(OUTCOMES + "let treated(V) = E[V|D=1]")
    (claim,) = read_statements("treated(Y + X) = E[Y1 + X|D=1]", setting.scope)
    assert setting.decide(claim, setting.require_defined(claim)).status == "verified"
    assert not setting.scope.lookup("V")


def test_the_new_names_may_still_be_declared_as_something_else():
    setting = setting_of("random: exp, P\nfunctions: log\nbinary: D")
    (claim,) = read_statements(
        "P(exp + 1) + log(-1) + P(D=1) = P*exp + P + log(-1) + E[D]", setting.scope
    )
    assert setting.decide(claim, setting.require_defined(claim)).status == "verified"
