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
COMMAND = re.compile(r"\\[A-Za-z]+(?:\{[^{}]*\})?")
WORD = r"[^\W\d_]{2}"
NO_TAG = r"[^$<>]"
IN_HTML = re.compile(
    r"<(pre|code|math)\b.*?</\1>|<[^>]*>"  # these are passed over
    rf"|\$\$(?P<display>{NO_TAG}+)\$\$|\$(?![\s$])(?P<inline>{NO_TAG}+)\$(?!\d)",
    re.DOTALL,
)


def is_formula(text: str, after: str) -> bool:
    """Whether `text`, between two dollar signs and before `after`, is maths and not money.

    `$x$`, `$2b$` and `$ x + y $` are maths. `$60 a month, or $85` and `$5-$10` are not.
    """
    if not text.strip() or (after.isdigit() and not text.startswith("\\")):
        return False
    bare = COMMAND.sub(r"\\", text)
    signed = re.search(r"[\\^_=+]", bare)
    sentence = re.search(rf"{WORD},?\s+{WORD}", bare)
    prose = sentence or (not signed and " " in bare and re.search(WORD, bare))
    snug = text == text.strip() and not text.endswith(("(", "["))
    if text[0].isdigit():
        return snug and not prose
    return snug or not (prose or (not signed and re.match(r"[\s.,-]*\d", text)))


@lru_cache(maxsize=4096)
def mathml(latex: str, display: bool = False) -> str:
    """The formula typeset or, where it cannot be, its source. Still to be sanitised."""
    as_typed = f"<code>{escape(latex)}</code>"
    if len(latex) > LONGEST or DEFINITION.search(latex):
        return as_typed
    simpler = ALIGNED.sub(r"\\\1{align*}", WRAPPER.sub("", latex))
    try:
        element = convert_to_element(simpler, display="block" if display else "inline")
        element.set("alttext", " ".join(latex.replace("<", r"\lt ").replace(">", r"\gt ").split()))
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
        if match["display"] or is_formula(match["inline"] or "", ""):
            return mathml(unescape(match["display"] or match["inline"]), bool(match["display"]))
        return match[0]

    return IN_HTML.sub(replace, html)
