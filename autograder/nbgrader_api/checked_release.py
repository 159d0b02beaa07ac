"""Makes `nbgrader generate_assignment`, and the Formgrader's button, release what we would."""

from fnmatch import fnmatchcase
from typing import Any

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment

from autograder.course import Course
from autograder.nbgrader_api.refusals import reported_by
from autograder.release.build import Build, build
from autograder.release.problems import refuse


class CheckedRelease(NotebookExporter):
    """Named by `c.GenerateAssignment.exporter_class`. It is made before the old release goes."""

    def __init__(self, parent: GenerateAssignment, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        course = Course(parent.coursedir.root, parent.config)
        self._builds: dict[str, Build] = {}
        with reported_by(parent):
            for hw in course.assignments():
                if fnmatchcase(hw, parent.coursedir.assignment_id):
                    self._builds[hw] = build(course, hw)
                    refuse(course, hw, self._builds[hw].problems)

    def _preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        _, resources = super()._preprocess(nb, resources)  # which fills the gradebook
        names = resources["nbgrader"]
        built = self._builds[names["assignment"]].files[f"{names['notebook']}.ipynb"]
        return nbformat.reads(built.decode(), as_version=4), resources
