"""Proves a homework sound, and only then writes its student version."""
