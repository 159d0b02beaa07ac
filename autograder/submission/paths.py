"""Points a path on the student's own computer, or on Colab, at the file beside the notebook."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.submission.repaired import Repaired

PERSONAL = r"(?:[A-Za-z]:|~|/(?:Users|home|content|kaggle|Volumes))[/\\]"
QUOTED_PATH = re.compile(rf"""(["']){PERSONAL}(?:[^"'\n]{{0,250}}[/\\])?([^"'\n/\\]{{1,250}})\1""")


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
