"""Looks for proofs. Nothing here is trusted: the kernel checks what it finds."""
