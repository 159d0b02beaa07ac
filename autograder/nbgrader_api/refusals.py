"""Our errors, as nbgrader's commands and the Formgrader show their own."""

from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader.converters import BaseConverter, NbGraderException

from autograder.errors import CourseError


@contextmanager
def reported_by(converter: BaseConverter) -> Iterator[None]:
    try:
        yield
    except CourseError as error:
        converter.log.error(error.message)
        raise NbGraderException(error.message) from None
