"""Read back the data that a function draws, by whatever route it draws them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypedDict
from unittest import mock

import numpy as np


class Drawn(TypedDict):
    """What one pair of axes shows, in the units of the data."""

    dots: list[np.ndarray]  # each set of markers, as rows (x, y)
    paths: list[np.ndarray]  # each joined line, as rows (x, y)
    bars: list[np.ndarray]  # each set of bars, as rows (start, end, height)
    labels: list[str]  # of the x axis and the y axis


def by(function: Callable[..., Any], arguments: Sequence[Any]) -> list[Drawn]:
    """Call the function with nothing shown or saved, and read every pair of axes that it makes."""
    with _unshown() as figures:
        result = function(*arguments)
        if hasattr(type(result), "png"):  # a picture of `olslib.plots` is drawn when it is shown
            result.png  # noqa: B018
        return [_read(ax) for figure in figures for ax in figure.axes]


@contextmanager
def _unshown() -> Iterator[list[Any]]:
    import matplotlib.pyplot as plt
    from matplotlib.figure import Figure

    figures: list[Figure] = []
    theirs, create = plt.get_fignums(), Figure.__init__

    def created(figure: Figure, *arguments: Any, **options: Any) -> None:
        create(figure, *arguments, **options)
        figures.append(figure)

    def close(*_: Any, **__: Any) -> None:
        for number in set(plt.get_fignums()) - set(theirs):
            plt.close(number)
        if theirs:
            plt.figure()  # or pyplot would draw on a figure that was open already

    def skip(*_: Any, **__: Any) -> None:
        pass

    with (
        mock.patch.multiple(Figure, __init__=created, savefig=skip, tight_layout=skip),
        mock.patch.object(plt, "show", close),
    ):
        close()
        try:
            yield figures
        finally:
            for figure in figures:
                plt.close(figure)


def _read(ax: Any) -> Drawn:
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.container import BarContainer
    from matplotlib.patches import Polygon, StepPatch

    def in_data(xy: Any, transform: Any) -> np.ndarray:
        xy = np.ma.filled(np.ma.asarray(xy, float), np.nan).reshape(-1, 2)
        if transform is not ax.transData:  # `axline` and `axhline` reach across the axes
            xy = ax.transData.inverted().transform(transform.transform(xy))
        return xy[np.isfinite(xy).all(axis=1)]

    ax.get_xlim()  # matplotlib sets the limits only when they are asked for
    labels = [
        ax.get_xlabel() or ax.figure.get_supxlabel(),
        ax.get_ylabel() or ax.figure.get_supylabel(),
    ]
    drawn = Drawn(dots=[], paths=[], bars=[], labels=labels)
    for line in filter(_is_visible, ax.lines):
        xy = in_data(line.get_xydata(), line.get_transform())
        if line.get_marker() not in (None, "None", "none", "", " "):
            drawn["dots"].append(xy)
        if line.get_linestyle() != "None" and line.get_linewidth():
            drawn["paths"].append(xy)
    for many in filter(_is_visible, ax.collections):
        if isinstance(many, PathCollection):
            drawn["dots"].append(in_data(many.get_offsets(), many.get_offset_transform()))
        elif isinstance(many, LineCollection):
            drawn["paths"] += [in_data(xy, many.get_transform()) for xy in many.get_segments()]
    for bars in ax.containers:
        if isinstance(bars, BarContainer) and len(bars):
            boxes = np.array([bar.get_bbox().extents for bar in bars], float)
            x0, y0, x1, y1 = boxes.T[[1, 0, 3, 2]] if bars.orientation == "horizontal" else boxes.T
            drawn["bars"].append(np.c_[x0, x1, y1 - y0])
    for patch in filter(_is_visible, ax.patches):
        if isinstance(patch, StepPatch):
            heights, edges, _ = patch.get_data()
            drawn["bars"].append(np.c_[edges[:-1], edges[1:], heights].astype(float))
        elif isinstance(patch, Polygon):
            drawn["bars"].append(_steps(patch.get_xy()))
    return drawn


def _steps(outline: np.ndarray) -> np.ndarray:
    """The bars under the outline of a histogram: its level edges that run to the right."""
    (x0, y0), (x1, y1) = outline[:-1].T, outline[1:].T
    return np.c_[x0, x1, y0][(x1 > x0) & (y0 == y1)]


def _is_visible(artist: Any) -> bool:
    return artist.get_visible() and not np.array_equal(artist.get_alpha(), 0)
