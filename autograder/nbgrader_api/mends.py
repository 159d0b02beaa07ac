"""Mends four things in nbgrader that no setting reaches. Importing this module applies them."""

from pathlib import Path
from typing import Any

from nbgrader.apps import api, validateapp
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import URL, make_url

from autograder.course import Course
from autograder.errors import CourseError
from autograder.grading.records import is_graded, up_to_date
from autograder.nbgrader_api.refusals import Refusal
from autograder.nbgrader_api.validate import Truthful

STOCK_AUTOGRADED = api.NbGraderAPI.get_autograded_students
STOCK_CAPTURE = api.capture_log


def _autograded(formgrader: api.NbGraderAPI, assignment_id: str) -> set[str]:
    """The students whom the Formgrader does not list as "needs autograding".

    nbgrader goes by timestamps, which an LMS may not give, and overlooks a change to the master.
    """
    course = Course(formgrader.coursedir.root, formgrader.config)
    is_ours = "autograder." in str(course.setting("Autograde.exporter_class", ""))
    if not (is_ours and is_graded(course, assignment_id)):
        return STOCK_AUTOGRADED(formgrader, assignment_id)
    with formgrader.gradebook as gradebook:
        times = {s.student_id: s.timestamp for s in gradebook.assignment_submissions(assignment_id)}
    try:
        return up_to_date(course, assignment_id, times)
    except CourseError:  # the Autograde button will name the cause
        return set()


def _capture_log(app: Any) -> dict[str, Any]:
    """A refusal of ours is in the log already, and its traceback would only bury it."""
    result = STOCK_CAPTURE(app)
    if f"\n{Refusal.__module__}.{Refusal.__name__}: " in result.get("error", ""):
        del result["error"]
        result["log"] = result.get("log", "").replace(". Run ", ".\nRun ")  # the box does not wrap
    return result


def _gradebook_url(folders: CourseDirectory) -> str:
    """nbgrader pastes the course's path into a URL, where `?` and `%` have meanings."""
    path = Path(folders.root, "gradebook.db").absolute()
    if make_url(plain := f"sqlite:///{path}").database == str(path):
        return plain
    return URL.create("sqlite", database=path.as_uri(), query={"uri": "true"}).render_as_string()


api.NbGraderAPI.get_autograded_students = _autograded
api.capture_log = _capture_log
validateapp.Validator = Truthful
CourseDirectory._db_url_default = _gradebook_url
