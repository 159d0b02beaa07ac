"""The names that people give to the rules."""

import re
from collections.abc import Iterable

from ..kernel.rules import (
    ALGEBRA,
    CLASSICAL,
    COVARIANCE,
    DERIVATIVE,
    INSIGHT,
    INVERSE,
    KNOWN,
    LINEARITY,
    SQUARES,
    TOWER,
    TRACE,
    TRANSPOSE,
)

_INCLUDES = {
    KNOWN: {LINEARITY},
    TOWER: {KNOWN, LINEARITY},
    COVARIANCE: {KNOWN, LINEARITY, TRANSPOSE},
    TRACE: {LINEARITY},
    DERIVATIVE: {LINEARITY, TRANSPOSE},
    INSIGHT: {SQUARES, LINEARITY},
    CLASSICAL: {SQUARES, LINEARITY},
}

# A reason names the first rule whose pattern it contains.
_PATTERNS = {
    TOWER: r"\bl\.?i\.?e\b|tower|iterat|total expect|\badam|double expect",
    ALGEBRA: r"(expand|complet|multiply)\w* (out )?(the )?(square|product|bracket)",
    CLASSICAL: r"cauchy|schwar|jensen|\bcs\b",
    SQUARES: r"square|non.?neg|\bpsd\b|definite\b|positiv|>= ?0|≥ ?0",
    COVARIANCE: r"\b(co)?var(iances?)?\b|\bcov\b|bilinear|\bcorr(elation)?\b|\bsd\b|standard dev",
    LINEARITY: r"\blinear(ity)?\b|constant|\bsum(s|mation|ming)?\b|split",
    KNOWN: r"known|conditioning|(tak|pull)\w* .*out|\btowik\b|measurab|function of|conditional exp",
    TRACE: r"trace|cycl|\btr\b",
    DERIVATIVE: r"\bdiff\b|differentiat|derivative|(chain|power|product) rule|calculus|gradi",
    TRANSPOSE: r"transpos|symmetr",
    INVERSE: r"invers|invert|\binv\b",
}
_ROUTINE = (
    r"algebra|arithmetic|expan|simplif|rearrang|factor|collect|cancel|distribut|multipl|divi[ds]"
    r"|\badd|subtract|group|substitut|rewrit|solv|combin|associat|commut|\bmeans?\b|identity"
    r"|^def(n|inition)?s?\.?$|expectations?$|idempot|scalar|\bfoil\b"
)


def rule_named(reason: str) -> str | None:
    reason = reason.lower()
    for rule, pattern in _PATTERNS.items():
        if re.search(pattern, reason):
            return rule
    return ALGEBRA if re.search(_ROUTINE, reason) else None


def included(rules: Iterable[str]) -> frozenset[str]:
    """The rules that come with these at no further cost."""
    return frozenset().union(*(_INCLUDES.get(rule, ()) for rule in rules))
