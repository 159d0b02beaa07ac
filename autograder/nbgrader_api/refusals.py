"""Our errors, as nbgrader's commands and the Formgrader show their own."""

from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader.converters import BaseConverter, NbGraderException

from autograder.errors import CourseError, file_error


@contextmanager
def reported_by(converter: BaseConverter) -> Iterator[None]:
    try:
        yield
    except (CourseError, OSError) as error:
        message = (file_error(error) if isinstance(error, OSError) else error).message
        converter.log.error(message)
        raise NbGraderException(message) from None
