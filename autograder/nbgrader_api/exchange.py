"""nbgrader's own release of feedback."""

import glob
import logging

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory

from autograder.course import Course
from autograder.errors import CourseError


def release_feedback(course: Course, hw: str, students: list[str]) -> None:
    quiet = logging.Logger(__name__)
    quiet.addHandler(logging.NullHandler())
    folders = CourseDirectory(config=course.config, root=str(course.root), assignment_id=hw)
    release = ExchangeFactory(config=course.config).ReleaseFeedback(
        coursedir=folders, config=course.config, log=quiet
    )
    for student in students:
        folders.student_id = glob.escape(student)
        try:
            release.start()
        except ExchangeError as error:
            raise CourseError(f"The exchange refused the feedback: {error}") from error
