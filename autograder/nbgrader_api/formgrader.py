"""Prepares a graded notebook for the Formgrader's marking page."""

from html import escape
from pathlib import Path

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode, v4

from autograder.course import Course
from autograder.errors import CourseError
from autograder.master import MasterCell
from autograder.pages import markup
from autograder.pages.inert import html_block
from autograder.reading import read_master
from autograder.release.markers import Markers, course_markers

# nbgrader's template writes these into the page as they are.
UNESCAPED = ["student", "first_name", "last_name", "notebook_path"]


class ForMarking(Preprocessor):
    """Makes every cell inert, typesets its maths, and adds what the marker alone may see."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
        originals, kinds = self._master(resources)
        cells = []
        for cell in nb.cells:
            original = originals.get(cell.metadata.get("nbgrader", {}).get("grade_id"))
            if original and original.kind == "test":
                cell.source = original.source
            cells.append(_inert(cell))
            if original and (guide := _guide(original, kinds)):
                box = f'<div class="for-marker"><b>For the marker only</b>{guide}</div>'
                cells.append(v4.new_markdown_cell(html_block(box)))
        nb.cells, nb.metadata = cells, NotebookNode()
        resources.update({name: escape(resources[name] or "") for name in UNESCAPED})
        return nb, resources

    def _master(self, resources: dict) -> tuple[dict[str, MasterCell], list[Markers]]:
        """The master's cells by id. Marking goes on without them if they cannot be read."""
        folder, hw = Path(resources["metadata"]["path"]).resolve(), resources["assignment_id"]
        for course in (Course(root, self.config) for root in folder.parents):
            if course.autograded(resources["student"], hw).resolve() == folder:
                try:
                    books = {book.name: book.cells for book in read_master(course, hw).notebooks}
                except CourseError as error:
                    self.log.warning("No mark scheme can be shown: %s", error.message)
                    break
                cells = books.get(resources["notebook_id"], ())
                return {cell.id: cell for cell in cells}, course_markers(course)
        return {}, []


def _inert(cell: NotebookNode) -> NotebookNode:
    metadata = {key: value for key, value in cell.metadata.items() if key == "nbgrader"}
    if cell.cell_type == "code":
        shown = [{"text/html": str(markup.output(item))} for item in cell.outputs]
        outputs = [v4.new_output("display_data", data) for data in shown]
        return v4.new_code_cell(cell.source, metadata=metadata, outputs=outputs)
    html = markup.markdown(cell.source, cell.get("attachments"))
    return v4.new_markdown_cell(html_block(html), metadata=metadata)


def _guide(cell: MasterCell, kinds: list[Markers]) -> str:
    """The model answer and the mark scheme of a question that is marked by hand."""
    if cell.kind not in ("manual", "task"):
        return ""
    text = cell.source
    if cell.kind == "task":
        text = "\n".join(region for kind in kinds for region in kind.regions(text))
    lines = (
        "" if any(kind.begin in line or kind.end in line for kind in kinds) else line
        for line in text.split("\n")
    )
    text = "\n".join(lines)
    return (
        markup.code(text) if cell.cell_type == "code" else markup.markdown(text, cell.attachments)
    )
