"""Lets the code find the files that were handed in, when their paths or names have changed."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.submission.repaired import Repaired

PERSONAL = r"(?:[A-Za-z]:|~|/(?:Users|home|content|kaggle|Volumes))[/\\]"
QUOTED_PATH = re.compile(rf"""(["']){PERSONAL}(?:[^"'\n]{{0,250}}[/\\])?([^"'\n/\\]{{1,250}})\1""")
# Canvas numbers each file of a second attempt, and so does a browser each second download.
NUMBERED = re.compile(r"(?P<stem>.+?)(?:-\d{1,3}| ?\(\d{1,3}\))(?P<suffix>\.[\w.]+)")


def restore_names(repaired: Repaired, files: dict[str, bytes], tests: str) -> dict[str, bytes]:
    """`files`, with `shapes-1.py` as `shapes.py` if the code or the tests use only that name."""
    modules = [
        data.decode(errors="replace") for name, data in files.items() if name.endswith(".py")
    ]
    code = "\n".join(
        [tests, *modules, *(c.source for c in repaired.cells if c.cell_type == "code")]
    )

    def is_used(name: str) -> bool:
        word = re.escape(PurePosixPath(name).name.removesuffix(".py"))
        return bool(re.search(rf"\b{word}\b", code))

    restored = dict(files)
    latest_first = sorted(files, key=lambda name: (len(name), name), reverse=True)
    for name in filter(NUMBERED.fullmatch, latest_first):
        original = name
        while not is_used(original) and (numbered := NUMBERED.fullmatch(original)):
            original = numbered["stem"] + numbered["suffix"]
        if original not in restored and is_used(original):
            restored[original] = restored.pop(name)
            repaired.repairs["renamed"].append(original)
    return restored


def localise_paths(repaired: Repaired, files: list[str]) -> None:
    def local(path: re.Match) -> str:
        found = {file for file in files if PurePosixPath(file).name == path[2]}
        if len(found) != 1:
            return path[0]
        repaired.repairs["paths"].append(path[2])
        return f"{path[1]}{found.pop()}{path[1]}"

    for index, cell in enumerate(repaired.cells if files else ()):
        if cell.cell_type == "code" and cell.kind != "test":
            repaired.cells[index] = replace(cell, source=QUOTED_PATH.sub(local, cell.source))
