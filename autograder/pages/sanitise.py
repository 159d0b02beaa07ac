"""HTML that can show text, tables, maths and embedded pictures, and do nothing else."""

import re

import nh3

MATHML = {
    *("math", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded"),
    *("mphantom", "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub"),
    *("msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover"),
}
MATHML_ATTRIBUTES = {
    *("accent", "alttext", "columnalign", "display", "displaystyle", "fence", "form", "largeop"),
    *("linethickness", "lspace", "mathcolor", "mathvariant", "maxsize", "minsize"),
    *("movablelimits", "notation", "rspace", "scriptlevel", "stretchy", "width"),
}
TAGS = (nh3.ALLOWED_TAGS - {"area", "map", "nav"}) | MATHML | {"tfoot"}
# With no `position` here, and no `class` or `id` below, nothing can cover a mark or pose as one.
STYLES = {
    *("background", "background-color", "color", "font-family", "font-size", "font-style"),
    *("font-weight", "text-align", "text-decoration", "vertical-align", "white-space"),
    *("border", "border-bottom", "border-collapse", "border-left", "border-radius", "border-top"),
    *("padding", "padding-left", "padding-right", "width", "max-width", "min-width"),
    *("margin", "margin-left", "margin-top", "line-height", "overflow-wrap", "overflow-x"),
    *("display", "flex", "flex-wrap", "gap", "align-items", "table-layout", "overflow-y"),
}
PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,")
LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
FUNCTION_OR_ESCAPE = re.compile(r"\\|(?<!rgb)(?<!rgba)(?<!var)(?<!light-dark)(?<!color-mix)\(")


def _allowed(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if PICTURE.match(value) else None
    if attribute == "href":
        # In the Formgrader a relative link would open a student's file with the marker's login.
        return value if LINK.match(value) else None
    if attribute == "style" and FUNCTION_OR_ESCAPE.search(value):
        return None
    return value


_cleaner = nh3.Cleaner(
    tags=TAGS,
    attributes={
        "*": {"style", "title"},
        "a": {"href"},
        "details": {"open"},
        "img": {"src", "alt", "width", "height"},
        "ol": {"start"},
        **dict.fromkeys(["td", "th"], {"colspan", "rowspan"}),
        **dict.fromkeys(MATHML, MATHML_ATTRIBUTES),
    },
    attribute_filter=_allowed,
    filter_style_properties=STYLES,
    url_schemes={"http", "https", "mailto", "data"},
)


def sanitise(html: str) -> str:
    # JSON can carry half of a surrogate pair, which is not text.
    return _cleaner.clean(html.encode(errors="replace").decode())
