"""Makes `nbgrader generate_assignment`, and the Formgrader's button, write our release."""

from fnmatch import fnmatchcase

from nbgrader.converters import GenerateAssignment

from autograder.course import Course
from autograder.grading.records import sync_assignment
from autograder.nbgrader_api.takeover import Takeover
from autograder.release.build import build
from autograder.release.folder import released_files, write_release
from autograder.release.problems import refuse


class CheckedRelease(Takeover):
    """Named by `c.GenerateAssignment.exporter_class`.

    The stock command releases what lies between misspelt markers. It also deletes the old release
    first, and then fails if a cell was added after grading.
    """

    @staticmethod
    def run(converter: GenerateAssignment, course: Course, hw: str) -> None:
        if course.release(hw).exists() and not converter.force:
            converter.log.info("%s is left as it was. Add --force.", course.release(hw))
            return
        made = build(course, hw)
        refuse(course, hw, made.problems)
        if not converter.no_database:
            sync_assignment(course, hw)

        def is_asked_for(name: str) -> bool:
            wanted = f"{converter.coursedir.notebook_id}.ipynb"
            return not name.endswith(".ipynb") or fnmatchcase(name, wanted)

        old = {name: d for name, d in released_files(course, hw).items() if not is_asked_for(name)}
        new = {name: data for name, data in made.files.items() if is_asked_for(name)}
        write_release(course, hw, old | new)
        converter.set_permissions(hw, ".")
        converter.log.info("Wrote %s.", course.release(hw))
