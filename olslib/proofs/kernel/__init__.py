"""The trusted code."""
