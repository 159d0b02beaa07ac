"""Notebook cells that can do nothing in the marker's browser, whatever shows them."""

import re
from typing import Any

from autograder.pages import markup
from autograder.pages.sanitise import sanitise

MARKUP = re.compile(r"<[A-Za-z/!?]|\]\(|\]:")  # raw HTML, a picture or a link
HARMLESS = {"text/plain", "image/png", "image/jpeg"}


def make_inert(cell: dict[str, Any]) -> dict[str, Any]:
    """The cell with its HTML sanitised and its scripts gone. Plain Markdown stays as typed."""
    cell = dict(cell)
    source = "".join(cell["source"])
    if cell["cell_type"] == "markdown" and MARKUP.search(source):
        cell["source"] = html_block(markup.markdown(source, cell.pop("attachments", None)))
    if cell["cell_type"] == "code":
        cell["outputs"] = [_inert_output(item) for item in cell["outputs"]]
    return cell


def as_html(cell: dict[str, Any]) -> str:
    """A Markdown cell as inert HTML, whether or not `make_inert` has rendered it already."""
    source = "".join(cell["source"])
    if source.startswith("<div>") and "\n" not in source:
        return sanitise(source)
    return markup.markdown(source, cell.get("attachments"))


def html_block(html: str) -> str:
    """HTML on one line, which any Markdown renderer passes on untouched."""
    return "<div>{}</div>".format(str(html).replace("\n", "&#10;"))


def _inert_output(item: dict[str, Any]) -> dict[str, Any]:
    if "data" not in item:
        return item
    data = {kind: value for kind, value in item["data"].items() if kind in HARMLESS}
    if data.keys() != item["data"].keys() and not markup.is_picture({"data": data}):
        data["text/html"] = str(markup.output(item))
    return {**item, "data": data, "metadata": {}}
