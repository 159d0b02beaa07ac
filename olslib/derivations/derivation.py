"""A theorem with its proof."""

from dataclasses import dataclass
from functools import cached_property

from olslib.proofs import Report, Theorem, theorem


@dataclass(frozen=True)
class Derivation:
    """Both are in the language of `%%proof`. A comment above each step says why it is taken."""

    statement: str
    proof: str

    @cached_property
    def theorem(self) -> Theorem:
        return theorem(self.statement, exercise=False)

    @cached_property
    def report(self) -> Report:
        return self.theorem.check(self.proof)
