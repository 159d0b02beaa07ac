"""The trusted code."""

from .facts import Fact, assume, chained, flipped

__all__ = ["Fact", "assume", "chained", "flipped"]
