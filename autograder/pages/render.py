"""The templates, and the few ways in which they format a value."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autograder.master import Question
from autograder.pages import markup

STATED_POINTS = re.compile(r"\s*[(\[][\d.]+ *(?:points?|pts?|marks?)[)\]]", re.IGNORECASE)


def name(question: Question) -> Markup:
    """A question's title less its points, which pages show beside it."""
    return markup.inline(STATED_POINTS.sub("", question.title))


def number(value: float) -> str:
    return f"{round(value, 2):g}".replace("-", "−")


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    """A length of time in its two largest units."""
    hours, minutes = divmod(max(round(seconds / 60), 1), 60)
    days, hours = divmod(hours, 24)
    parts = [(days, "day"), (hours, "hour"), (0 if days else minutes, "minute")]
    return " ".join(counted(count, unit) for count, unit in parts if count)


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
    inline=markup.inline,
    message=markup.message,
    output=markup.output,
)


def render(template: str, **values: Any) -> str:
    page = _environment.get_template(template).render(values)
    return page.encode(errors="replace").decode()  # a student's text may hold lone surrogates
