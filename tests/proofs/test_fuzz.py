"""Seeded fuzzing: no text crashes the checker, and nothing it accepts fails in an example."""

import random
import re
from itertools import islice

import pytest

from olslib.proofs import TheoremError, check_step, theorem
from olslib.proofs.examples.finder import counterexample
from olslib.proofs.kernel import rules
from olslib.proofs.kernel.errors import GiveUp, IllFormed
from olslib.proofs.search.prover import prove
from olslib.proofs.setting import Setting
from olslib.proofs.steps import CONTEXTS
from olslib.proofs.syntax.declarations import read_declarations
from olslib.proofs.syntax.reader import read_statements
from tests.proofs.homework_proofs import PROOFS
from tests.proofs.homework_theorems import THEOREMS
from tests.proofs.labelled_steps import labelled_steps

PIECES = [
    *"()[]{}|,'^*/+-=<>_:#.\\$&\n 0129XYuIEnβε̂²Σ√≥’\x00",
    *["by ", "let ", "=>", "sum", "tr(", "inv(", "diff(", "var(", "E[", "_i", "_j", "^-1", "^0"],
]


def garbled(text, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(["", rng.choice(PIECES)]) + text[at + rng.randint(0, 2) :]
    return text


def near_miss(text, rng):
    """Change one symbol, sign or operator into another of the step's own."""
    tokens = re.findall(r"\w+|>=|<=|!=|.", text)
    at = rng.choice(
        [at for at, token in enumerate(tokens) if re.fullmatch(r"\w+|[-+'<>]=?", token)]
    )
    swaps = {"+": ["-", "*"], "-": ["+"], "'": [""], ">=": [">", "<="], "<=": ["<", ">="]}
    names = [token for token in tokens if token[0].isalnum()]
    tokens[at] = rng.choice(swaps.get(tokens[at], [*names, "2", "0"]))
    return "".join(tokens)


@pytest.mark.parametrize("seed", range(2))
def test_garbled_steps_get_a_verdict(seed):
    rng = random.Random(seed)
    for step in rng.choices([step for step in labelled_steps() if not step.given], k=250):
        verdict = check_step(garbled(step.lhs, rng), step.relation, step.rhs, context=step.context)
        assert verdict.status in ("verified", "false", "unverified", "ill-formed")
        assert (verdict.counterexample is not None) == (verdict.status == "false")


@pytest.mark.parametrize("seed", range(2))
def test_garbled_proofs_get_a_report(seed):
    rng = random.Random(seed)
    for name in rng.choices(
        ["cmi_implies_or", "annihilator", "rescaling", "sums_of_squares"], k=40
    ):
        report = theorem(THEOREMS[name]).check(garbled(PROOFS[name], rng))
        assert 0 <= report.progress <= 1
        assert "proof-report" in report._repr_html_()


def test_garbled_theorems_are_stated_or_refused():
    rng, refused = random.Random(0), 0
    for name in rng.choices(["cmi_implies_or", "annihilator", "rescaling"], k=100):
        try:
            theorem(garbled(THEOREMS[name], rng))._repr_html_()
        except TheoremError:
            refused += 1
    assert 0 < refused < 100


def accepted_near_misses(rng):
    """True steps, slightly changed or short of a given, that the prover still accepts."""
    scopes = {name: read_declarations(text) for name, text in CONTEXTS.items()}
    true_steps = [step for step in labelled_steps() if step.status == "verified"]
    while True:
        step = rng.choice(true_steps)
        texts = [f"{step.lhs} {step.relation} {step.rhs}", *step.given]
        at = rng.randrange(len(texts))
        texts[at] = "0 = 0" if at and rng.random() < 0.4 else near_miss(texts[at], rng)
        declared = scopes[step.context]
        try:
            claim, *facts = (read_statements(text, declared.scope)[0] for text in texts)
            sizes = [fact for named in declared.hypotheses for fact in named.statements]
            setting = Setting(declared.scope, sizes + facts)
            needs = setting.require_defined(claim)
        except (IllFormed, GiveUp):
            continue
        if prove(claim, setting.facts + needs, rules.ALL):
            yield texts, [*(fact.statement for fact in needs), claim], setting


@pytest.mark.parametrize("seed", range(2))
def test_no_accepted_step_has_a_counterexample(seed):
    for texts, claims, setting in islice(accepted_near_misses(random.Random(seed)), 12):
        for claim in claims:
            found = counterexample(
                claim, setting.statements, setting.scope.symbols, 40_000, patience=10
            )
            assert found is None, texts
