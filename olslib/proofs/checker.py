"""Go through a proof, giving each step its verdict."""

from dataclasses import dataclass, replace

from . import rules
from .citations import resolve, suggestion
from .declarations import Named
from .errors import MAX_STEPS, IllFormed
from .grounds import Grounds
from .progress import Established, composed
from .prover import THOROUGH
from .reader import RELATIONS, define, read_chain
from .report import ASSUMED, STATED, UNJUSTIFIED, Line
from .script import Step
from .setting import FALSE, ILL_FORMED, UNVERIFIED, VERIFIED, Setting
from .shapes import relate
from .tree import Node, Statement

_MOST_SEARCHES = 25  # failed steps that get the full search for a proof or a counterexample


@dataclass(frozen=True)
class _Chain:
    """A chain so far. It is sound if each step, and all that each rests on, is verified."""

    first: Node
    last: Node
    number: int
    relation: str | None = "="
    links: int = 0
    sound: bool = True
    premise: "_Chain | None" = None

    @property
    def result(self) -> Statement | None:
        return (
            relate(self.first, self.relation, self.last) if self.links and self.relation else None
        )


class Checker:
    def __init__(self, setting: Setting, grounds: Grounds, cap: int, goals: list[Named]) -> None:
        self.setting, self.grounds, self.cap, self.goals = setting, grounds, cap, goals
        self.scope = setting.scope.copy()
        self.established = Established(grounds.free_rules)
        self.lines: list[Line] = []
        self._chain: _Chain | None = None
        self._last: _Chain | None = None  # the last chain that has a result
        self._label = ""
        self._results: dict[
            str, tuple[tuple[Statement, ...], bool]
        ] = {}  # and whether each is sound
        self._searches = 0

    def run(self, steps: list[Step]) -> None:
        for step in steps[:MAX_STEPS]:
            try:
                self._step(step)
            except IllFormed as error:
                self._add(step, ILL_FORMED, str(error), column=error.column)
                self._chain = self._chain if step.is_let else None
        if len(steps) > MAX_STEPS:
            self._add(steps[MAX_STEPS], ILL_FORMED, f"A proof may have {MAX_STEPS} steps at most.")

    def _add(self, step: Step, status: str, message: str = "", **fields: object) -> None:
        self.lines.append(Line(step, status, message, **fields))  # type: ignore[arg-type]

    def _step(self, step: Step) -> None:
        if step.is_let:
            scope = self.scope.copy()
            statement = define(step.maths, scope)
            self.setting.require_defined(statement)
            self.scope = scope
            self._add(step, STATED, statement=statement)
            return
        if not step.relation:
            self._close()
        nodes, relations = read_chain(step.maths, self.scope)
        opening = not step.relation
        if opening:
            self._label = step.label
            premise = self._last if step.implied else None
            self._chain = _Chain(nodes[0], nodes[0], step.number, premise=premise)
        elif self._chain is None:
            self._add(
                step,
                UNVERIFIED,
                "There is no readable line above to continue from.",
                opening=nodes[0],
            )
            self._chain = _Chain(nodes[0], nodes[0], step.number)
        else:
            nodes, relations = (
                [nodes[0], *nodes],
                [RELATIONS.get(step.relation, step.relation), *relations],
            )
        if opening and not relations:
            self.setting.require_defined(Statement(nodes[0], "=", nodes[0]))
            hint = "For 'at least' write >=; the arrow => leads to a new equation."
            self._add(step, STATED, hint * ("=>" in step.text), opening=nodes[0])
        for at, (relation, node) in enumerate(zip(relations, nodes[1:], strict=True)):
            self._link(step, relation, node, continued=bool(at or not opening))

    def _close(self) -> None:
        """Make the chain that has just ended, and any part of the goal now proved, citable."""
        chain, self._chain = self._chain, None
        if chain and chain.result:
            self._last = chain
            for name in ("above", f"line {chain.number}", self._label):
                earlier = self._results.get(name, ((), True))[0] if name.startswith("line ") else ()
                self._results[name] = (chain.result, *earlier), chain.sound
            for goal in self.goals:
                if goal.name and all(map(self.established.reaches, goal.statements)):
                    self._results[goal.name] = goal.statements, True
            self._results.pop("", None)

    def _link(self, step: Step, relation: str, node: Node, continued: bool) -> None:
        chain = self._chain
        assert chain
        claim = relate(chain.last, relation, node)
        needs = self.setting.require_defined(claim)
        premise = chain.premise.result if chain.premise else None
        line, rests_on = self._judge(step, claim, needs, premise)
        sound = line.ok and all(self._results[name][1] for name in rests_on)
        if chain.premise and not chain.premise.sound:
            sound = sound and self._judge(step, claim, needs, None, explain=False)[0].ok
        if line.ok and not sound:
            line = replace(line, message="This follows, but from a line that is not verified.")
        self.lines.append(replace(line, continued=continued))
        relation_so_far = composed(chain.relation, relation)
        chain = self._chain = replace(
            chain,
            last=node,
            relation=relation_so_far,
            links=chain.links + 1,
            sound=chain.sound and sound,
        )
        if sound:
            self.established.add(claim)
        so_far = (chain.result,) if chain.result and chain.sound else ()
        for name in filter(None, (f"line {step.number}", step.label)):
            self._results[name] = (*so_far, claim), sound

    def _judge(
        self,
        step: Step,
        claim: Statement,
        needs: list[Statement],
        premise: Statement | None,
        explain: bool = True,
    ) -> tuple[Line, list[str]]:
        """The verdict on one step, and the earlier results that it cites."""
        own = {name: Named("line", name, found[0]) for name, found in self._results.items()}
        extra = needs + [premise] * (premise is not None)  # type: ignore[list-item]
        grounds = replace(self.grounds, citable=own | self.grounds.citable).granting(extra)
        abbreviations = [node.name for node in self.scope.values.values() if node.op == "let"]
        cited = resolve(step.reason, grounds.citable, [*abbreviations, *self.scope.functions])
        missing = [name for name in cited.names if name not in grounds.citable]
        names = list(
            dict.fromkeys(name for name in cited.names + cited.rules if name not in missing)
        )
        if not step.reason:  # a hypothesis copied out needs no reason
            names = [name for name, h in self.grounds.citable.items() if claim in h.statements][:1]
        notes = [suggestion(word, self.grounds.citable) for word in cited.unknown]
        notes += [f"There is no result at '{name}' to cite." for name in missing]
        line = Line(step, VERIFIED, " ".join(notes), claim, tuple(names))
        rests_on = [name for name in names if name in own and name not in self.grounds.citable]
        cost = grounds.cost(names)
        if grounds.suffice(claim, names + cited.extras):
            if cost <= self.cap:
                return self._accepted(line, grounds), rests_on
            problem = f"This cites {cost} things, and a step may cite {self.cap}."
            needed = grounds.pared(claim, names + cited.extras)
            return replace(
                line, status=UNJUSTIFIED, message=f"{problem} {self._advice(grounds, needed)}"
            ), rests_on
        self._searches += explain
        if not explain or self._searches > _MOST_SEARCHES:
            return replace(line, status=UNVERIFIED, message="Mend the lines above first."), rests_on
        verdict = self.setting.decide(claim, extra)
        if (
            verdict.status != FALSE
            and cost <= self.cap
            and grounds.suffice(claim, names + cited.extras, THOROUGH)
        ):
            return self._accepted(line, grounds), rests_on
        if verdict.status != VERIFIED:
            message = " ".join([verdict.message, *notes])
            return replace(
                line, status=verdict.status, message=message, counterexample=verdict.counterexample
            ), rests_on
        advice = self._advice(grounds, self._needed(grounds, claim, names))
        return replace(line, status=UNJUSTIFIED, message=" ".join([*notes, advice])), rests_on

    def _accepted(self, line: Line, grounds: Grounds) -> Line:
        facts = [
            n for n in line.citations if n in grounds.citable and grounds.citable[n].kind == "fact"
        ]
        message = f"This rests on {_listed(facts)}, which is assumed and not checked."
        return replace(line, status=ASSUMED, message=message) if facts else line

    def _needed(self, grounds: Grounds, claim: Statement, cited: list[str]) -> list[str]:
        """Few citations that would do, keeping to the student's own where possible."""
        recent = [name for name, (_, sound) in self._results.items() if sound]
        recent = [name for name in recent if name == "above" or not name.startswith("line ")][-4:]
        options = [
            n for n in grounds.options(claim) if n not in self._results or n in recent or n in cited
        ]
        for name in reversed(options):
            if name != rules.INSIGHT and grounds.suffice(claim, [*cited, name]):
                return grounds.pared(claim, [*cited, name])
        return grounds.pared(claim, options)

    def _advice(self, grounds: Grounds, needed: list[str]) -> str:
        if rules.INSIGHT in needed:
            return "True, but too big a step. Write out the square that is not negative, then cite 'squares'."
        if grounds.cost(needed) > self.cap:
            some = _listed(needed[: self.cap + 1])
            return f"True, but too big a step: it needs {some}. Split it, citing at most {self.cap} at a time."
        return (
            f"True, but it needs {_listed(needed)} as its reason."
            if needed
            else "Algebra is enough here."
        )


def _listed(names: list[str]) -> str:
    quoted = [f"'{name}'" for name in names]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
