"""Hands `nbgrader autograde`, and the Formgrader's button, over to our grader."""

from fnmatch import fnmatchcase

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import Autograde

from autograder.course import Course
from autograder.errors import CourseError
from autograder.grading.run import grade_class
from autograder.grading.settings import course_limits, course_sandbox
from autograder.grading.summary import summary
from autograder.nbgrader_api.refusals import reported_by

STOCK_START = Autograde.start


class Grader(NotebookExporter):
    """Naming this in `c.Autograde.exporter_class` imports this module and chooses our grader.

    A preprocessor would come too late: by then nbgrader has followed the submission's links, and
    has passed over or refused any notebook that is renamed, zipped, in a subfolder or damaged.
    """


def _start(converter: Autograde) -> None:
    """Other courses on the same server keep the stock grader."""
    (_autograde if converter.exporter_class is Grader else STOCK_START)(converter)


Autograde.start = _start


def _autograde(converter: Autograde) -> None:
    directory = converter.coursedir
    course = Course(directory.root, converter.config)
    with reported_by(converter):
        if course.setting("Execute.enabled", True) in (False, "False"):
            raise CourseError("--no-execute would trust the outputs that students saved. Omit it.")
        wanted = directory.assignment_id
        for hw in [name for name in course.assignments() if fnmatchcase(name, wanted)] or [wanted]:
            _grade(converter, course, hw)


def _grade(converter: Autograde, course: Course, hw: str) -> None:
    wanted = converter.coursedir.student_id
    students = [
        student
        for student in course.students(hw)
        if (student == wanted or fnmatchcase(student, wanted))
        and student not in course.excluded_students
    ]
    converter.run_pre_convert_hook()
    run = grade_class(
        course,
        hw,
        limits=course_limits(course),
        sandbox=course_sandbox(course),
        students=None if wanted == "*" else students or [wanted],
        force=converter.force,
    )
    converter.run_post_convert_hook()
    for line in filter(None, summary(course, run)):
        converter.log.info(line)
