"""Hands one of nbgrader's commands, and the Formgrader's button for it, over to our code."""

from contextlib import chdir

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import BaseConverter

from autograder.course import Course, matching
from autograder.nbgrader_api.refusals import reported_by

STOCK_START = BaseConverter.start


class Takeover(NotebookExporter):
    """Naming a subclass as a command's `exporter_class` runs it in place of the whole command.

    A preprocessor would come too late: by then nbgrader has deleted the old output, followed a
    submission's links, and passed over any notebook that is renamed, zipped or damaged.
    """

    @staticmethod
    def run(converter: BaseConverter, course: Course, hw: str) -> None:
        raise NotImplementedError


def _start(converter: BaseConverter) -> None:
    if not issubclass(converter.exporter_class, Takeover):  # another course on the same server
        STOCK_START(converter)
        return
    wanted = converter.coursedir.assignment_id
    course = Course(converter.coursedir.root, converter.config)
    with reported_by(converter), chdir(course.root):
        for hw in matching(course.assignments(), wanted) or [wanted]:
            course.require(hw)
            converter.run_pre_convert_hook()
            converter.exporter_class.run(converter, course, hw)
            converter.run_post_convert_hook()


BaseConverter.start = _start
