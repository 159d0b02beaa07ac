"""Proofs that a machine checks. See docs/proofs.md and docs/theorems.md."""

from .errors import TheoremError
from .example import Example
from .report import Line, Report
from .setting import Verdict
from .statement import Theorem, theorem
from .steps import check_step

__all__ = [
    "Example",
    "Line",
    "Report",
    "Theorem",
    "TheoremError",
    "Verdict",
    "check_step",
    "theorem",
]
