"""Checks for homework. Each finds the student's answer by name and returns the points earned.

    check.function("slope", lambda x, y: olslib.simple_regression(x, y)[1], inputs.pairs, points=4)

As the last line of a test cell, that value is the cell's score under nbgrader, and a notebook
displays it as feedback. A wrong or missing answer never raises.
"""

from olslib.check import inputs
from olslib.check.answers import Condition, choice, example, number
from olslib.check.calling import VARIANCES
from olslib.check.finding import Mistake
from olslib.check.functions import again, function
from olslib.check.outcome import Outcome, recording
from olslib.check.score import Score, total
from olslib.check.simulations import simulation
from olslib.check.summary import summary
from olslib.check.theorems import proof

__all__ = [
    "VARIANCES",
    "Condition",
    "Mistake",
    "Outcome",
    "Score",
    "again",
    "choice",
    "example",
    "function",
    "inputs",
    "number",
    "proof",
    "recording",
    "simulation",
    "summary",
    "total",
]
