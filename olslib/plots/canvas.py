"""A figure that is cheap to draw again and again."""

import io
from collections.abc import Callable, Sequence
from typing import Any, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from olslib.plots.style import Panel, add_legend, legend_entries, new_figure, styled

_BACKGROUNDS_KEPT = 8


class Canvas:
    """Axes, ticks and text take most of a figure's time, so they are painted once and kept.

    A frame restores that background and paints only its own artists on top.
    """

    def __init__(
        self, panels: Sequence[Panel], height: float, backdrop: Callable[..., None] | None
    ) -> None:
        with styled():
            self.figure, self.axes = new_figure(panels, height)
            if backdrop:
                backdrop(*self.axes)
        self._agg = cast(FigureCanvasAgg, self.figure.canvas)
        self._fixed = {artist for ax in self.axes for artist in _contents(ax)}
        self._backgrounds: dict[str, Any] = {}

    def frame(self, draw: Callable[..., None]) -> bytes:
        """Call `draw(*axes)` and return the picture as a JPEG, which is the quickest to encode."""
        self._clear()
        with styled():
            draw(*self.axes)
            moving = self._moving()
            self._restore_background(moving)
            for artist in sorted(moving, key=Artist.get_zorder):
                self.figure.draw_artist(artist)
        size = self._agg.get_width_height()
        picture = Image.frombuffer("RGBX", size, cast(bytes, self._agg.buffer_rgba()))
        file = io.BytesIO()
        picture.save(file, "jpeg", quality=90, subsampling=0)
        return file.getvalue()

    def _moving(self) -> list[Artist]:
        return [artist for ax in self.axes for artist in _contents(ax) if artist not in self._fixed]

    def _clear(self) -> None:
        for artist in self._moving():
            artist.remove()
        for ax in self.axes:
            ax.containers.clear()
            ax.set_prop_cycle(None)

    def _restore_background(self, moving: list[Artist]) -> None:
        key = repr([list(legend_entries(self.figure)), *map(_appearance, self.axes)])
        if key in self._backgrounds:
            self._agg.restore_region(self._backgrounds[key])
            return
        add_legend(self.figure)
        for artist in moving:
            artist.set(animated=True, in_layout=False)
        self._agg.draw()
        # The panels keep their first places, or they would jump as the tick labels changed.
        self.figure.set_layout_engine("none")
        if len(self._backgrounds) == _BACKGROUNDS_KEPT:
            del self._backgrounds[next(iter(self._backgrounds))]
        self._backgrounds[key] = self._agg.copy_from_bbox(self.figure.bbox)


def _contents(ax: Axes) -> list[Artist]:
    return [*ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.texts, *ax.artists]


def _appearance(ax: Axes) -> tuple[object, ...]:
    return ax.get_xlim(), ax.get_ylim(), ax.get_xlabel(), ax.get_ylabel(), ax.get_title("left")
