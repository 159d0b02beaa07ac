"""nbgrader's own route from release to feedback, by its buttons, under our nbgrader_config.py."""

import csv
import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser import PATIENCE, command, jupyter_lab
from tests.pages import hostile
from tests.release.masters import HIDDEN, MODEL, REPOSITORY, SCHEME, write_course

pytestmark = [pytest.mark.browser, pytest.mark.timeout(900)]
expect.set_options(timeout=PATIENCE * 1000)

CONFIG = (REPOSITORY.root / "nbgrader_config.py").read_text(encoding="utf-8")
ANSWERS = {
    "answer": (
        "from IPython.display import HTML, Javascript, display\n"
        f"display(HTML({''.join(hostile.HTML)!r}), Javascript({hostile.RUN!r}))\n"
        "def mean_square(values):\n"
        "    return sum(x**2 for x in values) / 2"  # passes the visible test alone
    ),
    "written": "It adds $60 a month, not $85. It grows like $\\frac{x^2}{n}$.\n\n"
    + "\n\n".join(hostile.HTML),
}


def open_tab(lab, page, name):
    lab.open(page)
    # A tab that is opened before the layout has settled is swept away.
    expect(page.locator(".jp-Launcher")).to_be_visible()
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)
    command(page, f"nbgrader:open-{name}")


def press(formgrader, column):
    """Presses the button in a column of the Formgrader's table, and expects success."""
    formgrader.locator(f"td.{column} a").click()
    dialog = formgrader.locator(".modal.in")
    expect(dialog).to_be_visible()
    assert dialog.locator(".modal-title").inner_text() == "Success", dialog.inner_text()
    dialog.get_by_text("OK", exact=True).click()
    expect(formgrader.locator(".modal")).to_have_count(0)


def do_homework(page, path):
    page.locator("#released_assignments_list").get_by_role("button", name="Fetch").click()
    fetched = page.locator("#fetched_assignments_list")
    fetched.locator(".assignment-notebooks-link").click()
    assert validate(page, fetched).startswith("The following cell failed")

    notebook = json.loads(path.read_text())
    for cell in notebook["cells"]:
        cell["source"] = ANSWERS.get(cell["id"], cell["source"])
    path.write_text(json.dumps(notebook))
    assert validate(page, fetched).startswith("Success")

    fetched.get_by_role("button", name="Submit").click()
    expect(page.locator("#submitted_assignments_list")).to_contain_text("UTC")


def validate(page, fetched):
    fetched.get_by_role("button", name="Validate").click()
    verdict = page.locator("#validation-message").inner_text()
    page.locator(".jp-Dialog").get_by_role("button", name="OK").click()
    return verdict.strip()


def mark_by_hand(page, lab):
    requests = []
    page.goto(f"{lab.url}/formgrader/gradebook/squares/squares")
    page.on("request", lambda request: requests.append(request.url))
    page.get_by_role("link", name="Submission #1").click()
    page.wait_for_function("window.formgrader?.loaded && formgrader.comments.loaded")
    expect(page.locator("#test")).to_have_attribute("placeholder", "0")
    expect(page.locator("#written")).to_be_focused()

    assert page.evaluate("window.ran") is None
    assert all(url.startswith(lab.url) and "fetched" not in url for url in requests)
    assert page.locator("input.score, .rendered_html .score").count() == 2
    expect(page.locator(".nbgrader_cell mfrac")).to_be_visible()
    expect(page.locator("main")).to_contain_text("It adds $60 a month, not $85.")
    expect(page.locator(".for-marker")).to_contain_text(SCHEME)
    expect(page.locator("main")).to_contain_text(HIDDEN)

    for box, text in [("#written", "3.5"), ("#written-comment", "Name the outlier.")]:
        with page.expect_response(lambda response: response.request.method in ("PUT", "PATCH")):
            page.locator(box).fill(text)
            page.locator(box).blur()


def test_from_release_to_feedback(page, tmp_path):
    exchange, home = tmp_path / "exchange", tmp_path / "student"
    exchange.mkdir()
    home.mkdir()
    shared = (
        f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    )
    (home / "nbgrader_config.py").write_text(shared)
    course = write_course(tmp_path / "course", config=CONFIG + shared)
    olscourse = [sys.executable, "-m", "autograder"]
    subprocess.run([*olscourse, "release"], cwd=course.root, check=True)
    teach = [*olscourse, "lab", "--teach"]

    with jupyter_lab(course.root, launcher=teach) as lab, jupyter_lab(home) as students_lab:
        open_tab(lab, page, "formgrader")
        formgrader = page.frame_locator("iframe[src*=formgrader]")
        press(formgrader, "release")

        student = page.context.new_page()
        open_tab(students_lab, student, "assignment-list")
        do_homework(student, home / "squares" / "squares.ipynb")

        page.bring_to_front()
        press(formgrader, "collect")
        formgrader.locator("td.num-submissions a").click()
        press(formgrader, "autograde")
        expect(formgrader.locator("td.status")).to_have_text("needs manual grading")

        mark_by_hand(page, lab)
        page.goto(f"{lab.url}/formgrader/manage_assignments")
        press(page, "generate-feedback")
        press(page, "release-feedback")

        student.bring_to_front()
        submitted = student.locator("#submitted_assignments_list")
        student.locator("#refresh_assignments_list").click()
        submitted.get_by_role("button", name="Fetch Feedback").click()
        expect(submitted).to_contain_text("view feedback")

    [feedback] = (home / "squares" / "feedback").glob("*/squares.html")
    page.goto(feedback.as_uri())
    expect(page.locator(".score")).to_have_text("3.5 / 10")
    expect(page.locator("#question-2")).to_contain_text("Name the outlier.")
    for secret in ["7, 11, 13", "total / len", SCHEME, MODEL]:
        assert secret not in page.locator("html").text_content()
    with (course.reports("squares") / "grades.csv").open(encoding="utf-8-sig") as table:
        [row] = csv.DictReader(table)
    assert (float(row["score"]), row["to_mark"]) == (3.5, "0")
