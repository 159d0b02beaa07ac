"""A Markdown cell as JupyterLab shows it: its headings, links and words."""

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
_MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)


def rendered(source: str) -> BeautifulSoup:
    return BeautifulSoup(_MARKDOWN.render(source), "html.parser")


def level(heading: Tag) -> int:
    return HEADINGS.index(heading.name) + 1
