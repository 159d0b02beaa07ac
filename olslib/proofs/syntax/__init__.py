"""From text to expressions and claims, and back to LaTeX."""
