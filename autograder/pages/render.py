"""The templates, and the filters that they use."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autograder.master import Question
from autograder.pages import markup
from autograder.wording import counted, duration, number

STATED_POINTS = re.compile(r"\s*[(\[][\d.]+ *(?:points?|pts?|marks?)[)\]]", re.IGNORECASE)


def name(question: Question) -> Markup:
    """A question's title less its points, which pages show beside it."""
    return markup.inline(STATED_POINTS.sub("", question.title))


_environment = Environment(
    loader=PackageLoader("autograder.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.filters.update(
    name=name,
    number=number,
    counted=counted,
    duration=duration,
    code=markup.code,
    markdown=markup.markdown,
    comment=markup.comment,
    inline=markup.inline,
    message=markup.message,
    output=markup.output,
)


def render(template: str, **values: Any) -> str:
    page = _environment.get_template(template).render(values)
    return page.encode(errors="replace").decode()  # a student's text may hold lone surrogates
