"""Inline figures, drawn once each and only if someone will see them."""

import io

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import activate_matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib_inline.backend_inline import configure_inline_support
from PIL import Image

from autograder.engine.outputs import Recorder

BACKEND = "module://matplotlib_inline.backend_inline"


def start(shell: InteractiveShell) -> None:
    activate_matplotlib(BACKEND)
    configure_inline_support(shell, BACKEND)


def close_all() -> None:
    plt.close("all")


def show(figure: Figure, recorder: Recorder) -> None:
    if not recorder.wants_displays or not (figure.axes or figure.artists or figure.texts):
        return
    png = io.BytesIO()
    if _may_overflow(figure):
        figure.savefig(png, format="png", bbox_inches="tight", pil_kwargs={"compress_level": 1})
    else:
        # A notebook lays every figure out twice, in order to trim its margins.
        canvas = figure.canvas
        canvas = canvas if isinstance(canvas, FigureCanvasAgg) else FigureCanvasAgg(figure)
        canvas.draw()
        pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
        pixels.save(png, "png", compress_level=1)
    recorder.display({"image/png": png.getvalue(), "text/plain": repr(figure)})


def _may_overflow(figure: Figure) -> bool:
    """Whether a label or legend may lie outside the figure."""
    if figure.get_layout_engine() is not None:
        return False
    return figure.get_figheight() < 4 or any(
        (legend := axes.get_legend()) and legend.get_bbox_to_anchor() is not axes.bbox
        for axes in figure.axes
    )
