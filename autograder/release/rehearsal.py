"""Runs a master's cells in this process, and packs the numbers of its checks.

`check_numbers.py` starts it, with the cells on standard input and a file for the answer.
"""

import json
import os
import sys
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from olslib.check import Score, load, released


def rehearse(cells: list[tuple[str, str, str | None]]) -> tuple[str, list[tuple[str, str]]]:
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    shell.display_formatter.active_types = []  # type: ignore[union-attr]
    shell.extension_manager.load_extension("olslib")  # type: ignore[union-attr]
    problems, faults, earlier = {}, [], ""
    for place, source, label in cells:
        ran = shell.run_cell(source)
        error = ran.error_before_exec or ran.error_in_exec
        if label is None:
            earlier = earlier or (f" Before it, {place} raised {_said(error)}" if error else "")
            continue
        try:
            ran.raise_error()
            problems[label] = released.numbers(ran.result)
            _try_as_a_student(shell, label, problems[label], ran.result)
        except Exception as error:
            faults.append((place, f"its check cannot be released. {_said(error)}{earlier}"))
    return released.packed(problems), faults


def _try_as_a_student(shell: InteractiveShell, label: str, checks: list, score: Score) -> None:
    load(released.packed({label: checks}))
    again = eval("problem(label)", shell.user_ns, {"problem": released.problem, "label": label})
    if again < score:
        raise ValueError("The master's answer passes the check, but not the check's numbers.")


def _said(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".rstrip(": .") + "."


if __name__ == "__main__":
    os.environ["MPLBACKEND"] = "agg"
    Path(sys.argv[1]).write_text(json.dumps(rehearse(json.load(sys.stdin))))
