"""Runs one submission: the student's cells in a confined process, the tests in another."""

from autograder.engine.types import Cell, CellRun, Limits, Problem

__all__ = ["Cell", "CellRun", "Limits", "Problem"]
