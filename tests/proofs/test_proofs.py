import os
import subprocess
import sys

import pytest
from latex2mathml.converter import convert

from olslib.proofs import theorem
from tests.proofs.homework_proofs import PROOFS
from tests.proofs.homework_theorems import THEOREMS

each_theorem = pytest.mark.parametrize("name", THEOREMS)


def check(name, proof, **options):
    return theorem(THEOREMS[name]).check(proof, **options)


def statuses(report):
    return [line.status for line in report.lines]


@each_theorem
def test_each_homework_theorem_has_a_proof(name):
    report = check(name, PROOFS[name])
    assert report.complete
    assert report.progress == 1
    assert report.first_failure is None
    assert all("\\" not in convert(line.highlighted()) for line in report.lines)  # valid LaTeX


@each_theorem
def test_a_leap_earns_nothing_whatever_it_cites(name):
    stated = theorem(THEOREMS[name])
    for goal in stated.declarations.goal_texts:
        report = stated.check(f"{goal} by {', '.join(stated.citable)}")
        assert statuses(report) == ["unjustified"]
        assert report.progress == 0


@each_theorem
def test_copying_out_the_hypotheses_earns_nothing(name):
    texts = [line.split(":")[1] for line in THEOREMS[name].splitlines() if "assume" in line]
    copies = [part for text in texts for part in text.replace("0, ", "0\n").splitlines()]
    assert check(name, "\n".join(copy.strip() for copy in copies)).progress == 0


@pytest.mark.parametrize(
    "padding",
    [
        "TSS\n= TSS + 0\n= 2*TSS - TSS",
        "TSS = TSS + sum(uhat_i) by foc\n= TSS by foc",
        "TSS = sum((uhat_i + Yhat_i - Ybar)^2) by residual\n= TSS + 1",
    ],
)
def test_more_lines_earn_no_more(padding):
    first_line = check("sums_of_squares", padding.splitlines()[0])
    assert check("sums_of_squares", padding).progress == first_line.progress < 0.3


def test_progress_grows_along_a_proof_from_either_end():
    lines = PROOFS["expected_ssr"].strip().splitlines()
    earned = [check("expected_ssr", "\n".join(lines[:stop])).progress for stop in range(1, 7)]
    assert earned == sorted(earned)
    assert 0 < earned[0] < earned[-2] < earned[-1] == 1
    assert 0 < check("expected_ssr", "(n - k)*sigma2 = sigma2*tr(M) by trace").progress < 1


MSE, BEST, GAP = "E[(Y - m(X))^2]", "E[(Y - E[Y|X])^2]", "E[(E[Y|X] - m(X))^2]"
CROSS = "E[(Y - E[Y|X])(E[Y|X] - m(X))]"


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("best_predictor", f"{MSE} = E[(Y - E[Y|X] + E[Y|X] - m(X))^2]"),
        ("best_predictor", f"{MSE} = {BEST} + 2{CROSS} + {GAP}"),
        ("best_predictor", f"{MSE} = E[Y^2] - 2E[Y m(X)] + E[m(X)^2]"),
        ("best_predictor", f"{MSE} = E[E[(Y - m(X))^2|X]] by LIE"),
        ("best_predictor", f"{CROSS} = 0 by LIE"),
        ("best_predictor", "E[Y - E[Y|X]|X] = 0 by known"),
        ("best_line", "E[E[Y|X] - beta0 - beta1 X] = E[u] by LIE, model"),
        ("sums_of_squares", "TSS - ESS - SSR = 2 sum(uhat_i (Yhat_i - Ybar)) by residual"),
        ("sums_of_squares", "sum(uhat_i Yhat_i) = 0 by fitted, foc"),
    ],
)
def test_a_useful_first_step_on_any_route_earns_something(name, step):
    assert 0 < check(name, step).progress < 0.5


@pytest.mark.parametrize(
    ("name", "padding"),
    [
        ("best_predictor", f"{MSE} = E[(m(X) - Y)^2] = {MSE} + {BEST} - {BEST}"),
        ("best_predictor", f"{MSE} = E[Y^2] - 2E[Y m(X)] + E[m(X)^2] = {MSE}"),
        ("best_predictor", "X^2 >= 0 by squares\nE[E[Y|X]] = E[Y] by LIE"),
        ("sums_of_squares", "TSS = ESS + SSR + (TSS - ESS - SSR)"),
        ("sums_of_squares", "mean(uhat) = 0 by foc\nY_j = Yhat_j + uhat_j by residual"),
        ("cmi_implies_or", "E[eps] E[eps|X] = 0 by CMI"),
    ],
)
def test_true_lines_that_lead_nowhere_earn_nothing(name, padding):
    report = check(name, padding)
    assert (report.first_failure, report.progress) == (None, 0)


def test_a_proof_that_lacks_only_its_square_earns_most():
    proof = f"{MSE} = {BEST} + 2{CROSS} + {GAP}\n= {BEST} + {GAP} by LIE"
    assert 0.7 < check("best_predictor", proof).progress < 1


@pytest.mark.parametrize("slip", ["= E[tr(M u u')|X] + 1", "= E[tr(M u u'|X]"])
def test_the_lines_on_both_sides_of_a_slip_count(slip):
    lines = PROOFS["expected_ssr"].strip().splitlines()
    before = check("expected_ssr", "\n".join(lines[:2])).progress
    assert (
        0 < before < check("expected_ssr", "\n".join([*lines[:2], slip, *lines[3:]])).progress < 1
    )


def test_a_false_claim_costs_marks_even_where_it_is_not_needed():
    report = check("trace_of_m", "tr(M) = k\n" + PROOFS["trace_of_m"])
    assert (report.parts[0].proved, report.progress) == (True, 0.55)


def test_an_inequality_that_overshoots_earns_nothing():
    assert check("best_predictor", "E[(Y - m(X))^2] >= 0 by squares").progress == 0


def test_a_root_cannot_smuggle_in_the_goal():
    left, right = "E[(Y - m(X))^2]", "E[(Y - E[Y|X])^2]"
    proof = f"{left} = {right} + sqrt({left} - {right})^2\n>= {right} by squares"
    assert not check("best_predictor", proof).complete


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("E[eps] = E[E[eps|X]] by tower", "verified", ""),
        ("E[eps] = E[E[eps|X]]", "unjustified", "say why: it uses 'iterated"),
        ("E[eps] = E[E[eps|X]] by CMI", "unjustified", "iterated expectations"),
        ("E[eps] = 0 by CMI, LIE", "unjustified", "too big a step"),
        ("E[eps^2] = 0 by CMI", "false", "fails in an example"),
        ("E[eps*X]/var(X) = 0", "ill-formed", "divides"),
        ("E[eps] = E[epz]", "ill-formed", "epz is not a name"),
        ("E[abs(X)]^3 <= E[abs(X)^3]", "unverified", "Could not verify"),
    ],
)
def test_the_verdicts(line, status, message):
    (found,) = check("cmi_implies_or", line).lines
    assert found.status == status
    assert message in found.message
    assert (found.counterexample is not None) == (status == "false")


@pytest.mark.parametrize(
    "proof",
    [
        "E[eps] = E[eps] + 1\n= 0 by CMI",
        "bad: E[eps] = 0\nE[eps] = 0 by bad",
        "E[eps] = 0\nE[eps] = 0 by line 1",
        "E[eps] = 0\nE[eps] = 0 by above",
        "2*E[eps] = 0\n=> E[eps] = 0",
        "1 = 0\n=> E[eps] = 0",
        "E[eps] = 0 by mean",
        "E[eps] >= E[E[eps|X]] by LIE\n= 0 by CMI",
        "own: E[eps] = 0 by own",
        "CMI: E[eps] = 0\nE[eps] = 0 by CMI",
        "E[eps] = 0\nE[eps] = 0 since E[eps] = 0",
        "linearity: E[E[eps|X]] = 0\nE[eps] = 0 by linearity, LIE, definition",
        "tower: E[eps|X] = 0 by CMI\nE[eps] = 0 by the tower",
        "E[eps] = 0 by assumption",
    ],
)
def test_nothing_rests_on_an_unverified_line(proof):
    assert check("cmi_implies_or", proof).parts[0].progress < 1


@pytest.mark.parametrize(
    ("name", "proof"),
    [
        (
            "cmi_implies_or",
            """E[ε] = E[E[ε|X]] = E[0] = 0 by LIE and CMI
            X E[eps|X] = 0 by conditional mean independence
            ⇒ E[X eps|X] = 0  (by pulling out what is known)
            so E[X eps] = 0 using the law of total expectation
            QED""",
        ),
        (
            "cmi_implies_or",
            """\ufeff(a) E[eps] = E[E[eps∣X]]  (LIE)
              = 0 by assumption
            b) E[eps X] = E[X E[eps|X]]  [tower]
              = 0 as E[eps|X] = 0""",
        ),
        (
            "rescaling",
            r"""\begin{align*}
            LHS &= \frac{\operatorname{cov}(c \cdot X, Y)}{var\left(c X\right)} by new, units \\
              &= \frac{cov(X, Y)}{c\,var(X)} by covariance rules
              = \hat{\beta}/c by old
              = RHS""",
        ),
        (
            "sums_of_squares",
            """let LHS = Σ(Ŷ_i + û_i - Ȳ)²
            TSS = LHS by residual
              = ESS + SSR + 2Σû_iŶ_i - 2ȲΣû_i
              = RHS by fitted, foc""",
        ),
        (
            "cmi_implies_or",
            """E[eps|X] = 0 (given)
            E[E[eps|X]] = 0   taking expectations
            E[eps] = 0   LIE
            X E[eps|X] = 0 by CMI
            => 2X E[eps|X] = 0 multiplying both sides by 2
            E[X eps] = 0 by tower""",
        ),
        (
            "trace_of_m",
            """tr(M) = n - tr(X inv(X'X) X') by annihilator
              = n - tr(inv(X'X) X'X) (trace rules)
              = n - k because inv(X'X) X'X = I""",
        ),
        (
            "trace_of_m",
            """tr(M) = tr(I) - tr(X inv(X'X) X') by definition
            n - k = n - tr(I)
              = n - tr(X inv(X'X) X')
                  by the cyclic property of the trace""",
        ),
        (
            "best_predictor",
            """let e = Y - E[Y|X]
            (1) E[e|X] = 0 by LIE
            E[e (E[Y|X] - m(X))] = E[(E[Y|X] - m(X)) E[e|X]] by LIE   (2)
              = 0 by (1)
            E[(Y − m(X))²] - E[e²] = E[(E[Y|X] - m(X))²]
                + 2E[e (E[Y|X] - m(X))]
              = E[(E[Y|X] - m(X))²] by (2)
              ≥ 0 since squares are non-negative""",
        ),
        (
            "origin_variance",
            """let S = Σ X_i²
            var(betahat|X) = var(beta + Σ X_i u_i / S | X) by estimator, model
              = sum_i(sum_j(X_i X_j cov(u_i, u_j|X))) / S² by bilinearity
              = Σ X_i² σ_i² / S² by uncorrelated, heteroscedasticity""",
        ),
    ],
)
def test_other_routes_and_spellings_earn_full_marks(name, proof):
    report = check(name, proof)
    assert report.complete
    assert report.first_failure is None


@each_theorem
def test_a_hypothesis_can_be_cited_by_writing_it_out(name):
    for line in THEOREMS[name].splitlines():
        if "assume" in line:
            assert check(name, f"0 = 0 since {line.split(':')[1]}").first_failure is None


def test_a_word_for_a_rule_may_mean_a_hypothesis():
    text = "constants: M (n x n)\nassume symmetric: M' = M\ngoal: M'M = M*M"
    assert theorem(text, exercise=False).check("M'M = M*M by symmetry").complete


@pytest.mark.parametrize("text", ["", "# YOUR CODE HERE\nraise NotImplementedError()", "# hmm"])
def test_the_stub_is_not_attempted(text):
    report = check("trace_of_m", text)
    assert (report.attempted, report.complete, report.progress) == (False, False, 0)


def test_dropping_a_hypothesis_breaks_the_step_that_uses_it():
    report = check("expected_ssr", PROOFS["expected_ssr"], without=["H4"])
    assert (report.first_failure.number, report.first_failure.status) == (5, "false")
    report = check("linear_combination", PROOFS["linear_combination"], without=["rank"])
    assert (report.first_failure.number, report.first_failure.status) == (2, "ill-formed")


def test_a_line_shows_what_changed_and_how_it_was_read():
    report = check("cmi_implies_or", "# Why.\nX + E[eps]^2 = X + E[E[eps|X]]^2 by LIE")
    (line,) = report.lines
    assert (line.comment, line.rule) == ("Why.", "iterated expectations")
    assert r"X + (\mathrm{E}[\varepsilon])^{2} =" in line.latex
    assert r"\mathrm{E}[{\color{#c2410c}{\mathrm{E}[\varepsilon \mid X]}}]" in line.highlighted()


def test_a_students_text_stays_text():
    page = check("cmi_implies_or", "E[X] < E[X] + 1 by <b>\n# <script>$x$</script>")._repr_html_()
    assert "<script>" not in page
    assert "$x$" not in page
    assert "] &lt; " in page


def test_a_proof_has_a_longest_length():
    report = check("cmi_implies_or", "X\n" + "= X\n" * 5000)
    assert len(report.lines) == 201
    assert "200 steps" in report.lines[-1].message


def test_verdicts_do_not_depend_on_hash_seeds():
    code = (
        "from tests.proofs.test_proofs import check;"
        "r = check('expected_ssr', \"E[uhat'uhat|X] = n*sigma2\\n= E[u'u|X]\");"
        "print(ascii(r._repr_html_()))"
    )
    pages = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}
        )
        for s in "12"
    }
    assert len(pages) == 1


def test_true_steps_of_the_right_size_earn_half_without_their_reasons():
    bare = "E[eps] = E[E[eps|X]]\n= 0\nE[eps*X] = E[X*E[eps|X]]\n= 0"
    report = check("cmi_implies_or", bare)
    assert statuses(report) == ["unjustified"] * 4
    assert (report.progress, report.complete) == (0.5, False)
    assert 0.5 < check("cmi_implies_or", bare + " by CMI").progress < 1


def test_a_part_may_cite_an_earlier_one_that_was_not_proved():
    stated = theorem("""
        random: X, e
        assume CMI: E[e|X] = 0
        assume centred: E[e] = 0
        goal first: E[e*X] = 0
        goal second: cov(e, X) = 0
        cap: 1
    """)
    second = "cov(e, X) = E[e*X] - E[e]*E[X]\n= E[e*X] by centred\n= 0 by first"
    report = stated.check(second)
    assert (report.parts[1].progress, report.complete) == (1, False)
    circular = "E[e*X] = 0 by first\ncov(e, X) = 0 by second"
    assert stated.check(circular).progress == 0


@each_theorem
@pytest.mark.parametrize(
    "proof",
    [
        "{goal} => 1\n= 1\n{goal} by line 1",
        "line 2: {goal}\n1 = 1\n{goal} by line 2",
        "above: {goal} => 1\n= 1\n{goal} by above, line 1",
    ],
)
def test_a_failed_line_gives_nothing_however_it_is_cited(name, proof):
    stated = theorem(THEOREMS[name])
    for goal in stated.declarations.goal_texts:
        assert stated.check(proof.format(goal=goal)).progress == 0
