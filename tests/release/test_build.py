"""The faults that show without running anything."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat import v4

from autograder.release.build import build
from autograder.release.folder import released_files
from tests.release.masters import HIDDEN, MODEL, SCHEME, SOLUTION, cells, graded, write_course


def problems(root, master=None, **options):
    return [
        str(problem) for problem in build(write_course(root, master, **options), "squares").problems
    ]


def generate_assignment(course):
    arguments = ["-m", "nbgrader", "generate_assignment", "squares", "--no-db", "--force"]
    return subprocess.run(
        [sys.executable, *arguments], cwd=course.root, capture_output=True, text=True
    )


def changed(name, old, new):
    master = cells()
    assert old in master[name].source
    master[name].source = master[name].source.replace(old, new)
    return master


def test_the_release_is_nbgraders_own_byte_for_byte(tmp_path):
    config = "c.IncludeHeaderFooter.header = 'header.ipynb'\nc.ClearSolutions.text_stub = 'Here.'"
    course = write_course(tmp_path, config=config)
    nbformat.write(
        v4.new_notebook(cells=[v4.new_markdown_cell("Hello")]), tmp_path / "header.ipynb"
    )
    for name in ["data/wages.csv", ".ipynb_checkpoints/squares-checkpoint.ipynb", "old.pyc"]:
        (course.source("squares") / name).parent.mkdir(exist_ok=True)
        (course.source("squares") / name).write_text("1,2\n")
    assert generate_assignment(course).returncode == 0

    made = build(course, "squares")

    folder = course.release("squares")
    stock = {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}
    assert made.problems == []
    assert made.files.keys() == stock.keys() == {"squares.ipynb", "data/wages.csv"}
    assert all(made.files[name] == path.read_bytes() for name, path in stock.items())


def test_nothing_of_a_run_or_a_solution_is_left(tmp_path):
    master = cells()
    master["answer"].metadata.execution = {"iopub.status.busy": "2027-01-01T00:00:00Z"}
    master["written"].source = master["written"].source.replace(MODEL, "![](attachment:a.png)")
    master["written"].attachments = {"a.png": {"image/png": "c29sdmVk"}}
    master["first"].source += "\n![](attachment:the%20data.png)"
    master["first"].attachments = {"the data.png": {"image/png": "ZGF0YQ=="}}
    course = write_course(tmp_path, master, widgets={"state": {"outputs": "the answer is 113"}})

    text = build(course, "squares").files["squares.ipynb"].decode()

    for secret in ["113", "value * value", SCHEME, "c29sdmVk", "iopub"]:
        assert secret not in text
    assert "ZGF0YQ==" in text


def test_cells_without_ids_give_the_same_release_every_time(tmp_path):
    course = write_course(tmp_path)
    path = course.source("squares") / "squares.ipynb"
    content = json.loads(path.read_text())
    del content["cells"][0]["id"]
    content["cells"][2]["id"] = "setup"
    path.write_text(json.dumps(content))
    first = build(course, "squares")
    assert first.files and first == build(course, "squares")


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("answer", "BEGIN SOLUTION", "BEGIN SOLUTON"),
        ("answer", "SOLUTION", "solution"),
        ("answer", " SOLUTION", "_SOLUTION"),
        ("answer", " SOLUTION", "SOLUTION"),
        ("answer", " SOLUTION", " ANSWER"),
        ("answer", "BEGIN SOLUTION", "START SOLUTION (use sum)"),
        ("answer", "END SOLUTION", "EDN SOLUTION"),
        ("test", "HIDDEN TESTS", "HIDDEN TEST"),
        ("test", "HIDDEN TESTS", "HIDEN TESTS"),
        ("test", "HIDDEN TESTS", "Hidden Tests"),
        ("test", "HIDDEN TESTS", "HIDDEN"),
        ("test", " HIDDEN TESTS", "  HIDDEN\N{NO-BREAK SPACE}TESTS"),
        ("test", "END HIDDEN TESTS", "end of the hidden tests"),
        ("written", "MARK SCHEME", "MARKING SCHEME"),
        ("written", "MARK SCHEME", "MARKSCHEME"),
        ("written", "MARK SCHEME", "RUBRIC"),
    ],
)
def test_a_misspelt_marker_is_named(tmp_path, name, old, new):
    found = problems(tmp_path, changed(name, old, new))
    assert found and all(f"({name}): line" in line and "misspelt" in line for line in found)


@pytest.mark.parametrize(
    "name, marker, cause",
    [
        ("answer", "### END SOLUTION", "never closed"),
        ("answer", "### BEGIN SOLUTION", "no BEGIN SOLUTION before it"),
        ("test", "### END HIDDEN TESTS", "never closed"),
        ("test", "### BEGIN HIDDEN TESTS", "no BEGIN HIDDEN TESTS before it"),
        ("written", "=== END MARK SCHEME ===", "never closed"),
    ],
)
def test_a_lone_marker_is_named(tmp_path, name, marker, cause):
    [found] = problems(tmp_path, changed(name, marker, ""))
    assert f"({name})" in found and cause in found


def test_ordinary_words_are_not_markers(tmp_path):
    master = cells()
    master["first"].source += "\n### Solution\nFind the solution.\nHidden tests follow.\nThe end"
    master["setup"].source += "\nend = solution = 1\n# hidden tests\n# Start your solution here"
    master["setup"].source += "\nSTART_SOLUTION = 0  # a solution\n# and the answer"
    assert problems(tmp_path, master) == []


def test_a_course_may_spell_its_markers_its_own_way(tmp_path):
    config = (
        "c.ClearHiddenTests.begin_test_delimeter = 'DEBUT SECRET'\n"
        "c.ClearHiddenTests.end_test_delimeter = 'FIN SECRET'"
    )
    master = changed("test", "BEGIN HIDDEN TESTS", "DEBUT SECRET")
    assert "misspelt" in problems(tmp_path, master, config=config)[0]
    master["test"].source = master["test"].source.replace("END HIDDEN TESTS", "FIN SECRET")
    assert problems(tmp_path, master, config=config) == []


@pytest.mark.parametrize(
    "name, metadata, place, cause",
    [
        ("answer", {}, "cell 4 (def mean_square(values):)", "non-solution cell"),
        ("test", graded("test", locked=True), "cell 5 (test)", "non-grade cell"),
        ("test", graded("setup", 6, grade=True), "cell 5 (setup)", "Duplicate grade id"),
        ("written", graded("written", grade=True, solution=True), "cell 7", "not have points"),
        ("test", graded("test", "n/a", grade=True), "cell 5 (test)", "nbgrader refuses"),
        ("setup", graded("setup", locked=True, schema_version=1), "cell 2", "nbgrader update"),
    ],
)
def test_what_nbgrader_refuses_is_traced_to_its_cell(tmp_path, name, metadata, place, cause):
    master = cells()
    master[name].metadata = metadata
    [found] = problems(tmp_path, master)
    assert place in found and cause in found


@pytest.mark.parametrize(
    "copy, kind",
    [
        (v4.new_code_cell(f"def draft(values):\n  {SOLUTION}  # mine"), "solution"),
        (v4.new_code_cell("# " + SOLUTION.replace("\n", "\n#")), "solution"),
        (v4.new_markdown_cell(f"```python\n{SOLUTION}\n```"), "solution"),
        (v4.new_markdown_cell("> " + SOLUTION.replace("\n", "\n> ")), "solution"),
        (v4.new_code_cell("", metadata={"draft": SOLUTION}), "solution"),
        (v4.new_code_cell(HIDDEN), "hidden tests"),
        (v4.new_markdown_cell(SCHEME), "mark scheme"),
    ],
)
def test_a_copy_of_a_secret_is_found(tmp_path, copy, kind):
    [found] = problems(tmp_path, cells() | {"copy": copy})
    assert found.startswith("squares.ipynb, cell 8") and f"holds the {kind}" in found


@pytest.mark.parametrize("name", ["squares.ipynb.bak", "notes/answers.py"])
def test_a_file_that_holds_a_secret_is_found(tmp_path, name):
    course = write_course(tmp_path)
    master = course.source("squares") / "squares.ipynb"
    path = course.source("squares") / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(master.read_text() if "bak" in name else SOLUTION)
    [found] = build(course, "squares").problems
    assert found.file == name


@pytest.mark.parametrize(
    "words",
    [
        "This homework is worth {} points.",
        "Total: {} points",
        "**Total points:** {}",
        "There are {} marks in total.",
        "It is marked out of {}.",
        "Two hours · {} points",
        "Six problems and **{} points**. Each wrong step costs **2 points**.",
    ],
)
def test_a_stated_total_must_be_the_real_one(tmp_path, words):
    stated = "This homework is worth **10 points**."
    assert problems(tmp_path, changed("title", stated, words.format(10))) == []
    [found] = problems(tmp_path, changed("title", stated, words.format(12)))
    assert "cell 1" in found and "12" in found and "carry 10 points" in found


def test_a_heading_must_state_its_own_points(tmp_path):
    [found] = problems(tmp_path, changed("first", "(6 points)", "(5 points)"))
    assert "cell 3" in found and "carry 6 points" in found


@pytest.mark.parametrize(
    ("title", "first", "second", "sound"),
    [
        ("## Squares (10 points)", "## One (6 points)", "## Two (4 points)", True),
        ("## Squares (12 points)", "## One (6 points)", "## Two (4 points)", False),
        ("Squares", "# Squares (10 points)", "# Outliers", True),
        ("Squares", "## a (6 points)\n## b (4 points)", "Why?", True),
        ("Squares", "## One (10 points)", "## Two (4 points)", False),
    ],
)
def test_a_heading_may_speak_for_those_after_it(tmp_path, title, first, second, sound):
    master = cells()
    master["title"].source, master["first"].source, master["second"].source = title, first, second
    assert (problems(tmp_path, master) == []) == sound


def test_a_picture_that_the_question_shows_may_have_any_name(tmp_path):
    course = write_course(tmp_path, changed("first", "Compute", "![](my%20solution.png) Compute"))
    for name in ("my solution.png", "solution 2.png"):
        (course.source("squares") / name).write_bytes(b"\x89PNG")
    assert [found.file for found in build(course, "squares").problems] == ["solution 2.png"]


def test_points_of_a_scatter_are_not_marks(tmp_path):
    master = changed("first", " (6 points)", " of 3 points\n\nThe plot has 50 points.")
    assert problems(tmp_path, master) == []


@pytest.mark.parametrize("content", ["", "[]", '{"cells": [', '{"nbformat": 4}'])
def test_a_damaged_master_is_named(tmp_path, content):
    course = write_course(tmp_path)
    (course.source("squares") / "squares.ipynb").write_text(content)
    [found] = build(course, "squares").problems
    assert found.file == "squares.ipynb" and "not a notebook" in found.cause


def test_under_our_settings_nbgraders_own_command_releases_no_secret(tmp_path):
    config = "from autograder.nbgrader_api.page_settings import use_safe_pages\nuse_safe_pages(c)"
    course = write_course(tmp_path, config=config, widgets={"state": {"outputs": "it is 113"}})
    expected = build(course, "squares").files
    assert generate_assignment(course).returncode == 0
    assert released_files(course, "squares") == expected

    write_course(tmp_path, changed("test", "HIDDEN TESTS", "HIDEN TESTS"), config=config)
    refused = generate_assignment(course)
    assert refused.returncode == 1 and "cell 5 (test)" in refused.stderr
    assert released_files(course, "squares") == expected


def test_one_hidden_line_is_a_secret_and_so_is_the_notebooks_metadata(tmp_path):
    master = changed("test", HIDDEN, f"{HIDDEN}\nassert mean_square([2]) == 4")
    found = problems(tmp_path, master | {"copy": v4.new_code_cell(HIDDEN)}, draft=SOLUTION)
    assert ["cell 8" in found[0], "its metadata" in found[1], len(found)] == [True, True, 2]


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_a_packed_secret_is_found(tmp_path, kind):
    course = write_course(tmp_path)
    (tmp_path / "old").mkdir()
    for text, count in [("1,2,3", 0), (SOLUTION, 1)]:
        (tmp_path / "old/notes.txt").write_text(text, encoding="utf-16")
        shutil.make_archive(course.source("squares") / "old", kind, tmp_path / "old")
        assert len(build(course, "squares").problems) == count


def test_a_spare_master_and_a_pdf_of_answers_are_refused(tmp_path):
    course = write_course(tmp_path)
    folder = course.source("squares")
    text = (folder / "squares.ipynb").read_text()
    spare = {"squares-Copy1.ipynb": text.replace("113", "114"), "squares (2).ipynb": text}
    for name, content in (spare | {"Solutions.pdf": "", "resolution.png": ""}).items():
        (folder / name).write_text(content)
    assert {found.file for found in build(course, "squares").problems} == {*spare, "Solutions.pdf"}
