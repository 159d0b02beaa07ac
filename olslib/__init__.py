"""Ordinary least squares, small enough to read."""
