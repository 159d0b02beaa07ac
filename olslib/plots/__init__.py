"""Figures in the course's style, each with alt text."""

from olslib.plots.static import Picture, curves, histogram, scatter
from olslib.plots.style import Panel

__all__ = ["Panel", "Picture", "curves", "histogram", "scatter"]
