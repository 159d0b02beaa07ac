"""Theorems and reports, typeset."""
