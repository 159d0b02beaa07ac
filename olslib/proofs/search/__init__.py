"""Looks for proofs. Nothing here is trusted: the kernel checks what it finds."""

from .prover import GLANCE, QUICK, THOROUGH, prove

__all__ = ["GLANCE", "QUICK", "THOROUGH", "prove"]
