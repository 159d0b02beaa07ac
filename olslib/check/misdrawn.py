"""Say why a mark is missing from a plot."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from olslib.check.drawn import Drawn
from olslib.check.marks import Curve, Frame, Line, Mark, Points

Faults = Iterator[tuple[str, str]]  # labels and advice, the likeliest first


def fault(mark: Mark, drawn: Drawn, panels: list[Drawn], frame: Frame) -> tuple[str, str]:
    if any(mark.is_in(other, frame) for other in panels):
        return "separate plots", f"Put the {mark.noun} on the same plot. Call `plt.show()` last."
    restyled = Drawn(dots=drawn["paths"], paths=drawn["dots"], bars=[], labels=[])
    match mark:
        case Points():
            faults, alike = _points(mark, drawn, restyled, frame), drawn["dots"]
        case Line():
            faults, alike = _line(mark, drawn, restyled, frame), drawn["paths"]
        case Curve():
            faults, alike = _curve(mark, drawn, restyled, frame), drawn["paths"]
        case _:
            faults, alike = iter(()), drawn["bars"]
    if not alike:
        return next(faults, (f"no {mark.noun}", f"The plot lacks the {mark.noun}."))
    return next(faults, ("", f"Check the numbers behind the {mark.noun}."))


def _points(mark: Points, drawn: Drawn, restyled: Drawn, frame: Frame) -> Faults:
    yield from _swapped(mark, drawn, frame)
    if mark.is_in(restyled, frame):
        yield "points joined", "The points are joined by a line. Use `plt.scatter`."
    together = [np.vstack(drawn["dots"])] if drawn["dots"] else []
    for x, y in (dots.T for dots in [*together, *drawn["dots"]]):
        yield from _one_axis(mark, x, y)
        mine, theirs = set(zip(mark.x, mark.y, strict=True)), set(zip(x, y, strict=True))
        if theirs < mine:
            yield "points missing", "Some of the points are missing. Which rows do you draw?"
        if theirs > mine:
            yield "too many points", "Some of the points do not belong. Which rows do you draw?"


def _line(mark: Line, drawn: Drawn, restyled: Drawn, frame: Frame) -> Faults:
    if mark.is_in(restyled, frame):
        yield "dots for a line", "The line is drawn as dots. Use `plt.plot`."
    if mark.is_in(drawn, frame * [0, 1]):
        yield "line too short", "The line is right, but draw it across the range of the points."
    if Line(mark.slope, mark.intercept).is_in(drawn, frame):
        yield "intercept and slope swapped", "The intercept and the slope have changed places."
    for x, y in (path.T for path in drawn["paths"] if len(path) > 1):
        if not np.ptp(x):
            if not mark.slope:
                yield "vertical line", "The line should be horizontal: use `plt.axhline`."
        elif np.allclose(y - mark.slope * x, y[0] - mark.slope * x[0]):
            yield "wrong intercept", "The line has the right slope, at the wrong height."
        elif np.allclose(x, mark.intercept + mark.slope * y):
            yield "axes swapped", "In the line, x and y have changed places."
        elif not np.allclose(y, np.polyval(np.polyfit(x, y, 1), x)):
            yield "line not straight", "That line is not straight. Draw the fitted values."
        elif not np.isclose(np.polyfit(x, y, 1)[0], mark.slope):
            yield "wrong slope", "The line has the wrong slope. What is regressed on what?"


def _curve(mark: Curve, drawn: Drawn, restyled: Drawn, frame: Frame) -> Faults:
    yield from _swapped(mark, drawn, frame)
    if Points(mark.x, mark.y).is_in(restyled, frame):
        yield "not sorted", "The curve doubles back. Sort by x before you join the points."
    if Points(mark.x, mark.y).is_in(drawn, frame):
        yield "dots for a line", "The curve is drawn as dots. Use `plt.plot`."
    for path in drawn["paths"]:
        yield from _one_axis(mark, *path.T)


def _swapped(mark: Points | Curve, drawn: Drawn, frame: Frame) -> Faults:
    if replace(mark, x=mark.y, y=mark.x).is_in(drawn, frame[:, ::-1]):
        yield "axes swapped", "What should run across runs up. The horizontal axis goes first."


def _one_axis(mark: Points | Curve, x: np.ndarray, y: np.ndarray) -> Faults:
    across, up = (
        len(got) == len(wanted) and np.allclose(np.sort(got), np.sort(wanted))
        for got, wanted in [(x, mark.x), (y, mark.y)]
    )
    if across and up:
        yield "pairs broken", "Each x is drawn with another row's y. Was only one of them sorted?"
    elif across and np.allclose(np.sort(-y), np.sort(mark.y)):
        yield "wrong sign", "It is upside down. Is a subtraction the wrong way round?"
    elif across:
        yield "wrong values up", "The horizontal axis has the right values, but the vertical not."
    elif up:
        yield "wrong values across", "The vertical axis has the right values, but not the other."
