"""What to tell a student about each step."""

from collections.abc import Iterable, Sequence

from ..kernel import rules
from ..setting import FALSE, UNVERIFIED
from .fallacies import INDEPENDENCE
from .grounds import Ground, Grounds
from .judgement import FOLLOWS, Judgement

# What a step that hides a ground should have shown first.
_TO_SHOW = {
    rules.INSIGHT: "write out the square that is not negative, with the cross term beside it",
    rules.CLASSICAL: "write out the square that is not negative",
    rules.TOWER: "write the inner conditional expectation out",
    rules.COVARIANCE: "expand the variances and covariances, keeping every term",
    rules.TRACE: "show the product after it is turned round inside the trace",
    rules.TRANSPOSE: "show the transpose worked out",
    rules.INVERSE: "show the product that cancels",
}


def advice(judgement: Judgement, grounds: Grounds, faults: Sequence[str]) -> str:
    """`faults` names each failed line, or unproved part, that the step rests on."""
    if judgement.error:
        return str(judgement.error)
    if judgement.fallacy:
        is_plain = judgement.status == FALSE or judgement.fallacy is INDEPENDENCE
        opening = "" if is_plain else "It happens to be true here, but beware. "
        return opening + judgement.fallacy.advice
    if judgement.status == FALSE:
        return "This fails in an example that satisfies every hypothesis."
    if judgement.status == UNVERIFIED:
        return "Could not verify this, nor find a counterexample. Try a smaller step."
    if judgement.hidden:
        return f"True, but too big a step: it hides most of the proof. {_split(judgement, grounds)}"
    if rules.INSIGHT in judgement.unmentioned:
        return f"True, but too big a step. Split it: first {_TO_SHOW[rules.INSIGHT]}."
    if judgement.unmentioned:
        missing = listed(f"'{grounds.name(ground)}'" for ground in judgement.unmentioned)
        return f"True, but say why: it uses {missing}."
    if judgement.status == FOLLOWS:
        return f"This follows, but only from {listed(faults)}, which is not verified."
    return ""


def _split(judgement: Judgement, grounds: Grounds) -> str:
    """Substitutions come first, then rules, and then the hypotheses that make terms vanish."""

    def order(ground: Ground) -> int:
        if isinstance(ground, str):
            return 1 if ground in (rules.INSIGHT, rules.COVARIANCE) else 2
        return 0 if ground in grounds.routine else 3

    stages = [
        _TO_SHOW.get(ground, f"use {ground}")
        if isinstance(ground, str)
        else f"{'substitute' if ground in grounds.routine else 'use'} '{grounds.name(ground)}'"
        for ground in sorted(judgement.hidden, key=order)
    ]
    first, *rest = dict.fromkeys(stages)
    later = f"; then {rest[0]}" if rest else ", in a step of its own"
    return f"Split it: first {first}{later}."


def listed(items: Iterable[str]) -> str:
    *rest, last = list(dict.fromkeys(items)) or [""]
    return " and ".join(filter(None, [", ".join(rest), last]))
