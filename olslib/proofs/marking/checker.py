"""Go through a proof, giving each step its verdict and noting what is established."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from ..display.report import ASSUMED, STATED, Line
from ..kernel import rules
from ..kernel.errors import MAX_STEPS, GiveUp, IllFormed, UnsizedIdentity
from ..kernel.tree import MOMENTS, Index, Node, Statement
from ..setting import ILL_FORMED, UNVERIFIED, VERIFIED, Setting, Verdict
from ..syntax.declarations import Named
from ..syntax.reader import RELATIONS, define, read_chain, read_statements
from ..syntax.script import Step
from ..syntax.shapes import relate
from ..syntax.spelling import spell
from .citations import Citations, resolve
from .established import Established, composed
from .grounds import Grounds
from .justify import Justification

_PROSE = re.compile(r"[A-Za-z]{2,}( (?!by )[A-Za-z]+,?){2,}( .*)?")
_UNMARKED_REASONS = [  # with no "by": (LIE), dividing by n, or words after a gap
    re.compile(r"\s[(\[]([A-Za-z][\w .,-]+)[)\]]$"),
    re.compile(r",?\s([A-Za-z]{3,}ing\b.*)"),
    re.compile(r"\s\s([A-Za-z]{2}[\w .,-]*)$"),
]
_TOO_LONG = f"A proof may have {MAX_STEPS} steps at most."
_DOUBTED = "This follows, but from a line that is not verified."
_SIDES = ("LHS", "RHS")
_MOST_SEARCHES = 15  # failed steps in one proof that get a search for what is wrong
_PATIENT_SEARCHES = 2  # and those for which it is a long one


class _Result(NamedTuple):
    """Something citable. It is sound if each step that it rests on is verified."""

    statements: tuple[Statement, ...]
    sound: bool


@dataclass(frozen=True)
class _Chain:
    first: Node
    last: Node
    opener: Step
    premise: _Result | None = None  # the equation above, after an arrow
    relation: str | None = "="
    links: int = 0
    sound: bool = True

    @property
    def result(self) -> _Result | None:
        if not (self.links and self.relation):
            return None
        return _Result((relate(self.first, self.relation, self.last),), self.sound)


def _only_moments(claim: Statement) -> bool:
    ops = {node.op for node in claim.walk()}
    return "E" not in ops and not ops.isdisjoint(MOMENTS)


class Checker:
    def __init__(self, setting: Setting, grounds: Grounds, cap: int, goals: list[Named]) -> None:
        self.setting, self.grounds, self.cap, self.goals = setting, grounds, cap, goals
        self.scope = setting.scope.copy()
        if len(self.scope.indices) == 1 and not self.scope.lookup("j"):  # a spare, for double sums
            self.scope.indices.setdefault(
                "j", Index("j", next(iter(self.scope.indices.values())).over)
            )
        targets = [target for goal in goals for target in goal.statements]
        for name, side in zip(_SIDES, (targets[0].left, targets[0].right), strict=True):
            if len(targets) == 1 and not side.free:
                self.scope.values.setdefault(spell(name), Node("let", (side,), side.shape, name))
        self.established = Established(grounds.free_rules)
        self.lines: list[Line] = []
        self._chain: _Chain | None = None
        self._results: dict[str, _Result] = {}
        self._searches = 0

    def run(self, steps: list[Step], granted: Sequence[Named] = ()) -> None:
        """`granted` are parts of the goal that may be cited without having been proved."""
        self._results |= {goal.name: _Result(goal.statements, True) for goal in granted}
        for step in steps[:MAX_STEPS]:
            try:
                if step.is_let:
                    self._define(step)
                else:
                    self._step(self._tidied(step))
            except IllFormed as error:
                self.lines.append(Line(step, ILL_FORMED, str(error), column=error.column))
                self._chain = self._chain if step.is_let else None
        if len(steps) > MAX_STEPS:
            self.lines.append(Line(steps[MAX_STEPS], ILL_FORMED, _TOO_LONG))

    def _tidied(self, step: Step) -> Step:
        """Take words at the end of a line as its reason, and keep labels apart from other names."""
        if step.label in rules.ALL or re.fullmatch(r"above|line \d+", step.label):
            step = replace(step, label=f"({step.label})")
        for pattern in _UNMARKED_REASONS:
            match = pattern.search(step.maths)
            if match and self._is_reason(match[1]):
                reason = " by ".join(filter(None, [match[1], step.reason]))
                return replace(step, maths=step.maths[: match.start()], reason=reason)
        return step

    def _is_reason(self, text: str) -> bool:
        first, _, rest = text.partition(" ")
        with suppress(IllFormed):  # "var X" is mathematics that lacks its brackets
            read_chain(rest if self.scope.function(first) else first, self.scope)
            return False
        return first.endswith("ing") or not self._cited(text, self._citable()).unknown

    def _define(self, step: Step) -> None:
        scope = self.scope.copy()
        name = spell(step.maths.partition("=")[0].strip(" :"))
        if name.stem in _SIDES and name not in self.setting.scope.values:
            scope.values.pop(name, None)  # the student's own meaning comes first
        statement = define(step.maths, scope)
        self.setting.require_defined(statement)
        self.scope = scope
        self.lines.append(Line(step, STATED, statement=statement))

    def _step(self, step: Step) -> None:
        if not step.relation:
            self._close()
        nodes, relations = self._read(step)
        if step.relation and self._chain:
            relations.insert(0, RELATIONS.get(step.relation, step.relation))
        else:
            self._open(step, nodes.pop(0), alone=not relations)
        for at, (relation, node) in enumerate(zip(relations, nodes, strict=True)):
            if len(self.lines) > MAX_STEPS:
                raise IllFormed(_TOO_LONG)
            self._link(step, relation, node, continued=bool(at or step.relation))

    def _read(self, step: Step) -> tuple[list[Node], list[str]]:
        """Read a line. The I of tr(I) gets a size that makes the step follow, if there is one."""
        if (
            not step.implied
            and _PROSE.fullmatch(step.text)
            and not self.scope.lookup(step.text.split()[0])
        ):
            raise IllFormed("This looks like a sentence. Start a comment with #.")
        with suppress(UnsizedIdentity):
            return read_chain(step.maths, self.scope)
        readings = [
            read_chain(step.maths, replace(self.scope, traced_size=size))
            for size in self.scope.sizes
        ]
        if not readings:
            raise IllFormed("There are no matrices here.")
        for nodes, relations in readings:
            sides = [self._chain.last, *nodes] if self._chain else nodes
            if (
                len(sides) > 1
                and self._justification(step, relate(sides[0], "=", sides[1])).quick()
            ):
                return nodes, relations
        return readings[0]

    def _open(self, step: Step, node: Node, alone: bool) -> None:
        self.setting.require_defined(Statement(node, "=", node))
        premise = self._results.get("above") if step.implied else None
        self._chain = _Chain(node, node, step, premise)
        if step.relation:
            message = "There is no readable line above to continue from."
            self.lines.append(Line(step, UNVERIFIED, message, opening=node))
        elif alone:
            hint = "The arrow => starts a new equation. For 'at least', write >=."
            self.lines.append(Line(step, STATED, hint * ("=>" in step.text), opening=node))

    def _close(self) -> None:
        """Make the chain that has just ended, and any part of the goal now proved, citable."""
        chain, self._chain = self._chain, None
        if chain is None or chain.result is None:
            return
        self._results["above"] = self._results[chain.opener.label or "above"] = chain.result
        own = self._results.get(f"line {chain.opener.number}", chain.result)
        both = _Result(chain.result.statements + own.statements, chain.sound and own.sound)
        self._results[f"line {chain.opener.number}"] = both if both.sound else own
        for goal in self.goals:
            if goal.name and all(map(self.established.reaches, goal.statements)):
                self._results[goal.name] = _Result(goal.statements, True)

    def _link(self, step: Step, relation: str, node: Node, continued: bool) -> None:
        chain = self._chain
        assert chain
        claim = relate(chain.last, relation, node)
        alone = self._justification(step, claim)
        premises = list(chain.premise.statements) if chain.premise else []
        justification = replace(alone, extra=alone.extra + premises)
        verdict = justification.quick()
        if verdict is None and not (continued or premises):
            verdict = self._from_above(alone)
        verdict = verdict or self._searched(justification)
        sound = verdict.status in (VERIFIED, ASSUMED)
        doubted = {
            n for n, r in self._results.items() if not (r.sound or n in self.grounds.citable)
        }
        trusted = justification if chain.premise is None or chain.premise.sound else alone
        if sound and (trusted is alone or doubted & {*verdict.citations}):
            firmer = trusted.without(doubted).quick()  # the step may not need the doubtful lines
            sound = firmer is not None and firmer.status in (VERIFIED, ASSUMED)
            verdict = firmer if firmer and sound else replace(verdict, message=_DOUBTED)
        line = Line(
            step, verdict.status, verdict.message, claim, verdict.citations, remedy=verdict.remedy
        )
        above = premises[0] if premises and not continued else None
        self.lines.append(
            replace(line, counterexample=verdict.counterexample, continued=continued, premise=above)
        )
        self._record(step, claim, sound)

    def _from_above(self, alone: Justification) -> Verdict | None:
        """An equation under another may follow from it, with the arrow left out."""
        above = self._results.get("above")
        if above is None or not above.sound:
            return None
        verdict = replace(alone, extra=[*alone.extra, *above.statements]).quick()
        return verdict and replace(verdict, citations=(*verdict.citations, "above"))

    def _record(self, step: Step, claim: Statement, sound: bool) -> None:
        chain = self._chain
        assert chain
        relation = composed(chain.relation, claim.relation)
        self._chain = chain = replace(
            chain,
            last=claim.right,
            relation=relation,
            links=chain.links + 1,
            sound=chain.sound and sound,
        )
        if sound:
            self.established.add(claim)
        so_far = chain.result.statements if chain.result and chain.sound else ()
        for name in filter(None, (f"line {step.number}", step.label)):
            self._results[name] = _Result((*so_far, claim), sound)

    def _justification(self, step: Step, claim: Statement) -> Justification:
        needs = [fact.statement for fact in self.setting.require_defined(claim)]
        citable = self._citable()
        cited = self._cited(step.reason, citable)
        copied = [name for name, named in self.grounds.citable.items() if claim in named.statements]
        cited.names += copied[:1] if not cited.names else []  # it needs no reason
        early = [word for word in cited.unknown if any(word == goal.name for goal in self.goals)]
        cited.names += early
        cited.unknown = [word for word in cited.unknown if word not in early]
        if {rules.KNOWN, rules.LINEARITY} & {*cited.rules} and _only_moments(claim):
            cited.extras.append(rules.COVARIANCE)  # as in "beta is a constant", inside a variance
            cited.vague = True
        # Hints draw on the hypotheses and the student's latest sound results.
        sound = [
            name for name, r in self._results.items() if r.sound and not name.startswith("line ")
        ]
        offered = {*self.grounds.citable, *cited.names, *sound[-4:], *sound[:1]}
        grounds = replace(self.grounds, citable={n: c for n, c in citable.items() if n in offered})
        return Justification(claim, cited, needs, grounds, self.cap)

    def _citable(self) -> dict[str, Named]:
        own = {name: Named("line", name, r.statements) for name, r in self._results.items()}
        return own | self.grounds.citable

    def _cited(self, reason: str, citable: dict[str, Named]) -> Citations:
        abbreviations = [node.name for node in self.scope.values.values() if node.op == "let"]
        abbreviations += self.scope.functions
        return resolve(reason, citable, abbreviations, partial(self._quoted, citable))

    def _quoted(self, citable: dict[str, Named], phrase: str) -> list[str]:
        """The hypothesis, or else the sound result, that a reason writes out in place of a name."""
        names = [*self.grounds.citable, *(n for n, r in self._results.items() if r.sound)]
        with suppress(IllFormed, GiveUp):
            for quote in read_statements(phrase, self.scope) if "=" in phrase else ():
                for name in names:
                    if any(self.established.gives(s, quote) for s in citable[name].statements):
                        return [name]
        return []

    def _searched(self, justification: Justification) -> Verdict:
        self._searches += 1
        if self._searches > _MOST_SEARCHES:
            return Verdict(UNVERIFIED, "This does not follow at once. Mend the lines above first.")
        return justification.searched(self.setting, patient=self._searches <= _PATIENT_SEARCHES)
