"""An assignment's grades as they stand. Nothing here runs anyone's code."""

from autograder.course import Course
from autograder.errors import CourseError
from autograder.grading.standing import read_work
from autograder.grading.store import stored_students
from autograder.grading.writer import open_ledger, open_writer
from autograder.locks import assignment_lock
from autograder.reading import read_master
from autograder.results import Grade


def refresh(course: Course, hw: str) -> list[Grade]:
    """Everyone's grade as it stands, with the feedback, grades.csv and the report to match."""
    master = read_master(course, hw)
    if not is_graded(course, hw):
        raise CourseError(f"{hw} has not been graded yet. Run `olscourse grade {hw}` first.")
    with open_writer(course, master) as writer:
        students = writer.standings.students()
        grades = [writer.publish(read_work(course, hw, student)) for student in students]
        writer.summarise(grades)
    return grades


def is_graded(course: Course, hw: str) -> bool:
    return bool(stored_students(course, hw))


def sync_assignment(course: Course, hw: str) -> None:
    """Records the master's cells and points in the gradebook. Manual marks are kept."""
    master = read_master(course, hw)
    with assignment_lock(course, hw), open_ledger(course, hw) as ledger:
        ledger.sync(master)
