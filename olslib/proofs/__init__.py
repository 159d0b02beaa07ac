"""Proofs that a machine checks. See docs/proofs.md and docs/theorems.md."""

from .examples.example import Example
from .kernel.errors import TheoremError
from .marking.report import Line, Report
from .setting import Verdict
from .steps import check_step
from .theorem import Theorem, theorem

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
