"""Puts sorted files into submitted/, and keeps whatever they take the place of."""

import errno
import re
import shutil
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from hashlib import sha256
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.lms.download import File
from autograder.lms.record import Attempt, Record
from autograder.lms.sorting import Placed, Sorted

NOTEBOOK = re.compile(r"\.(ipynb|zip|json)", re.IGNORECASE)
# nbgrader uses a student's id as a folder's name and inside glob patterns.
STUDENT_ID = re.compile(r'[^.\s/\\:*?"<>|\x00-\x1f][^/\\:*?"<>|\x00-\x1f]{0,127}')
# Why one file's name can be refused. Any other failure to write is the disk's, and stops us.
BAD_NAME = (
    errno.EEXIST,
    errno.ENOTDIR,
    errno.EISDIR,
    errno.ENAMETOOLONG,
    errno.EINVAL,
    errno.EILSEQ,
)


@dataclass
class Filed:
    new: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    superseded: list[str] = field(default_factory=list)  # we already hold a later attempt

    @property
    def students(self) -> list[str]:
        return [*self.new, *self.updated, *self.unchanged, *self.superseded]


def file_all(record: Record, found: Sorted) -> Filed:
    """File each student's attempts. What cannot be filed is added to `found.left`.

    If a write fails, every move is undone, so that submitted/ and the record still agree.
    """
    students: dict[str, dict[Attempt, list[Placed]]] = defaultdict(lambda: defaultdict(list))
    for item in found.placed:
        students[item.student][item.attempt].append(item)
    spelling = {name.casefold(): name for name in record.course.students(record.hw)}
    filed = Filed()
    record.folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=record.folder) as scratch, ExitStack() as undo:
        for student, attempts in sorted(students.items()):
            files = [item.file for items in attempts.values() for item in items]
            problem = _problem(student, list(attempts), spelling)
            if not problem and student in record.attempts:
                problem = _damage(files)
            if problem:
                found.left |= {file.path: problem for file in files}
                continue
            unpacked = dict(
                _unpack(attempt, items, Path(scratch, student, str(n)), found.left)
                for n, (attempt, items) in enumerate(attempts.items())
            )
            _file_student(record, student, unpacked, filed, undo)
        if filed.students:
            record.save()
        undo.pop_all()
    return filed


def _problem(student: str, attempts: list[Attempt], spelling: dict[str, str]) -> str:
    if not STUDENT_ID.fullmatch(student) or len(student.encode()) > 255:
        return f"{student!r} cannot be the name of a student's folder"
    # On macOS and Windows the two would share a folder.
    if (other := spelling.setdefault(student.casefold(), student)) != student:
        return f"{student} and {other} differ only in letter case; rename one"
    undated = [a for a in attempts if a.source == "brightspace" and not a.time]
    if undated and len(attempts) > 1:
        return "cannot read the dates to tell the latest attempt; download with English as language"
    return ""


def _damage(files: list[File]) -> str:
    """Part of an attempt would pass for a new attempt, and displace the whole one."""
    for file in files:
        try:
            if not file.problem:
                file.read()
        except OSError as error:
            cause = error.strerror or error
            return f"what was collected before stays, since {file.parts[-1]} is unreadable: {cause}"
    return ""


def _unpack(
    attempt: Attempt, items: list[Placed], folder: Path, left: dict[str, str]
) -> tuple[Attempt, Path]:
    """Write one attempt into `folder`, and give it the digest by which we know it again."""
    folder.mkdir(parents=True)
    digest = sha256(f"{attempt.source} {attempt.time} {attempt.serial}".encode())
    has_notebook = False
    for item in sorted(items, key=lambda item: item.parts):
        target = folder.joinpath(*(re.sub(r'[:*?"<>|\\\x00-\x1f]', "_", p) for p in item.parts))
        try:
            if item.file.problem or ".." in item.parts:
                raise OSError(item.file.problem or "its path leaves the folder")
            content = item.file.read()
        except OSError as error:
            left[item.file.path] = error.strerror or str(error)
            continue
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as stream:
                stream.write(content)
        except OSError as error:
            if error.errno not in BAD_NAME:
                raise OSError(error.errno, error.strerror, item.file.path) from error
            left[item.file.path] = str(error.strerror)
            continue
        digest.update(f"{item.parts} {len(content)}".encode() + content)
        has_notebook |= bool(NOTEBOOK.search(target.name))
    return replace(attempt, has_notebook=has_notebook, digest=digest.hexdigest()[:16]), folder


def _file_student(
    record: Record, student: str, got: dict[Attempt, Path], filed: Filed, undo: ExitStack
) -> None:
    before = record.current(student)
    made = record.attempts.setdefault(student, [])
    known = {attempt.digest for attempt in made}
    for attempt in got:
        _insert(made, attempt)
    current = record.current(student)
    assert current is not None

    target = record.course.submitted(student, record.hw)
    if current not in got:
        filed.superseded.append(student)
    elif before and before.digest == current.digest and target.exists():
        filed.unchanged.append(student)  # so a TA's repairs survive
    else:
        (filed.updated if target.exists() else filed.new).append(student)
        if target.exists():
            _move(target, _free_shelf(record, student), undo)
        _move(got[current], target, undo)
        record.stamp(student)
    for attempt, folder in got.items():
        if attempt != current and attempt.digest not in known:
            _move(folder, _free_shelf(record, student), undo)


def _insert(made: list[Attempt], attempt: Attempt) -> None:
    """Where the LMS gives no order, what was collected later was handed in later."""
    for n, other in enumerate(made):
        if other.digest == attempt.digest:
            made[n] = attempt  # an extension in Canvas takes its late flag off
            return
    later = [n for n, other in enumerate(made) if _is_later(other, attempt)]
    made.insert(min(later, default=len(made)), attempt)


def _is_later(one: Attempt, other: Attempt) -> bool:
    if one.source != other.source:
        return False
    if one.time and other.time:
        return datetime.fromisoformat(one.time) > datetime.fromisoformat(other.time)
    return one.serial > other.serial


def _free_shelf(record: Record, student: str) -> Path:
    places = (record.shelf(student) / str(n) for n in count(1))
    return next(place for place in places if not place.exists())


def _move(folder: Path, place: Path, undo: ExitStack) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    try:
        shutil.move(folder, place)
    except shutil.Error:  # from one disk to another it copies, and may have copied only part
        shutil.rmtree(place)
        raise
    undo.callback(shutil.move, place, folder)
