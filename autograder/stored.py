"""The small JSON records that commands leave for their next run."""

import json
from pathlib import Path
from typing import Any

from autograder.errors import CourseError

VERSION = 1


def read_record(path: Path) -> dict[str, Any]:
    """The record at `path`, or an empty one if there is none yet."""
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        version = record.pop("version")
    except (ValueError, KeyError, TypeError, AttributeError):
        raise CourseError(f"{path} is damaged. Delete it and run the command again.") from None
    if version != VERSION:
        raise CourseError(f"{path} was written by a newer olslib. Upgrade olslib to go on.")
    return record


def write_record(path: Path, record: dict[str, Any]) -> None:
    text = json.dumps({"version": VERSION, **record}, indent=1, ensure_ascii=False)
    write_whole(path, f"{text}\n".encode())


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that a full disk or a kill leaves the old one, never half of the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error
