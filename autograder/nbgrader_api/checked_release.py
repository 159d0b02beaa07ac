"""Stops `nbgrader generate_assignment`, and the Formgrader's button, from releasing a secret."""

from fnmatch import fnmatchcase
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment

from autograder.course import Course
from autograder.nbgrader_api.refusals import reported_by
from autograder.release.build import build, tidy
from autograder.release.problems import refuse


class CheckedRelease(NotebookExporter):
    """Named by `c.GenerateAssignment.exporter_class`. It is made before the old release goes."""

    def __init__(self, parent: GenerateAssignment, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        course = Course(parent.coursedir.root, parent.config)
        with reported_by(parent):
            for hw in course.assignments():
                if fnmatchcase(hw, parent.coursedir.assignment_id):
                    refuse(course, hw, build(course, hw).problems)

    def _preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        nb, resources = super()._preprocess(nb, resources)
        return tidy(nb), resources
