from fractions import Fraction

import numpy as np
import pytest

from olslib.proofs import check_step
from tests.proofs.labelled_steps import labelled_steps


@pytest.mark.parametrize("step", labelled_steps(), ids=lambda s: f"{s.lhs} {s.relation} {s.rhs}")
def test_labelled_step(step):
    verdict = check_step(step.lhs, step.relation, step.rhs, context=step.context, given=step.given)
    assert verdict.status == step.status


@pytest.mark.parametrize(
    ("context", "typed", "meant"),
    [
        ("population", "2X + b1 X + b1X", "2*X + 2*b1*X"),
        ("population", "E(X**2) − Var(X)", "E[X]^2"),
        ("population", "E{X²}·β₁ + β_0 + ε + φ1", "beta1*E[X^2] + beta0 + eps + phi1"),
        ("population", r"\beta_{1} \epsilon", "beta1*eps"),
        ("population", "b1(X - 1) + m(X)", "b1*X - b1 + m(X)"),
        ("population", "E[Y - m(X)]^2", "(E[Y] - E[m(X)])^2"),
        ("population", "-X^2 + 0.5X + 1/2 X", "X - X*X"),
        ("population", "var(X)^(1/2)", "sd(X)"),
        ("sample", "Σ(X_i - X̄)²", "(n - 1)*var(X)"),
        ("sample", "sum_{i=1}^n X_i Y[i] + 1", "sum(X*Y) + 1"),
        ("sample", "Σ X_i * Σ Y_i / n", "n*Xbar*Ybar"),
        ("sample", "sum(X_i)^2", "n^2*mean(X)^2"),
        ("sample", "ûᵢ + bhat_1", "uhat_i + b1hat"),
        ("matrix", "X’Xb + X^T y + Xᵀu + X.T y", "X'*(X*b + 2*y + u)"),
        ("matrix", "σ² I + sigma^2 I_n", "2*sigma2*I"),
        ("matrix", "A u'u", "(u'u)*A"),
        ("matrix", "X'0 + b", "b"),
        ("population", "var(X)^6.5", "var(X)^6*sd(X)"),
    ],
)
def test_what_students_type_is_read_as_they_mean_it(context, typed, meant):
    assert check_step(typed, "=", meant, context=context).status == "verified"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("E[X", "never closed"),
        ("E[X)", "closes no matching"),
        ("X +", "ends too soon"),
        ("X $ Y", "Cannot read '$'"),
        ("bta1*X", "Did you mean beta1?"),
        ("X^2^3", "needs brackets"),
        ("X^a", "must be a number"),
        ("X^13", "up to 12"),
        ("((9^12)^12)^12", "powers above 100"),
        ("(" * 31 + "X" + ")" * 31, "nest 30"),
        ("X+" * 1000 + "X", "2000 characters"),
        ("-" * 1500 + "X", "too long"),
        ("X*" * 900 + "X", "too long"),
        ("__import__('os')", "Cannot read"),
    ],
)
def test_bad_text_is_refused_with_its_cause(text, message):
    verdict = check_step(text, "=", "X")
    assert verdict.status == "ill-formed"
    assert message in verdict.message


def test_a_true_step_too_large_to_expand_is_not_called_false():
    big = "(X + Y + Z + u + eps + a + b + b0 + b1 + 1)"
    assert check_step(f"({big}^6)^8", "=", f"({big}^8)^6").status == "unverified"


def test_a_counterexample_can_be_worked_out_independently():
    given = ["E[u] = 0", "E[u*X] = 0"]
    example = check_step("E[u*X^2]", "=", "0", given=given).counterexample
    chances = np.array(example.model.chances)
    x, u = (example.model.values[name].ravel() for name in ("X", "u"))
    assert chances.sum() == 1
    assert (chances > 0).all()
    assert chances @ u == chances @ (u * x) == 0
    assert example.sides[0].item() == Fraction(chances @ (u * x * x)) != 0
    assert "probability" in example.html()


def test_a_matrix_to_the_power_of_zero_is_the_identity():
    assert check_step("A^0", ">=", "B", context="matrix").status == "false"
    assert check_step("A^0", ">", "0", context="matrix").status == "verified"


def test_an_unknown_context_is_named():
    with pytest.raises(ValueError, match="population, sample, matrix"):
        check_step("X", "=", "X", context="panel")
