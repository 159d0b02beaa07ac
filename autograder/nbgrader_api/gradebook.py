"""Opens nbgrader's gradebook."""

from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader.api import Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from sqlalchemy import create_engine, inspect, make_url
from sqlalchemy.exc import DBAPIError

from autograder.course import Course
from autograder.errors import CourseError
from autograder.locks import gradebook_lock


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    """The course's gradebook, made if there is none."""
    try:
        with gradebook_lock(course):
            _stamp_if_new(course.db_url)
            gradebook = Gradebook(course.db_url, course.course_id)
        with gradebook:
            yield gradebook
    except DBAPIError as error:
        raise CourseError(
            f"The gradebook {make_url(course.db_url).database} cannot be used: {error.orig}. "
            "Close any program that holds it, restore it from a copy, or, if an older nbgrader "
            "made it, run `nbgrader db upgrade`."
        ) from error


def _stamp_if_new(url: str) -> None:
    """nbgrader would run `alembic` from PATH for this, and only after making its tables."""
    engine = create_engine(url)
    with engine.begin() as connection:
        if not inspect(connection).get_table_names():
            from alembic.script import ScriptDirectory

            head = ScriptDirectory(ALEMBIC_DIR).get_current_head()
            connection.exec_driver_sql(
                f"CREATE TABLE alembic_version AS SELECT '{head}' AS version_num"
            )
    engine.dispose()
