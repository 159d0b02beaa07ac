"""Feedback pages as a notebook, for an LMS that returns them under a notebook's name.

JupyterLab drops the style sheets and the MathML of a notebook that it did not run. So the notices
get inline styles, and each formula becomes LaTeX again.
"""

import json
import re
from html import unescape

from autograder.pages.inert import html_block

PIECE = re.compile(r'<math [^>]*?alttext="(?P<latex>[^"]*)".*?</math>|(?P<tag><[^>]*>)|[$\\]', re.S)
STYLES = {
    'class="notice': "border-left: 4px solid gray; padding: 4px 12px; margin: 12px 0",
    'class="label': "font-weight: bold; margin: 12px 0 4px",
}


def as_notebook(pages: list[str]) -> str:
    bodies = (page.partition("<main>")[2].rpartition("</main>")[0] for page in pages)
    parts = (part for body in bodies for part in re.split("(?=<section)", body))
    cells = [
        {"id": f"part-{n}", "cell_type": "markdown", "metadata": {}, "source": _source(part)}
        for n, part in enumerate(parts, 1)
    ]
    kernel = {"name": "python3", "display_name": "Python 3"}
    return json.dumps(
        {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
    )


def _source(html: str) -> str:
    return html_block(PIECE.sub(_for_jupyter, html))


def _for_jupyter(piece: re.Match[str]) -> str:
    if piece["latex"] is not None:
        latex = unescape(piece["latex"])
        fence = "$$" if 'display="block"' in piece[0] else "$"
        return fence + latex.replace("<", "&lt;") + fence
    if tag := piece["tag"]:
        tag = re.sub(r' href="#[^"]*"', "", tag)  # JupyterLab drops the ids that these point to
        for start, style in STYLES.items():
            tag = tag.replace(start, f'style="{style}" {start}')
        return tag
    return f"<span>&#{ord(piece[0])};</span>"  # alone in an element, it cannot open a formula
