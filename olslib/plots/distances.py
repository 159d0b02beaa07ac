"""Three ways to measure how far a point lies from a line, and the line that each prefers."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from olslib.plots.static import Picture
from olslib.plots.style import INK, Panel, dots, line, segments


def three_distances(x: ArrayLike, y: ArrayLike, *, xlabel: str, ylabel: str, alt: str) -> Picture:
    """The lines that minimise squared vertical, perpendicular and horizontal distances."""
    xs, ys = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    moments = np.cov(xs, ys)
    run, rise = np.linalg.eigh(moments).eigenvectors[:, -1]
    # Each entry is a slope and the direction in which a point travels to reach the line.
    ways = {
        "Vertical": (moments[0, 1] / moments[0, 0], (0, 1)),
        "Perpendicular": (rise / run, (-rise, run)),
        "Horizontal": (moments[1, 1] / moments[0, 1], (1, 0)),
    }

    def draw(*axes: Axes) -> None:
        for ax, (slope, (dx, dy)) in zip(axes, ways.values(), strict=True):
            intercept = ys.mean() - slope * xs.mean()
            travel = (intercept + slope * xs - ys) / (dy - slope * dx)
            line(ax, intercept, slope)
            segments(ax, xs, ys, xs + travel * dx, ys + travel * dy, linewidth=2)
            dots(ax, xs, ys, color=INK, alpha=1, markersize=6)

    limits = (min(xs.min(), ys.min()) - 1, max(xs.max(), ys.max()) + 1)
    panels = [
        Panel(xlabel, ylabel, limits, limits, f"{name}: slope {slope:.2f}", equal=True)
        for name, (slope, _) in ways.items()
    ]
    return Picture(draw, panels, alt, height=2.8)
