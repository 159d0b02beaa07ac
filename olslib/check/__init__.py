"""Checks for homework."""

from olslib.check.outcome import Outcome, recording

__all__ = ["Outcome", "recording"]
