"""A folder that no LMS wrote: a notebook, a zip or a folder for each student, named after them."""

import re
from collections import Counter
from pathlib import PurePosixPath

from autograder.lms.download import File
from autograder.lms.record import Attempt
from autograder.lms.sorting import Placed, Sorted


def sort_plain(files: list[File], hw: str, notebooks: list[str], other_hw: list[str]) -> Sorted:
    result = Sorted("folder")
    ours = tuple(name.lower() for name in (hw, *notebooks))
    depth = _wrappers(files, ours)
    paths = {file: file.parts[depth:] or file.parts[-1:] for file in files}
    owners = {parts[0] for parts in paths.values() if is_work(parts[-1])}
    ids = {top: _student(top, ours) for top in owners}
    shared = Counter(ids.values())
    for file, (top, *rest) in paths.items():
        if top not in ids:
            result.left[file.path] = "not a notebook, a zip, or in a folder that has one"
        elif not ids[top] or ids[top].lower() in ours:
            result.left[file.path] = "its name does not say whose it is; call it STUDENT.ipynb"
        elif shared[ids[top]] > 1:
            result.left[file.path] = f"more than one file or folder is named for {ids[top]}"
        elif len(rest) > 1 and rest[0] in other_hw:
            result.left[file.path] = f"part of {rest[0]}"
        else:
            parts = rest[1:] if len(rest) > 1 and rest[0] == hw else rest
            if not parts:
                # The name only said whose it is, so it can take the name that the grader expects.
                alone = len(notebooks) == 1 and top.lower().endswith(".ipynb")
                parts = [f"{notebooks[0]}.ipynb" if alone else top]
            result.placed.append(Placed(ids[top], Attempt("folder"), tuple(parts), file))
    return result


def is_work(name: str) -> bool:
    return name.lower().endswith((".ipynb", ".zip"))


def _student(top: str, ours: tuple[str, ...]) -> str:
    """`ann` from ann/, ann.ipynb, ann_hw02.ipynb or hw02-ann.zip. "" from hw02 (1).ipynb."""
    stem = PurePosixPath(top).stem if is_work(top) else top
    name = f"(?:{'|'.join(map(re.escape, sorted(ours, key=len, reverse=True)))})"
    if re.fullmatch(rf"{name}(-[0-9]| ?\([0-9]+\))|untitled[0-9]*", stem, re.IGNORECASE):
        return ""
    return re.sub(rf"^{name}[-_ ]+|[-_ ]+{name}$", "", stem, flags=re.IGNORECASE).strip()


def _wrappers(files: list[File], ours: tuple[str, ...]) -> int:
    """How many folders enclose the whole class, as opposed to one student's work."""
    depth = 0
    while True:
        # A class list or a note may lie beside the folder.
        files = [file for file in files if len(file.parts) > depth + 1 or is_work(file.path)]
        if len({file.parts[: depth + 1] for file in files}) != 1:
            break
        inside = [file.parts[depth + 1 :] for file in files]
        work = [parts for parts in inside if parts and is_work(parts[-1])]
        tops = {parts[0] for parts in work}
        others = {top for top in tops if _student(top, ours).lower() not in ("", *ours)}
        lone_notebook = len(work) == 1 and len(work[0]) == 1
        # A student's folder has the homework under its own name, and perhaps one more notebook.
        named = any(PurePosixPath(top).stem.lower() in ours for top in tops)
        if not work or lone_notebook or (named and len(others) <= 1):
            break
        depth += 1
    return depth
