"""LaTeX as MathML, which browsers typeset with no script and no network."""

import re
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

LONGEST = 4000  # characters in one formula
# A few nested definitions can expand to any size, so such a formula is shown as it was typed.
DEFINITION = re.compile(r"\\(?:(?:re)?newcommand|newenvironment|def|DeclareMathOperator)\b")
ALIGNED = re.compile(r"\\(begin|end)\{(?:aligned|align|eqnarray\*?)\}")
WRAPPER = re.compile(r"\\(?:begin|end)\{equation\*?\}|\\label\{[^{}]*\}|\\nonumber")
NO_TAG = r"[^$<>]"
IN_HTML = re.compile(
    r"<(pre|code|math)\b.*?</\1>|<[^>]*>"  # these are passed over
    rf"|\$\$(?P<display>{NO_TAG}+)\$\$|\$(?![\s$])(?P<inline>{NO_TAG}+)\$(?!\d)",
    re.DOTALL,
)


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> str:
    """The formula typeset or, where it cannot be, its source. Still to be sanitised."""
    as_typed = f"<code>{escape(latex)}</code>"
    if len(latex) > LONGEST or DEFINITION.search(latex):
        return as_typed
    simpler = ALIGNED.sub(r"\\\1{align*}", WRAPPER.sub("", latex))
    try:
        element = convert_to_element(simpler, display="block" if display else "inline")
        element.set("alttext", latex.replace("<", r"\lt ").replace(">", r"\gt "))
        for operator in element.iter("mo"):
            if (operator.text or "").isalpha():  # a browser would space Var as widely as =
                operator.attrib.update(lspace="0.1em", rspace="0.1em")
        # The converter spells its symbols as entities inside the text of elements.
        return tostring(element, encoding="unicode").replace("&amp;#x", "&#x")
    except Exception:  # it has a dozen errors with no common base, and lets others through
        return as_typed


def typeset(html: str) -> str:
    """Sanitised HTML with each $...$ in its text typeset, as JupyterLab would show it."""

    def replace(match: re.Match[str]) -> str:
        latex = match["display"] or match["inline"]
        return mathml(unescape(latex), bool(match["display"])) if latex else match[0]

    return IN_HTML.sub(replace, html)
