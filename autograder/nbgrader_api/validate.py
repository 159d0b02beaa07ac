"""Validation that calls no unjudged answer a success, and the server extension for its button."""

from html import escape
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.server_extensions.validate_assignment import handlers
from nbgrader.utils import setenv
from nbgrader.validator import Validator

from olslib.notebook.validation import UNJUDGED

# The dialog can open only with "Success!" or "The following cell failed:", so that is hidden.
STYLE = (
    "<style>.validation-failed > div:nth-child(-n + 2) {display: none}"
    ".validation-failed pre {white-space: pre-wrap}</style>"
)


class Truthful(Validator):
    """For `nbgrader validate`."""

    def _preprocess(self, nb: NotebookNode) -> NotebookNode:
        nb = super()._preprocess(nb)
        self.cells = [cell for cell in nb.cells if cell.cell_type == "code"]
        return nb

    def _print_num_failed(self, num_failed: int) -> None:
        if num_failed or not self._unjudged():
            super()._print_num_failed(num_failed)
        else:
            self.stream.write("No test failed, but the answers named above may still be wrong.\n")

    def _unjudged(self) -> str:
        printed = "".join(out.get("text", "") for cell in self.cells for out in cell.outputs)
        return "\n".join(dict.fromkeys(line for line in printed.split("\n") if UNJUDGED in line))


class Summarising(Truthful):
    """For the button, which shows the homework's own summary."""

    def validate(self, filename: str) -> dict[str, Any]:
        with setenv(JPY_SESSION_NAME=str(Path(filename).resolve())):  # for the written answers
            results = super().validate(filename)
        if results.keys() - {"failed"}:  # a locked cell was changed
            return results
        if summary := self._summary():
            return {"failed": [_entry(summary)]}
        if unjudged := self._unjudged():
            return {"failed": [_entry(unjudged), *results.get("failed", [])]}
        return results

    def _summary(self) -> str:
        cells = (cell for cell in self.cells if "check.summary(outline=" in cell.source)
        shown = [out for cell in cells for out in cell.outputs if "execution_count" in out]
        return shown[-1].data["text/plain"] if shown else ""


def _entry(text: str) -> dict[str, str]:
    return {"source": "", "error": STYLE + escape(text), "raw_error": text}


def _load_jupyter_server_extension(server: Any) -> None:
    handlers.Validator = Summarising  # nbgrader has no setting for it
