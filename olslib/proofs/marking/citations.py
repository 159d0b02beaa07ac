"""Work out what a reason such as "LIE and the model" cites."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from ..kernel import rules
from ..syntax.declarations import Named
from ..syntax.reasons import rule_named
from ..syntax.spelling import plain

_USUAL_NAMES = {
    "or": ("orthogonality", "orthogonal", "orthogonality condition"),
    "cmi": ("conditional mean independence", "mean independence", "zero conditional mean"),
    "foc": ("first order condition", "first order conditions", "focs"),
}
_DEFINING = r"\b(def(n|inition)?s?|defining|substitut\w*|plug\w*|formula|equation|expand\w*)\b"
_FILLER = r"\b(the|of|for|in|on|a|an|by|both|sides?|again|twice|given|part"
_FILLER += r"|assumptions?|hypothes[ie]s|conditions?|results?|lemma|facts?)\b"
_ASSUMING = r"\b(assumptions?|hypothes[ie]s|given)\b"
_LINE = r"(?:^|\b(?:lines?|steps?|eq|equations?) ?)(\d+(?: \d+)*)\b"
_ABOVE = r"\b(above|previous|last|earlier)( line| result| chain| step)?\b"


@dataclass
class Citations:
    """`names` are hypotheses, labels and "line 4". `extras` are rules implied by the wording."""

    names: list[str] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    vague: bool = False  # as in "by assumption", which offers more than the step needs


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|\*", plain(text).lower()))


def resolve(
    reason: str,
    citable: Mapping[str, Named],
    abbreviations: Iterable[str],
    quoted: Callable[[str], list[str]],
) -> Citations:
    """`quoted` names the results that a phrase such as "E[u] = 0" writes out."""
    found = Citations()
    aliases = {
        _words(alias): name
        for name, named in citable.items()
        for alias in (*_USUAL_NAMES.get(name.lower(), ()), *named.aliases)
    }
    aliases |= {_words(name): name for name in citable}
    whole = _words(reason) in aliases
    for phrase in (
        [reason]
        if whole
        else re.split(r"[,;&+](?![^(\[]*[)\]])|\b(?:and|then|with|plus)\b", reason)
    ):
        if names := quoted(phrase):
            found.names += names
        elif _words(phrase):
            _resolve_phrase(phrase, aliases, citable, list(abbreviations), found)
    # A label such as "tower" may mean the student's line or the rule, but is not both for free.
    for name in found.names:
        if name in citable and citable[name].kind == "line" and (rule := rule_named(name)):
            found.rules.append(rule)
            found.vague = True
    stated = [s for name in found.names if name in citable for s in citable[name].statements]
    if any(statement.relation == "uncorrelated" for statement in stated):
        found.extras.append(rules.COVARIANCE)
    return found


def _resolve_phrase(
    phrase: str,
    aliases: dict[str, str],
    citable: Mapping[str, Named],
    abbreviations: list[str],
    found: Citations,
) -> None:
    words, names = _words(phrase), []
    if words in aliases:
        found.names.append(aliases[words])
        return
    rest = words
    for alias in sorted(aliases, key=len, reverse=True):
        rest, count = re.subn(rf"(?<!\w){re.escape(alias)}(?!\w)", " ", rest)
        names += [aliases[alias]] * bool(count)
    lines = " ".join(re.findall(_LINE, rest)).split()
    names += [aliases.get(line, f"line {line}") for line in lines]
    rest = re.sub(_LINE, " ", rest)
    if not names and re.search(_ABOVE, rest):
        names.append("above")
    typed = re.findall(r"[^\W_]+", plain(phrase))
    if not names and re.search(_DEFINING, rest):
        names += [name for name, named in citable.items() if _defined(named) & set(typed)]
    rest = re.sub(rf"{_FILLER}|{_ABOVE}", " ", rest).strip()
    rule = rule_named(rest if names else phrase)
    if not names and re.fullmatch(_DEFINING, rest):
        names, found.vague = [name for name, named in citable.items() if _defined(named)], True
        found.extras.append(rules.COVARIANCE)
    if not names and not rest and re.search(_ASSUMING, words):
        names, found.vague = [name for name, n in citable.items() if n.kind == "assume"], True
    found.names += names
    found.rules += [rule] if rule else []
    stated = all(name in citable and citable[name].kind != "line" for name in names)
    if names and stated and (extra := rule_named(phrase)):
        found.extras.append(extra)
    harmless = not rest or set(typed) & set(abbreviations) or re.search(_DEFINING, rest)
    if names:
        return
    near = get_close_matches(re.sub(_DEFINING, "", rest).strip(), aliases, n=1, cutoff=0.8)
    found.names += [aliases[alias] for alias in near]  # a plural, or another spelling
    found.vague |= bool(near and rule)
    if not (near or rule or harmless):
        found.unknown.append(phrase.strip(" ()[]."))


def _defined(named: Named) -> set[str]:
    """The symbols that a hypothesis defines."""
    equations = [s for s in named.statements if s.relation == "=" and named.kind == "assume"]
    return {s.left.name for s in equations if s.left.symbol}


def suggestion(unknown: str, names: Iterable[str]) -> str:
    choices = {name.lower(): name for name in [*names, *rules.FREE, *rules.CITED, "LIE", "tower"]}
    close = get_close_matches(unknown.lower(), sorted(choices), n=1)
    hint = f" Did you mean '{choices[close[0]]}'?" if close else ""
    return f"'{unknown}' is not a rule or hypothesis here.{hint}"
