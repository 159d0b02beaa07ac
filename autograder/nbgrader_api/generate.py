"""nbgrader's `generate_assignment`, in memory: no folder or gradebook is touched."""

import logging
from contextlib import chdir
from copy import deepcopy
from pathlib import Path

import nbformat
from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files

from autograder.course import Course

# nbgrader logs a traceback before it raises; the caller reports the cause once, by cell.
SILENT = logging.Logger("generate", logging.CRITICAL)


class Generator:
    """Makes student versions with the steps and settings of the course's own nbgrader."""

    def __init__(self, course: Course) -> None:
        self.course = course
        config = deepcopy(course.config)
        config.SaveCells.enabled = False
        directory = CourseDirectory(root=str(course.root))
        converter = GenerateAssignment(coursedir=directory, config=config, log=SILENT)
        self._exporter = NotebookExporter(config=converter.config, log=SILENT)
        for step in converter.preprocessors:
            self._exporter.register_preprocessor(step)

    def other_files(self, hw: str) -> list[Path]:
        """The files that are released as they are."""
        found = find_all_files(str(self.course.source(hw)), [*self.course.ignored, "*.ipynb"])
        return sorted(map(Path, found))

    def student_version(self, hw: str, name: str, master: NotebookNode) -> NotebookNode:
        resources = {
            "metadata": {"name": name, "path": str(self.course.source(hw))},
            "nbgrader": {"assignment": hw, "notebook": name, "student": "."},
        }
        with chdir(self.course.root):  # settings name files relative to it
            text, _ = self._exporter.from_notebook_node(master, resources)
        return nbformat.reads(text, as_version=4)
