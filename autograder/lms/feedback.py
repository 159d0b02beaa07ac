"""Feedback on its way back: a zip in the LMS's own naming, or through the exchange."""

import io
import zipfile
from collections import Counter
from pathlib import Path

from autograder.course import RECEIPTS, SECRET, Course
from autograder.lms.record import Record


def pages(course: Course, student: str, hw: str) -> list[Path]:
    """The feedback pages alone: nbgrader may copy other files into their folder."""
    names = [f"{notebook.stem}.html" for notebook in course.masters(hw)]
    return [page for name in names if (page := course.feedback(student, hw) / name).is_file()]


def feedback_zip(record: Record, lms: str, students: list[str]) -> tuple[bytes, list[str]]:
    """The zip, and who is in it. A page takes the name that its student's upload came with."""
    buffer, included = io.BytesIO(), []
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in students:
            attempt, theirs = record.through(student, lms), pages(record.course, student, record.hw)
            if attempt and theirs:
                included.append(student)
                for page in theirs:
                    archive.write(page, f"{attempt.prefix}{page.stem}-feedback.html")
    return buffer.getvalue(), included


def return_by_exchange(course: Course, hw: str, students: list[str]) -> dict[str, str]:
    """Release feedback, and say whose was held back and why."""
    from autograder.nbgrader_api.exchange import release_feedback

    # The exchange files feedback under a key that came with the submission.
    keys = {student: _key(course, student, hw) for student in students}
    holders = Counter(keys.values())
    held = {}
    for student, key in keys.items():
        if not key:
            held[student] = "not handed in through the exchange, or not graded since"
        elif holders[key] > 1:
            held[student] = f"another submission has the same {SECRET}; ask both to submit again"
    release_feedback(course, hw, [student for student in students if student not in held])
    return held


def _key(course: Course, student: str, hw: str) -> bytes:
    folder = course.feedback(student, hw)
    complete = all((folder / name).is_file() for name in RECEIPTS)
    return (folder / SECRET).read_bytes().strip() if complete else b""
