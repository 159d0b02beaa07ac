"""The notebook in autograded/, which the Formgrader shows to markers.

Its tests are as released, so nothing that nbgrader makes of it can give a hidden one away.
"""

import json
from itertools import count
from typing import Any

from autograder.master import MasterCell, MasterNotebook
from autograder.pages.inert import make_inert
from autograder.results import Cell


def autograded_notebook(notebook: MasterNotebook, cells: tuple[Cell, ...], stamp: str) -> str:
    masters = {cell.id: cell for cell in notebook.cells}
    executions = count(1)
    saved = []
    for number, cell in enumerate(cells, 1):
        content: dict[str, Any] = {
            "id": f"cell-{number}",
            "cell_type": "code" if cell.cell_type == "code" else "markdown",
            "metadata": _metadata(masters.get(cell.id)),
            "source": cell.source,
        }
        if cell.cell_type == "code":
            content |= {"execution_count": next(executions), "outputs": list(cell.outputs)}
        elif cell.attachments:
            content["attachments"] = cell.attachments
        saved.append(make_inert(content))
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", **notebook.kernelspec},
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
        "olscourse": stamp,
    }
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": saved})


def _metadata(cell: MasterCell | None) -> dict[str, Any]:
    if cell is None or not cell.nbgrader:
        return {}
    flags = {
        flag: bool(cell.nbgrader.get(flag)) for flag in ("grade", "solution", "locked", "task")
    }
    points = {"points": cell.points} if flags["grade"] or flags["task"] else {}
    return {"nbgrader": {"schema_version": 3, "grade_id": cell.id, **flags, **points}}
