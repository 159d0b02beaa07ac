"""Makes `nbgrader generate_feedback`, and the Formgrader's button, write our pages."""

from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import GenerateFeedback

from autograder.course import Course
from autograder.grading.records import is_graded, refresh
from autograder.nbgrader_api.refusals import reported_by


class Feedback(Exporter):
    """Named by `c.GenerateFeedback.exporter_class`, and takes over the loop as `Grader` does.

    The stock loop would keep a page that lacks the latest marks, and pass over unreadable work.
    """

    def __init__(self, parent: GenerateFeedback, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        parent.convert_notebooks = partial(_generate, parent)


def _generate(converter: GenerateFeedback) -> None:
    """Only pages whose marks have changed are rewritten, so the whole class is always done."""
    course = Course(converter.coursedir.root, converter.config)
    wanted = converter.coursedir.assignment_id
    names = [hw for hw in course.assignments() if fnmatchcase(hw, wanted) and is_graded(course, hw)]
    converter.run_pre_convert_hook()
    for hw in names or [wanted]:
        with reported_by(converter):
            refresh(course, hw)
        converter.log.info("The feedback, grades.csv and the report of %s are up to date.", hw)
    converter.run_post_convert_hook()
