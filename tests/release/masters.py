"""A small plain nbgrader course, to be changed one cell at a time."""

from pathlib import Path

import nbformat
from nbformat import v4

from autograder.course import Course

REPOSITORY = Course(Path(__file__).parents[2])
SOLUTION = "total = sum(value * value for value in values)\n    return total / len(values)"
HIDDEN = "assert mean_square([7, 11, 13]) == 113"
SCHEME = "One point for naming the outlier, and one for saying that it is squared."
MODEL = "A single large value dominates the sum of squares."


def graded(name, points=None, **flags):
    meta = {"grade_id": name, "schema_version": 3}
    meta |= {"grade": False, "solution": False, "locked": False, "task": False} | flags
    return {"nbgrader": meta if points is None else meta | {"points": points}}


def cells():
    """The master's cells by name. The outputs are those of having run it."""
    printed = v4.new_output("stream", text="the answer is 113\n")
    return {
        "title": v4.new_markdown_cell("# Squares\n\nThis homework is worth **10 points**."),
        "setup": v4.new_code_cell("values = [1, 2, 3]", metadata=graded("setup", locked=True)),
        "first": v4.new_markdown_cell(
            "## The mean square (6 points)\n\nCompute $\\frac{1}{n}\\sum_{i=1}^n x_i^2$."
        ),
        "answer": v4.new_code_cell(
            "def mean_square(values):\n"
            f"    ### BEGIN SOLUTION\n    {SOLUTION}\n    ### END SOLUTION",
            metadata=graded("answer", solution=True),
            outputs=[printed],
            execution_count=2,
        ),
        "test": v4.new_code_cell(
            "assert mean_square([1, 3]) == 5\n"
            f"### BEGIN HIDDEN TESTS\n{HIDDEN}\n### END HIDDEN TESTS",
            metadata=graded("test", 6, grade=True, locked=True),
        ),
        "second": v4.new_markdown_cell("## Outliers (4 points)\n\nWhy is $\\bar{x}$ more robust?"),
        "written": v4.new_markdown_cell(
            f"=== BEGIN SOLUTION ===\n{MODEL}\n=== BEGIN MARK SCHEME ===\n{SCHEME}\n"
            "=== END MARK SCHEME ===\n=== END SOLUTION ===",
            metadata=graded("written", 4, grade=True, solution=True),
        ),
    }


def write_course(root, master=None, config="", **metadata):
    master = master or cells()
    for name, cell in master.items():
        cell.id = name
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = v4.new_notebook(cells=[*master.values()], metadata={"kernelspec": kernel} | metadata)
    folder = root / "source" / "squares"
    folder.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, folder / "squares.ipynb")
    (root / "nbgrader_config.py").write_text(f"c = get_config()\n{config}\n")
    return Course(root)
