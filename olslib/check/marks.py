"""What a plot should show. Each mark can tell whether it is among what was drawn."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from olslib.check.drawn import Drawn

TOLERANCE = 0.005  # of the picture's width or height, which is about what the eye can see
CUT_CORNERS = 10  # times that, by which a curve on a coarse grid may stray between its points
Frame = np.ndarray  # the lowest (x, y) that a plot should show, and the highest


@dataclass(frozen=True)
class Points:
    """A scatter of y against x, in any order and in any number of groups."""

    x: Any
    y: Any
    noun: ClassVar = "points"

    def is_in(self, drawn: Drawn, frame: Frame) -> bool:
        wanted = np.c_[self.x, self.y]
        found = np.zeros(len(wanted), bool)
        for dots in drawn["dots"]:
            near = (np.abs(dots[:, None] - wanted) <= _slack(frame)).all(axis=2)
            if near.any(axis=1).all():  # a set with other points in it is another scatter
                found |= near.any(axis=0)
        return bool(found.all())


@dataclass(frozen=True)
class Line:
    """A straight line, drawn across at least half of the points."""

    intercept: float
    slope: float
    noun: ClassVar = "line"

    def is_in(self, drawn: Drawn, frame: Frame) -> bool:
        return any(
            _covers(x, frame[:, 0])
            and np.abs(y - self.intercept - self.slope * x).max() <= _slack(frame)[1]
            for x, y in (path.T for path in drawn["paths"])
        )


@dataclass(frozen=True)
class Curve:
    """Points joined in the order of x. The drawing may use a finer grid of x, or a coarser."""

    x: Any
    y: Any
    noun: ClassVar = "curve"

    def is_in(self, drawn: Drawn, frame: Frame) -> bool:
        wanted, slack = _sorted(np.c_[self.x, self.y]), _slack(frame)[1]
        return any(
            _covers(path[:, 0], wanted[[0, -1], 0], share=0.9)
            and ((steps := np.diff(path[:, 0])).min() >= 0 or steps.max() <= 0)
            and _lies_on(wanted, _sorted(path), CUT_CORNERS * slack)
            and (_lies_on(wanted, _sorted(path), slack) or _lies_on(path, wanted, slack))
            for path in drawn["paths"]
        )


@dataclass(frozen=True)
class Bars:
    """Bars of these heights, in this order, upright or sideways."""

    heights: Any
    noun: ClassVar = "bars"

    def is_in(self, drawn: Drawn, frame: Frame) -> bool:
        slack = TOLERANCE * np.abs(self.heights).max()
        sets = [*drawn["bars"], np.vstack([np.empty((0, 3)), *drawn["bars"]])]
        return any(
            len(bars) == len(self.heights)
            and np.abs(_sorted(bars)[:, 2] - self.heights).max() <= slack
            for bars in sets
        )


@dataclass(frozen=True)
class Histogram:
    """A histogram of these values with three bins or more, as counts, shares or a density."""

    values: Any
    noun: ClassVar = "histogram"

    def is_in(self, drawn: Drawn, frame: Frame) -> bool:
        return any(len(bars) > 2 and self._counted_by(_sorted(bars)) for bars in drawn["bars"])

    def _counted_by(self, bars: np.ndarray) -> bool:
        starts, ends, heights = bars.T
        # Bars may be narrower than their bins, so an edge lies midway between two of them.
        gaps = (starts[1:] - ends[:-1]) / 2
        edges = np.r_[starts[0] - gaps[0], ends[:-1] + gaps, ends[-1] + gaps[-1]]
        values, rounding = np.sort(self.values), 1e-6 * np.ptp(edges)
        fewest, most = (np.searchsorted(values, edges + side * rounding) for side in (-1, 1))
        inside = most[-1] - fewest[0]
        for mass in (heights, heights * np.diff(edges)):
            below = fewest[0] + inside * np.cumsum(mass) / mass.sum()
            if ((fewest[1:] - 0.01 <= below) & (below <= most[1:] + 0.01)).all():
                return bool(inside >= 0.9 * len(values))
        return False


Mark = Points | Line | Curve | Bars | Histogram
MARKS = {kind.noun: kind for kind in (Points, Line, Curve, Bars, Histogram)}


def frame_of(marks: list[Mark]) -> Frame:
    """The corners of the points and curves. With neither, a line's first unit sets the scale."""
    xy = [np.c_[mark.x, mark.y] for mark in marks if isinstance(mark, Points | Curve)]
    if not xy:
        heights = [abs(m.intercept) + abs(m.slope) for m in marks if isinstance(m, Line)]
        return np.array([[0, 0], [0, max(heights, default=0)]])
    return np.array([np.vstack(xy).min(axis=0), np.vstack(xy).max(axis=0)])


def _slack(frame: Frame) -> np.ndarray:
    return TOLERANCE * (frame[1] - frame[0]) + 1e-9 * (1 + np.abs(frame).max(axis=0))


def _covers(x: np.ndarray, ends: np.ndarray, share: float = 0.5) -> bool:
    if len(x) < 2 or not np.ptp(x):
        return False
    low, high = np.clip([x.min(), x.max()], *ends)
    return bool(high - low >= share * np.ptp(ends))


def _lies_on(points: np.ndarray, path: np.ndarray, slack: float) -> bool:
    x, y = points[(path[0, 0] <= points[:, 0]) & (points[:, 0] <= path[-1, 0])].T
    return len(x) > 0 and np.abs(np.interp(x, *path.T) - y).max() <= slack


def _sorted(rows: np.ndarray) -> np.ndarray:
    return rows[np.argsort(rows[:, 0], kind="stable")]
