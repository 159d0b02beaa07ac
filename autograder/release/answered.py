"""A released notebook with answers typed into it."""

import json
from collections.abc import Mapping

from autograder.master import ANSWERS, MasterNotebook


def model_answers(notebook: MasterNotebook) -> dict[str, str]:
    """The master's own answers by cell id."""
    return {cell.id: cell.source for cell in notebook.cells if cell.kind in ANSWERS}


def answered(released: bytes, answers: Mapping[str, str]) -> bytes:
    notebook = json.loads(released)
    for number, cell in enumerate(notebook["cells"], 1):
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cell["source"] = answers.get(name, answers.get(f"(cell {number})", cell["source"]))
    return json.dumps(notebook, indent=1).encode()
