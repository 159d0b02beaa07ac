"""Judge one claim against the reason given for it."""

from dataclasses import dataclass, replace

from ..display.report import ASSUMED, UNJUSTIFIED
from ..kernel import assume, rules
from ..kernel.tree import Statement
from ..search.prover import THOROUGH
from ..setting import FALSE, ILL_FORMED, VERIFIED, Setting, Verdict
from .citations import Citations, suggestion
from .grounds import Grounds


@dataclass(frozen=True)
class Justification:
    """A claim, what it cites, and `extra` facts that it may use without citing them."""

    claim: Statement
    cited: Citations
    extra: list[Statement]
    grounds: Grounds
    cap: int

    @property
    def names(self) -> list[str]:
        known = [name for name in self.cited.names if name in self.grounds.citable]
        return list(dict.fromkeys(known + self.cited.rules))

    def without(self, names: set[str]) -> "Justification":
        kept = [name for name in self.cited.names if name not in names]
        return replace(self, cited=replace(self.cited, names=kept))

    def _of_kind(self, kind: str, names: list[str]) -> list[str]:
        citable = self.grounds.citable
        return [name for name in names if name in citable and citable[name].kind == kind]

    def _noted(self, verdict: Verdict, names: list[str]) -> Verdict:
        """Add the citations, and a word on each part of the reason that was not understood."""
        notes = [suggestion(word, self.grounds.citable) for word in self.cited.unknown]
        missing = [name for name in self.cited.names if name not in self.grounds.citable]
        notes += [f"'{name}' is not a result above, so it cannot be cited yet." for name in missing]
        message = " ".join([verdict.message, *notes]).strip()
        return replace(verdict, message=message, citations=tuple(names))

    def quick(self) -> Verdict | None:
        """The verdict, where no search for a counterexample or a better reason is needed."""
        if undefined := self._of_kind("undefined", self.names):
            problem = "has no meaning without the dropped hypothesis."
            return Verdict(ILL_FORMED, f"{_listed(undefined[:1])} {problem}")
        grounds, usable = self.grounds.granting(self.extra), self.names + self.cited.extras
        if not grounds.suffice(self.claim, usable):
            return None
        needed = self.names
        if self.cited.vague or grounds.cost(needed) > self.cap:
            needed = grounds.pared(self.claim, usable)
        if grounds.cost(needed) <= self.cap:
            return self._accepted(needed)
        return self._noted(Verdict(UNJUSTIFIED, self._advice(needed)), self.names)

    def searched(self, setting: Setting, patient: bool) -> Verdict:
        grounds = self.grounds.granting(self.extra)
        verdict = setting.decide(self.claim, list(map(assume, self.extra)), patient)
        worth_another_try = verdict.status != FALSE and grounds.cost(self.names) <= self.cap
        if worth_another_try and grounds.suffice(self.claim, self.names, THOROUGH):
            return self._accepted(self.names)
        if verdict.status == VERIFIED:
            needed = self._needed(grounds)
            small = rules.INSIGHT not in needed and grounds.cost(needed) <= self.cap
            verdict = Verdict(UNJUSTIFIED, self._advice(needed), remedy=tuple(needed * small))
        return self._noted(verdict, self.names)

    def _accepted(self, names: list[str]) -> Verdict:
        facts = self._of_kind("fact", names)
        message = f"This rests on {_listed(facts)}, which is assumed and not checked."
        return self._noted(Verdict(ASSUMED, message) if facts else Verdict(VERIFIED), names)

    def _needed(self, grounds: Grounds) -> list[str]:
        """Few citations that would do, keeping to the student's own where possible."""
        options = grounds.options(self.claim)
        for name in reversed(options):
            if name != rules.INSIGHT and grounds.suffice(self.claim, [*self.names, name]):
                return grounds.pared(self.claim, [*self.names, name])
        return grounds.pared(self.claim, options)

    def _advice(self, needed: list[str]) -> str:
        if not needed:
            return "True, but too big a step. Split it."
        if rules.INSIGHT in needed:
            return "True, but too big a step. First write out the square that is not negative."
        if self.grounds.cost(needed) > self.cap:
            named = sorted(needed, key=lambda name: name not in self.names)[: self.cap + 1]
            more = ", and more" * (len(needed) > len(named))
            return (
                f"True, but too big a step: it takes {_listed(named)}{more}. "
                f"Split it, citing at most {self.cap} in each step."
            )
        return f"True, but it needs a reason that is not cited: write 'by {', '.join(needed)}'."


def _listed(names: list[str]) -> str:
    quoted = [f"'{name}'" for name in names]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
