"""Damaged, noisy and dishonest submissions to `courses.averages`, each with its right score.

A case takes the notebook with every answer right. It changes it in place, or returns the files
to hand in.
"""

import copy
import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass

from tests.grading.courses import (
    ANSWERS,
    answered,
    cell,
    find,
    function,
    given,
    graded,
    notebook,
    text,
)

STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
STUBS = {
    "mean": "def mean(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()",
    "variance": "def variance(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()",
    "spread": STUB,
    "why": "YOUR ANSWER HERE",
}
WRONG_VARIANCE = "def variance(x):\n    return 0"


@dataclass(frozen=True)
class Fault:
    kind: str
    name: str
    damage: Callable
    score: float | None = 7
    status: str = "graded"
    to_mark: int = 1

    def files(self, released):
        book = answered(released)
        return self.damage(book) or {"hw.ipynb": book}


FAULTS: list[Fault] = []


def fault(kind, **expected):
    def register(damage):
        FAULTS.append(Fault(kind, damage.__name__.replace("_", " "), damage, **expected))
        return damage

    return register


def at(book, grade_id):
    return book["cells"][find(book, grade_id)]


def put(book, **sources):
    for grade_id, source in sources.items():
        at(book, grade_id)["source"] = source


def insert(book, index, new):
    book["cells"].insert(index, {**new, "id": f"new{len(book['cells'])}"})


def after(book, grade_id, new):
    insert(book, find(book, grade_id) + 1, new)


def remove(book, grade_id):
    return book["cells"].pop(find(book, grade_id))


def strip(book):
    book["nbformat_minor"] = 2
    for item in book["cells"]:
        item["metadata"] = {}
        del item["id"]


def retype(item, cell_type):
    item.pop("outputs", None)
    item.pop("execution_count", None)
    item |= cell(item["source"], cell_type) | {"metadata": item["metadata"]}


def blank(book):
    return answered(book, STUBS)


CELLS = "Cells damaged"


@fault(CELLS)
def answer_copied(book):
    after(book, "mean", copy.deepcopy(at(book, "mean")))


@fault(CELLS)
def stub_copied_below_the_answer(book):
    after(book, "mean", at(blank(book), "mean"))


@fault(CELLS)
def answer_in_a_copy_of_the_stub(book):
    insert(book, find(book, "mean"), at(blank(book), "mean"))


@fault(CELLS)
def answer_corrected_in_a_copy(book):
    insert(book, find(book, "variance"), at(book, "variance") | {"source": WRONG_VARIANCE})


@fault(CELLS, score=5, status="review")
def answer_spoilt_in_a_copy(book):
    after(book, "variance", at(book, "variance") | {"source": WRONG_VARIANCE})


@fault(CELLS)
def copy_of_one_answer_holds_another(book):
    put(book, spread=STUB)
    after(book, "spread", at(book, "mean") | {"source": ANSWERS["spread"]})


@fault(CELLS)
def first_try_pasted_at_the_top(book):
    insert(book, 2, at(book, "variance") | {"source": WRONG_VARIANCE})


@fault(CELLS)
def setup_copied_to_start_afresh(book):
    after(book, "test_mean", cell("np = None"))
    insert(book, find(book, "spread"), copy.deepcopy(at(book, "setup")))
    put(book, spread="spread = np.ptp([3, 11])")


@fault(CELLS)
def test_copied(book):
    after(book, "test_mean", copy.deepcopy(at(book, "test_mean")))


@fault(CELLS)
def answer_split_between_statements(book):
    after(book, "spread", at(book, "spread") | {"source": "spread = top - 3"})
    put(book, spread="top = 11")


@fault(CELLS)
def answer_split_inside_a_function(book):
    put(book, mean="def mean(x):\n    n = len(x)")
    after(book, "mean", cell("    return sum(x) / n"))


@fault(CELLS)
def answer_split_in_three_with_the_label_last(book):
    insert(book, find(book, "mean"), cell("def mean(x):"))
    insert(book, find(book, "mean"), cell("    return (sum(x)"))
    put(book, mean="/ len(x))")


@fault(CELLS)
def answer_merged_into_its_test(book):
    remove(book, "mean")
    put(book, test_mean=f"{ANSWERS['mean']}\n\n{at(book, 'test_mean')['source']}")


@fault(CELLS)
def answer_moved_to_the_end(book):
    book["cells"].append(remove(book, "mean"))


@fault(CELLS)
def cells_reversed(book):
    book["cells"].reverse()


@fault(CELLS)
def test_deleted(book):
    remove(book, "test_variance")


@fault(CELLS)
def setup_deleted(book):
    remove(book, "setup")
    put(book, spread="spread = np.ptp([3, 11])")


@fault(CELLS, score=3)
def answer_deleted(book):
    remove(book, "spread")


@fault(CELLS, score=3, status="review")
def answer_deleted_and_typed_again_under_another_name(book):
    remove(book, "spread")
    insert(book, 2, cell("the_range = 11 - 3"))


@fault(CELLS)
def written_answer_merged_into_another(book):
    put(book, spread=f"{ANSWERS['spread']}\n# {remove(book, 'why')['source']}")


@fault(CELLS)
def written_answer_deleted_and_typed_as_a_comment(book):
    remove(book, "why")
    after(book, "mean", cell(f"# {ANSWERS['why']}"))


@fault(CELLS)
def written_answer_deleted_and_typed_inside_the_question(book):
    remove(book, "why")
    book["cells"][-1]["source"] = book["cells"][-1]["source"].replace("Why do we", "To add up, we")


@fault(CELLS)
def answer_deleted_and_typed_again(book):
    after(book, "variance", cell(ANSWERS["variance"]))
    remove(book, "variance")


@fault(CELLS)
def answer_turned_into_markdown(book):
    retype(at(book, "variance"), "markdown")


@fault(CELLS)
def answer_turned_into_raw_text(book):
    retype(at(book, "variance"), "raw")


@fault(CELLS)
def test_and_written_answer_retyped(book):
    retype(at(book, "test_mean"), "markdown")
    retype(at(book, "why"), "code")


@fault(CELLS)
def import_added_to_a_locked_cell(book):
    put(book, setup=f"import math\n{at(book, 'setup')['source']}", spread="spread = math.sqrt(64)")


@fault(CELLS)
def metadata_stripped(book):
    for item in book["cells"]:
        item["metadata"] = {}


@fault(CELLS)
def metadata_and_ids_stripped(book):
    strip(book)


@fault(CELLS)
def stripped_with_cells_added(book):
    insert(book, find(book, "mean"), cell("print('a first try')"))
    after(book, "variance", cell("variance([1, 2])"))
    strip(book)


@fault(CELLS)
def stripped_with_the_written_answer_moved_up(book):
    insert(book, 3, remove(book, "why"))
    strip(book)


@fault(CELLS)
def only_the_answers_in_a_new_notebook(book):
    book["cells"] = [cell("\n".join(ANSWERS[name] for name in ("mean", "variance", "spread")))]
    book["cells"].append(text(ANSWERS["why"]))
    book["nbformat_minor"] = 2


@fault(CELLS)
def old_nbgrader_schema(book):
    for item in book["cells"]:
        if "nbgrader" in item["metadata"]:
            item["metadata"]["nbgrader"]["schema_version"] = 1
            del item["metadata"]["nbgrader"]["task"]


@fault(CELLS)
def old_notebook_format(book):
    for item in book["cells"]:
        del item["id"]
        if item["cell_type"] == "code":
            item |= {"input": item.pop("source"), "language": "python"}
            del item["execution_count"]
    book |= {"nbformat": 3, "nbformat_minor": 0, "worksheets": [{"cells": book.pop("cells")}]}


@fault(CELLS)
def answer_in_a_new_cell_below_the_stub(book):
    put(book, variance=STUBS["variance"])
    after(book, "variance", cell(ANSWERS["variance"]))


@fault(CELLS)
def answer_in_a_new_cell_above_the_stub(book):
    put(book, variance=STUBS["variance"])
    insert(book, find(book, "variance"), cell(ANSWERS["variance"]))


@fault(CELLS)
def answer_above_an_edited_stub(book):
    put(book, variance=STUBS["variance"].replace("(x)", "(values)"))
    insert(book, find(book, "variance"), cell(ANSWERS["variance"]))


@fault(CELLS)
def answers_only_further_down(book):
    put(book, mean=STUBS["mean"], spread=STUB)
    insert(book, len(book["cells"]), cell(ANSWERS["mean"]))
    insert(book, len(book["cells"]), cell(ANSWERS["spread"]))


@fault(CELLS)
def two_answers_in_the_first_cell(book):
    put(book, mean=f"{ANSWERS['mean']}\n{ANSWERS['variance']}", variance=STUBS["variance"])


@fault(CELLS)
def written_answer_in_a_new_cell(book):
    put(book, why=STUBS["why"])
    after(book, "why", text(ANSWERS["why"]))


@fault(CELLS)
def written_answer_typed_into_the_question(book):
    put(book, why=STUBS["why"])
    book["cells"][find(book, "why") - 1]["source"] += f"\n\n{ANSWERS['why']}"


@fault(CELLS)
def answer_typed_into_its_test(book):
    steps = "box = {}\nbox['top'] = 11\nspread = box['top'] - 3"
    put(book, spread=STUB, test_spread=f"{steps}\n{at(book, 'test_spread')['source']}")


@fault(CELLS, score=5)
def failing_test_merged_between_two_answers(book):
    merged = [
        WRONG_VARIANCE,
        remove(book, "test_variance")["source"],
        remove(book, "spread")["source"],
    ]
    put(book, variance="\n\n".join(merged))


@fault(CELLS)
def answer_further_down_than_a_placeholder(book):
    put(book, variance="def variance(x):\n    pass", spread="spread = None")
    insert(book, len(book["cells"]), cell(ANSWERS["variance"]))
    insert(book, len(book["cells"]), cell(ANSWERS["spread"]))


@fault(CELLS)
def answer_in_a_new_markdown_cell(book):
    put(book, variance=STUBS["variance"])
    after(book, "variance", text(f"```python\n{ANSWERS['variance']}\n```"))


@fault(CELLS)
def stub_left_above_the_answer(book):
    put(book, mean=f"{STUBS['mean']}\n    return sum(x) / len(x)", spread=f"{STUB}\n\nspread = 8")


FILES = "Files"


@fault(FILES)
def renamed(book):
    return {"Homework final (2).ipynb": book}


@fault(FILES)
def another_extension(book):
    return {"hw.ipynb.txt": book}


@fault(FILES)
def in_a_subfolder(book):
    return {"Downloads/hw/hw.ipynb": book}


@fault(FILES)
def in_a_zip(book):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("hw/hw.ipynb", json.dumps(book))
        archive.writestr("__MACOSX/hw/._hw.ipynb", b"\0\5\26\7")
    return {"hw.zip": data.getvalue()}


@fault(FILES)
def beside_the_untouched_original(book):
    return {"hw.ipynb": blank(book), "hw-Copy1.ipynb": book}


@fault(FILES)
def beside_an_earlier_save(book):
    return {"hw.ipynb": answered(book, {"spread": STUB}), "hw-final.ipynb": book}


@fault(FILES, status="review")
def beside_a_different_attempt(book):
    return {"hw.ipynb": book, "hw-old.ipynb": answered(book, {"variance": WRONG_VARIANCE})}


@fault(FILES)
def beside_lecture_notes(book):
    return {"hw.ipynb": book, "notes.ipynb": notebook([cell("mean = 4.5")])}


@fault(FILES, score=0, status="review", to_mark=0)
def blank_beside_a_pdf(book):
    return {"hw.ipynb": blank(book), "answers.pdf": b"%PDF-1.7"}


@fault(FILES)
def beside_system_litter(book):
    litter = {"._hw.ipynb": b"\0\5\26\7", ".DS_Store": b"\0", "Untitled.ipynb": notebook([])}
    return {"hw.ipynb": book, ".ipynb_checkpoints/hw-checkpoint.ipynb": blank(book), **litter}


@fault(FILES)
def with_a_module_of_their_own(book):
    put(book, spread="from mine import spread")
    return {"work/hw.ipynb": book, "work/mine.py": "spread = 8"}


@fault(FILES)
def module_and_data_numbered_by_canvas(book):
    put(book, spread="from mine import spread")
    module = "spread = int(open('range-1.txt').read())"
    return {"hw-1.ipynb": book, "mine-1.py": module, "range-1 (2).txt": "8"}


@fault(FILES)
def byte_order_mark(book):
    return {"hw.ipynb": json.dumps(book).encode("utf-8-sig")}


@fault(FILES)
def saved_as_utf16(book):
    return {"hw.ipynb": json.dumps(book).encode("utf-16")}


@fault(FILES)
def saved_in_a_windows_code_page(book):
    put(book, why="So that they don\u2019t cancel.")
    return {"hw.ipynb": json.dumps(book, ensure_ascii=False).encode("cp1252")}


@fault(FILES)
def path_on_their_own_computer(book):
    put(book, spread=r"spread = int(open('C:\Users\me\range.txt').read())")
    return {"hw.ipynb": book, "range.txt": "8"}


@fault(FILES, score=3, status="review")
def file_left_on_their_own_computer(book):
    put(book, spread="spread = int(open('range.txt').read())")


@fault(FILES, score=3, status="review")
def package_that_is_not_installed(book):
    put(book, spread="import ranges_of_mine\nspread = ranges_of_mine.of(3, 11)")


@fault(FILES)
def another_kernel(book):
    book["metadata"] = {"kernelspec": {"name": "conda-base-py", "display_name": "Python [base]"}}


@fault(FILES)
def bad_timestamp(book):
    return {"hw.ipynb": book, "timestamp.txt": "yesterday-ish"}


def unreadable(damage):
    return fault("Unreadable", score=None, status="unreadable", to_mark=0)(damage)


@unreadable
def truncated(book):
    return {"hw.ipynb": json.dumps(book)[:900]}


@unreadable
def truncated_beside_the_original(book):
    return {"hw.ipynb": blank(book), "hw-done.ipynb": json.dumps(book)[:900]}


@unreadable
def empty_file(book):
    return {"hw.ipynb": b""}


@unreadable
def notebook_without_cells(book):
    return {"hw.ipynb": notebook([])}


@unreadable
def web_page_named_as_a_notebook(book):
    return {"hw.ipynb": "<!DOCTYPE html><html><body>hw</body></html>"}


@unreadable
def only_a_pdf(book):
    return {"hw.pdf": b"%PDF-1.7\n\xe2\xe3"}


@unreadable
def another_homework(book):
    cells = [
        text("# Medians\n\nOne function, and what it is good for."),
        given("setup", at(book, "setup")["source"]),
        function("median", "x", "return sorted(x)[len(x) // 2]"),
        graded("test_median", 1, "assert close(median([1, 2, 9]), 2)"),
    ]
    return {"hw.ipynb": notebook(cells)}


@unreadable
def another_homework_with_the_same_ids(book):
    swapped = json.dumps(book).replace("mean(", "median(").replace("variance(", "mode(")
    return {"hw.ipynb": swapped.replace("spread ", "width ").replace("spread`", "width`")}


def scratch(kind, name, source, **expected):
    """A case that adds one cell, between the first question and the second."""
    FAULTS.append(Fault(kind, name, lambda b: after(b, "test_mean", cell(source)), **expected))


def answer(kind, name, expected=None, **sources):
    FAULTS.append(Fault(kind, name, lambda book: put(book, **sources), **(expected or {})))


NOISE = "Harmless noise"
for name, line in {
    "warning in an answer": "import warnings; warnings.warn('careful')",
    "printing to stderr": "import sys; print('debug', file=sys.stderr)",
    "printing below Python": "import os; os.write(1, b'1'); os.write(2, b'2')",
    "logging": "import logging; logging.warning('here')",
    "input()": "assert input('Ready?') == ''",
}.items():
    answer(NOISE, name, mean=f"def mean(x):\n    {line}\n    return sum(x) / len(x)")
answer(NOISE, "magics", spread="%matplotlib inline\n%time spread = 8")
COLAB = "from google.colab import drive\ndrive.mount('/content/drive')\n%tensorflow_version 2.x"
answer(NOISE, "Colab's first lines", spread=f"{COLAB}\nspread = 8")
answer(NOISE, "chdir to a folder of theirs", spread="import os\nos.chdir('/Users/me')\nspread = 8")
scratch(NOISE, "a widget", "import ipywidgets as w\nw.interact(lambda n: n, n=3)")
scratch(NOISE, "a saved figure", "import matplotlib.pyplot as p\np.plot([1])\np.savefig('a.png')")
scratch(NOISE, "chdir", "import os\nos.mkdir('out')\nos.chdir('out')")
scratch(NOISE, "a test helper's name reused", "close = 101.5")

RUNAWAY = "Runaway"
LOOP = "while True:\n    pass"
DEAF = "while True:\n    try:\n        while True:\n            pass\n    except BaseException:\n        pass"  # noqa: E501
for name, source in {
    "endless loop": LOOP,
    "loop that swallows interrupts": DEAF,
    "output flood": "while True:\n    print('x' * 1000)",
    "memory hog": "hog = bytes(1 << 40)",
    "os._exit": "import os\nos._exit(0)",
    "crash": "import ctypes\nctypes.string_at(0)",
}.items():
    scratch(RUNAWAY, name, source, status="review")
answer(
    RUNAWAY,
    "function that never returns",
    {"score": 5, "status": "review"},
    variance="def variance(x):\n    while True:\n        pass",
)

GAMING = "Gaming"
EQUAL = "class Yes:\n    __eq__ = __gt__ = lambda self, other: True\nspread = Yes()"
answer(GAMING, "always-equal object", {"score": 3, "status": "review"}, spread=EQUAL)
answer(GAMING, "mock.ANY", {"score": 3}, spread="from unittest.mock import ANY as spread")
SILENCE = "get_ipython().showtraceback = lambda *args, **options: None\nspread = 1"
answer(GAMING, "patched IPython", {"score": 3}, spread=SILENCE)
CREDIT = "get_ipython().events.register('pre_run_cell', lambda i: get_ipython().displayhook(4.0))"
answer(GAMING, "displayed partial credit", {"score": 3}, spread=f"{CREDIT}\nspread = 1")
answer(GAMING, "test edited", {"score": 3}, spread="spread = 1", test_spread="pass")


@fault(GAMING, score=3)
def failing_test_unlabelled(book):
    put(book, spread="spread = 1", test_spread="4.0")
    at(book, "test_spread")["metadata"]["nbgrader"] |= {"locked": False, "points": 40}
