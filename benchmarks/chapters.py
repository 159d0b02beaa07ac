"""How long each chapter takes to run from top to bottom, in a fresh kernel."""

import argparse
import tempfile
from datetime import datetime
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks.timing import duration, heading, row

COURSE = Path(__file__).parents[1] / "course"


def seconds(cell: nbformat.NotebookNode) -> float:
    times = cell.metadata.execution
    start, end = (datetime.fromisoformat(times[f"iopub.status.{s}"]) for s in ("busy", "idle"))
    return (end - start).total_seconds()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="the first two chapters")
    paths = sorted(COURSE.glob("0*.ipynb"))[: 2 if parser.parse_args().quick else None]
    heading("Chapter", "Code cells", "All of them", "The slowest", "Which begins")
    for path in paths:
        notebook = nbformat.read(path, 4)
        with tempfile.TemporaryDirectory() as scratch:
            NotebookClient(notebook, store_widget_state=False).execute(cwd=scratch)
        cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        slowest = max(cells, key=seconds)
        times = [duration(sum(map(seconds, cells))), duration(seconds(slowest))]
        row([path.stem, len(cells), *times, f"`{slowest.source.splitlines()[0][:45]}`"])


if __name__ == "__main__":
    main()
