"""Grading a class: one pure function, a pool that calls it, and one writer."""
