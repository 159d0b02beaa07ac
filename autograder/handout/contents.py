"""The files that make up the course for a student, by their path in the student's folder."""

from pathlib import Path

from autograder.course import Course
from autograder.material import material_root, visible_files

INDEX = "course/index.ipynb"
WORK_RECORD = ".olscourse-work.json"
GUIDES = ["docs/students.md", "docs/proofs.md"]


def reading(root: Path) -> dict[str, Path]:
    """Chapters and guides: those in `root`, or the package's where it has none."""
    home = root if (root / "course").is_dir() else material_root()
    guides = {
        name: folder / name
        for folder in (material_root(), root)
        for name in GUIDES
        if (folder / name).is_file()
    }
    return visible_files(home / "course", "course") | guides


def released(course: Course) -> list[str]:
    """The homework that has a student version."""
    folders = course.folder("release").glob("[!.]*")
    return sorted(folder.name for folder in folders if any(folder.glob("*.ipynb")))


def homework(course: Course, names: list[str]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for name in names:
        files |= visible_files(course.release(name), f"release/{name}")
    return files


def available(course: Course) -> dict[str, Path]:
    """All that can be handed out: from the folder we stand in, or else from the package."""
    # A working folder looks like a published one, but its notebooks are the student's.
    if is_workspace(course.root) or not (released(course) or (course.root / INDEX).is_file()):
        course = Course(material_root())
    return reading(course.root) | homework(course, released(course))


def is_workspace(folder: Path) -> bool:
    return (folder / WORK_RECORD).exists()
