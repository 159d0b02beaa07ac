"""Respell LaTeX, and what a word processor leaves behind, in the checker's own notation.

Each change keeps the length of the text, so that the column of an error is still right.
"""

import re
from functools import partial

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_COMMANDS = {
    "mid|vert": "|",
    "cdot|times": "*",
    "geq?|succeq": "≥",
    "leq?|preceq": "≤",
    "neq?": "≠",
    "prime": "'",
    "Rightarrow|implies|iff|therefore": "⇒",
    "left|right|[bB]igg?[lr]?|q?quad": "",
}
_RESPELLINGS = [
    (r"[\u00ad\u200b-\u200d\u2060\ufeff]|\\[,;!\\]|&(?=\s*[=<>≥≤\\])", ""),
    (r"^\s*\$\$?|(?<=\S)\$\$?(?=\s|$)", ""),
    ("[∣│]", "|"),
    *((rf"\\(?:{names})(?![A-Za-z])", sign) for names, sign in _COMMANDS.items()),
    (r"\\(?:math\w\w|operatorname|text|boldsymbol)\{([^{}]*)\}", r"\1"),
    (r"\\(?:wide)?(hat|bar|tilde)(?:\{\\?(\w+)\}|\s*\\([A-Za-z]+)|\s+(\w))", r"\2\3\4_\1"),
    (r"\\overline\{\\?(\w+)\}", r"\1_bar"),
    *[(rf"\\[dt]?frac\s*({_BRACED})\s*({_BRACED})", r"(\1/\2)")] * 3,  # fractions in fractions
]


def unpasted(text: str) -> str:
    if text.isascii() and set(text).isdisjoint("\\$&"):
        return text
    for pattern, spelling in _RESPELLINGS:
        text = re.sub(pattern, partial(_padded, spelling), text)
    return text


def _padded(spelling: str, match: re.Match[str]) -> str:
    return match.expand(spelling).rjust(len(match[0]))
