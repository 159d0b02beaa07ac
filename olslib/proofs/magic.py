"""The `%%proof NAME` cell."""

from difflib import get_close_matches
from typing import Any

from IPython.display import display

from .display.report import AMBER, words
from .theorem import Theorem


class _Notice(str):
    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return f'<p style="color:{AMBER}">{words(self)}</p>'


def run_cell(name: str, text: str, namespace: dict[str, Any]) -> None:
    """Keep the proof's text as `NAME_proof`, and show the verdicts on it."""
    name = name.partition("#")[0].strip()
    if name.isidentifier():
        namespace[f"{name}_proof"] = text
    found = namespace.get(name)
    if isinstance(found, Theorem):
        display(found.check(text))
        return
    stated = [
        key for key, value in namespace.items() if isinstance(value, Theorem) and key[0] != "_"
    ]
    close = get_close_matches(name, stated, n=1)
    problem = (
        f"There is no theorem called '{name}'."
        if name
        else "Write the theorem's name after %%proof."
    )
    advice = (
        f"Did you mean '{close[0]}'?" if close else "Run the cell that states the theorem first."
    )
    display(_Notice(f"{problem} {advice}"))
