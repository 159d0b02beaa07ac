"""The one look that every figure of the course shares."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
BLUE = "#0072B2"  # what is estimated from the sample
ORANGE = "#D55E00"  # its rival: the student's guess, another estimator, a residual
GREEN = "#009E73"  # the truth: a causal effect or a conditional mean
PURPLE = "#CC79A7"
SKY = "#56B4E9"
YELLOW = "#E69F00"
GREY = "#6E6E6E"  # data
INK = "#222222"  # text, and the population regression

WIDTH = 7.6  # inches, shown at 100 pixels an inch so that a figure fits a laptop's notebook
HEIGHT = 3.5
DPI = 150

# The page inverts a figure's lightness in a dark theme and keeps its hues.
FIGURE_CSS = """
.olslib-figure { width: 760px; max-width: 100%; height: auto; margin: 0; }
[data-jp-theme-light="false"] .olslib-figure { filter: invert(0.933) hue-rotate(180deg); }
"""

# A slider's message can arrive on another thread while a cell draws, and settings are global.
_DRAWING = threading.RLock()

_SETTINGS: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.facecolor": "white",
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.prop_cycle": f"cycler(color={[BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW]})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "figure.constrained_layout.wspace": 0.05,
    "figure.facecolor": "white",
    "font.size": 9.5,
    "grid.color": "#ECECEC",
    "legend.frameon": False,
    "lines.linewidth": 2,
    "text.color": INK,
    "xtick.color": INK,
    "ytick.color": INK,
}


@dataclass(frozen=True)
class Panel:
    """One pair of axes: its labels, with units, and its limits.

    `equal` gives both axes one scale. `bare` hides them, for a diagram.
    """

    x: str = ""
    y: str = ""
    xlim: tuple[float, float] | None = None
    ylim: tuple[float, float] | None = None
    title: str = ""
    width: float = 1
    equal: bool = False
    bare: bool = False


@contextmanager
def styled() -> Iterator[None]:
    """Apply the course's style inside a `with` block, leaving the student's own plots alone."""
    with _DRAWING, matplotlib.rc_context(_SETTINGS):
        yield


def new_figure(panels: Sequence[Panel], height: float = HEIGHT) -> tuple[Figure, list[Axes]]:
    """A figure with the panels side by side. Call it inside `styled()`."""
    figure = Figure(figsize=(WIDTH, height), dpi=DPI, layout="constrained")
    FigureCanvasAgg(figure)
    figure.subplots(1, len(panels), width_ratios=[panel.width for panel in panels])
    for ax, panel in zip(figure.axes, panels, strict=True):
        ax.set(xlabel=panel.x, ylabel=panel.y, title=panel.title)
        ax.locator_params(steps=[1, 2, 5, 10])  # no ticks at 2.5 years
        if panel.xlim:
            ax.set_xlim(panel.xlim)
        if panel.ylim:
            ax.set_ylim(panel.ylim)
        if panel.equal:
            ax.set_aspect("equal")
        if panel.bare:
            ax.set_axis_off()
    return figure, figure.axes


def legend_entries(figure: Figure) -> dict[str, Any]:
    """Each label in the figure, once, with an artist that carries it."""
    entries: dict[str, Any] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    return entries


def add_legend(figure: Figure) -> None:
    """Put one legend above the panels, where it can hide no data."""
    figure.legends.clear()
    if entries := legend_entries(figure):
        fits_one_row = sum(len(label) + 7 for label in entries) <= 105
        columns = len(entries) if fits_one_row else (len(entries) + 1) // 2
        figure.legend(entries.values(), entries.keys(), loc="outside upper center", ncols=columns)


def dots(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """Draw observations, several times faster than `ax.scatter` does."""
    style = {"color": GREY, "marker": "o", "markersize": 4, "alpha": 0.55, **style}
    ax.plot(x, y, **{"linestyle": "none", "markeredgewidth": 0, **style})


def line(ax: Axes, intercept: float, slope: float, **style: Any) -> None:
    """Draw a straight line across the whole panel."""
    ends = np.array(ax.get_xlim())
    ax.plot(ends, intercept + slope * ends, scalex=False, scaley=False, **{"color": BLUE, **style})


def segments(
    ax: Axes, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, **style: Any
) -> None:
    """Join each (x0, y0) to its (x1, y1), as one artist: residuals, intervals, stems."""
    points = np.broadcast_arrays(x0, x1, np.nan, y0, y1, np.nan)
    x, y = np.column_stack(points[:3]).ravel(), np.column_stack(points[3:]).ravel()
    ax.plot(x, y, **{"color": ORANGE, "linewidth": 1, **style})
