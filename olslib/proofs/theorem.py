"""A theorem: what may be assumed, what must be proved, and how big a step may be."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice

from .display.report import Part, Report
from .display.summary import theorem_html
from .examples.example import Example
from .examples.finder import BRIEF
from .kernel import assume, rules
from .kernel.errors import IllFormed, TheoremError
from .kernel.operations import needs_of
from .kernel.tree import Statement
from .marking.checker import Checker
from .marking.grounds import Grounds
from .marking.progress import Progress, needed_for
from .search.prover import THOROUGH, prove
from .setting import FALSE, Setting, is_condition
from .syntax.declarations import Declarations, Named, read_declarations
from .syntax.latex import statement_latex
from .syntax.script import Step, read_steps


def theorem(
    text: str, *, uses: Mapping[str, Theorem] | None = None, exercise: bool = True
) -> Theorem:
    """State a theorem, as docs/theorems.md describes. Raise TheoremError if it cannot be set.

    `uses` names earlier theorems that may be cited. With `exercise=False`, a goal that one step
    reaches is allowed.
    """
    for name, earlier in (uses or {}).items():
        text += f"\nresult {name}: {', '.join(earlier.declarations.goal_texts)}"
    return _stated(text, exercise)


@lru_cache(maxsize=256)
def _stated(text: str, exercise: bool) -> Theorem:
    stated = Theorem(read_declarations(text))
    stated.validate(exercise)
    return stated


def _loses_meaning(named: Named, hypotheses: list[Named], without: frozenset[str]) -> bool:
    """Whether it divides by something, or inverts it, on the strength of a dropped hypothesis."""
    plain = [(h.name, s) for h in hypotheses for s in h.statements if not any(needs_of(s))]
    kept = [s for name, s in plain if name not in without]
    before = kept + [
        s for h in hypotheses if h.name in without for s in h.statements if is_condition(s)
    ]
    return before != kept and any(
        prove(need, [*map(assume, before)], rules.ALL)
        and not prove(need, [*map(assume, kept)], rules.ALL)
        for statement in named.statements
        for need, _ in needs_of(statement)
    )


class Theorem:
    def __init__(self, declarations: Declarations, without: frozenset[str] = frozenset()) -> None:
        self.declarations = declarations
        self._citations: dict[Statement, list[str]] = {}
        self.title, self.goals, self.cap = declarations.title, declarations.goals, declarations.cap
        kept = [named for named in declarations.hypotheses if named.name not in without]
        undefined = [
            h for h in kept if without and _loses_meaning(h, declarations.hypotheses, without)
        ]
        kept = [named for named in kept if named not in undefined]
        assumed = [s for named in kept if named.kind != "result" for s in named.statements]
        self.setting = Setting(declarations.scope, assumed, graded=True)
        self.hypotheses = [h for h in kept if not without or h.kind != "result" or self._follows(h)]
        stated = [s for named in kept if named.kind == "fact" for s in named.statements]
        free = tuple(f.statement for f in self.setting.conditions if f.statement not in stated)
        dropped = {
            h.name: Named("undefined" if h in undefined else "dropped", h.name, (), h.aliases)
            for h in declarations.hypotheses
        }
        self.grounds = Grounds(
            dropped | {h.name: h for h in self.hypotheses}, free, declarations.free
        )

    @property
    def citable(self) -> list[str]:
        """The hypotheses and rules that could bear on the goals, and that a step must cite."""
        names = [name for goal in self._targets for name in self.grounds.options(goal)]
        return [name for name in dict.fromkeys(names) if name != rules.INSIGHT]

    @property
    def _targets(self) -> list[Statement]:
        return [statement for goal in self.goals for statement in goal.statements]

    def check(self, text: str, *, without: Iterable[str] = ()) -> Report:
        """Judge a proof. `without` names hypotheses to drop, to see which steps then fail."""
        dropped = frozenset([without] if isinstance(without, str) else without)
        if unknown := dropped - {named.name for named in self.hypotheses}:
            raise ValueError(f"This theorem has no hypothesis called {', '.join(sorted(unknown))}.")
        if dropped:
            return Theorem(self.declarations, dropped).check(text)
        steps = read_steps(text)
        report = self._report(steps)
        remedies = {line.number: ", ".join(line.remedy) for line in report.lines if line.remedy}
        if report.complete or not remedies:
            return report
        # A true step of the right size that lacks its reason earns half of what it would.
        mended = self._report([replace(s, reason=remedies.get(s.number, s.reason)) for s in steps])
        parts = [
            replace(part, progress=max(part.progress, (part.progress + best.progress) / 2))
            for part, best in zip(report.parts, mended.parts, strict=True)
        ]
        return Report(report.lines, tuple(parts))

    def _report(self, steps: list[Step]) -> Report:
        """A part may cite an earlier one that was not proved, so one mistake is paid for once."""
        checker = lenient = self._run(steps, [])
        reasons = [line.step.reason for line in checker.lines if not line.ok]
        parts, granted = [], []
        for goal in self.goals:
            for target in goal.statements:
                progress = max(self._progress(target, run) for run in {checker, lenient})
                parts.append(Part(goal.name, statement_latex(target), progress))
            if goal is not self.goals[-1] and any(goal.name in reason for reason in reasons):
                granted.append(goal)
                lenient = self._run(steps, granted)
        return Report(tuple(checker.lines), tuple(parts))

    def _run(self, steps: list[Step], granted: list[Named]) -> Checker:
        checker = Checker(self.setting, self.grounds, self.cap, self.goals)
        checker.run(steps, granted)
        return checker

    def _progress(self, target: Statement, checker: Checker) -> float:
        if checker.established.reaches(target):
            return 1.0
        with suppress(IllFormed):  # without some hypothesis, the goal may have no meaning
            if checker.established.links:
                needed, grounds = self._needed(target), self._grounds_for(target)
                return Progress(target, needed, checker.established, grounds).share()
        return 0.0

    def _grounds_for(self, target: Statement) -> Grounds:
        return self.grounds.granting(f.statement for f in self.setting.require_defined(target))

    def _needed(self, target: Statement) -> list[str]:
        if target not in self._citations:
            self._citations[target] = needed_for(target, self._grounds_for(target))
        return self._citations[target]

    def example(self) -> Example:
        """A small exact example that satisfies the hypotheses and has few coincidences."""
        return self._example

    @cached_property
    def _example(self) -> Example:
        nodes = [target.difference for target in self._targets]
        nodes += [node for node in self.declarations.scope.values.values() if node.symbol]
        candidates = self.setting.examples(nodes, BRIEF)
        found = list(islice(candidates, 6))
        if found and max(found, key=Example.variety).is_degenerate():
            found += islice(candidates, 10)
        return max(found, key=Example.variety) if found else next(self.setting.examples(nodes))

    def _follows(self, result: Named) -> bool:
        with suppress(IllFormed):
            return all(
                prove(s, self.setting.facts + self.setting.require_defined(s), rules.ALL, THOROUGH)
                for s in result.statements
            )
        return False

    def validate(self, exercise: bool) -> None:
        if not self.goals:
            raise TheoremError("The theorem has no goal. Add a line such as 'goal: E[u] = 0'.")
        if not self.setting.has_example():
            raise TheoremError(
                "No example satisfies all the hypotheses. Do they contradict each other?"
            )
        for named in self.hypotheses:
            if named.kind == "result" and not self._follows(named):
                problem = f"Could not confirm that '{named.name}' follows from the hypotheses."
                raise TheoremError(f"{problem} Correct it, or state it as a fact.")
        for goal in self.goals:
            for target in goal.statements:
                self._validate_goal(
                    target, f"The goal '{goal.name}'" if goal.name else "The goal", exercise
                )

    def _validate_goal(self, target: Statement, subject: str, exercise: bool) -> None:
        if target.relation in ("invertible", "uncorrelated"):
            raise TheoremError(f"{subject} must be an equation or an inequality.")
        try:
            needs = self.setting.require_defined(target)
        except IllFormed as error:
            raise TheoremError(f"{subject} is ill-formed. {error} Add a condition.") from None
        verdict = self.setting.decide(target, needs)
        if verdict.status == FALSE:
            raise TheoremError(f"{subject} is false. A counterexample: {verdict.counterexample}")
        if not exercise:
            return
        self._needed(target)  # worked out once here, and not for each student's proof
        leap = self._grounds_for(target).within(target, self.cap)
        if leap is not None:
            raise TheoremError(
                f"{subject} is reached in one step, by {' and '.join(leap) or 'free algebra'}. "
                "Lower the cap, make a free rule a cited one, or pass exercise=False."
            )

    def __repr__(self) -> str:
        return f"Theorem: {self.title or '; '.join(self.declarations.goal_texts)}"

    def _repr_html_(self) -> str:
        return theorem_html(self.declarations, self.grounds, self.citable)
