"""The release folder on disk."""

import tempfile
from pathlib import Path

from autograder.course import Course


def released_files(course: Course, hw: str) -> dict[str, bytes]:
    """What release/ holds now, less the litter of having been opened."""
    folder = course.release(hw)
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes() for path in paths if not course.ignores(path)
    }


def is_released(course: Course, hw: str, files: dict[str, bytes]) -> bool:
    """Whether release/ holds these files, with whichever line endings git has given them."""

    def plain(files: dict[str, bytes]) -> dict[str, bytes]:
        return {
            name: content if b"\0" in content else content.replace(b"\r\n", b"\n")
            for name, content in files.items()
        }

    return plain(files) == plain(released_files(course, hw))


def write_release(course: Course, hw: str, files: dict[str, bytes]) -> None:
    """Builds the new folder beside the old one and swaps them, so it is never half written."""
    folder = course.release(hw)
    folder.parent.mkdir(parents=True, exist_ok=True)
    shared = course.setting("CourseDirectory.groupshared", False)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        new = Path(scratch, "new")
        for name, content in files.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(content)
        if shared:
            for path in [new, *new.rglob("*")]:
                path.chmod(0o2775 if path.is_dir() else 0o664)
        if folder.exists():
            folder.rename(Path(scratch, "old"))
        new.rename(folder)
