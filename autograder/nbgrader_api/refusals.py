"""Our errors, as nbgrader's commands and the Formgrader show their own."""

from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader.converters import NbGraderException
from nbgrader.exchange import ExchangeError
from traitlets.config import LoggingConfigurable

from autograder.errors import CourseError, file_error


class Refusal(NbGraderException, ExchangeError):
    """nbgrader's commands end on either of these without a traceback."""


@contextmanager
def reported_by(app: LoggingConfigurable) -> Iterator[None]:
    try:
        yield
    except (CourseError, OSError) as error:
        message = (file_error(error) if isinstance(error, OSError) else error).message
        app.log.error(message)
        raise Refusal(message) from None
