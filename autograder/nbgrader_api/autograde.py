"""Hands `nbgrader autograde`, and the Formgrader's button, over to our grader."""

from nbgrader.converters import Autograde

from autograder.course import Course, matching
from autograder.errors import CourseError
from autograder.grading.run import grade_class
from autograder.grading.settings import course_limits, course_sandbox
from autograder.grading.summary import summary
from autograder.nbgrader_api.takeover import Takeover


class Grader(Takeover):
    """Named by `c.Autograde.exporter_class`."""

    @staticmethod
    def run(converter: Autograde, course: Course, hw: str) -> None:
        if course.setting("Execute.enabled", True) in (False, "False"):
            raise CourseError("--no-execute would trust the outputs that students saved. Omit it.")
        wanted = converter.coursedir.student_id
        students = matching(set(course.students(hw)) - course.excluded_students, wanted)
        run = grade_class(
            course,
            hw,
            limits=course_limits(course),
            sandbox=course_sandbox(course),
            students=None if wanted == "*" else students or [wanted],
            force=converter.force,
        )
        for line in filter(None, summary(course, run)):
            converter.log.info(line)
