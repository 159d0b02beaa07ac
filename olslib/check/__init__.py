"""Checks for homework. Each finds the student's answer by name and returns the points earned.

    olslib.check.problem("line")
    check.function("line", olslib.simple_regression, inputs.pairs, points=4, seed=8131)  # hidden

Students get the first line, which runs the same check from numbers (see `released.py`). The last
value of a test cell is its score under nbgrader, and a notebook displays it as feedback. A wrong
or missing answer never raises.
"""

from olslib.check import inputs
from olslib.check.answers import Condition, choice, example, number
from olslib.check.calling import VARIANCES
from olslib.check.finding import Mistake
from olslib.check.functions import again, function
from olslib.check.marks import Bars, Curve, Histogram, Line, Points
from olslib.check.outcome import Outcome, recording
from olslib.check.plots import plot
from olslib.check.released import load, problem
from olslib.check.sampling import samples
from olslib.check.score import Score, total
from olslib.check.simulations import simulation
from olslib.check.summary import summary
from olslib.check.theorems import proof

__all__ = [
    "VARIANCES",
    "Bars",
    "Condition",
    "Curve",
    "Histogram",
    "Line",
    "Mistake",
    "Outcome",
    "Points",
    "Score",
    "again",
    "choice",
    "example",
    "function",
    "inputs",
    "load",
    "number",
    "plot",
    "problem",
    "proof",
    "recording",
    "samples",
    "simulation",
    "summary",
    "total",
]
