"""Every case in `faults.py`, graded as one class."""

import nbformat

from autograder.engine import Limits
from tests.grading.courses import grade, hand_in, make_course, released, table
from tests.grading.faults import CELLS, FAULTS, FILES


def test_each_fault_gets_a_careful_markers_score(tmp_path):
    course = make_course(tmp_path)
    book = released(course)
    hand_in(course, "tidy")
    for number, fault in enumerate(FAULTS):
        for name, content in fault.files(book).items():
            hand_in(course, f"s{number}", content, name)
    before = {path: path.read_bytes() for path in tmp_path.glob("submitted/**/*") if path.is_file()}

    grade(course, limits=Limits(cell_seconds=3))

    rows = table(course)
    assert (rows["tidy"]["status"], rows["tidy"]["score"], rows["tidy"]["notes"]) == (
        "graded",
        "7",
        "",
    )
    found = {fault.name: rows[f"s{number}"] for number, fault in enumerate(FAULTS)}
    assert {name: (row["status"], row["score"], row["to_mark"]) for name, row in found.items()} == {
        f.name: (f.status, "" if f.score is None else str(f.score), str(f.to_mark)) for f in FAULTS
    }
    repaired = [f.name for f in FAULTS if f.kind in (CELLS, FILES) or f.status != "graded"]
    assert [name for name in repaired if not found[name]["notes"]] == [
        "beside lecture notes",
        "beside system litter",
    ]
    assert before == {p: p.read_bytes() for p in tmp_path.glob("submitted/**/*") if p.is_file()}

    for path in tmp_path.glob("autograded/*/hw/hw.ipynb"):
        nbformat.validate(nbformat.read(path, 4))
    for folder in ("autograded", "feedback", "reports"):
        for path in (tmp_path / folder).rglob("*.*"):
            for secret in (
                b"[7, 917]",
                b"175561.0",
                b"== 175561",
                b"np.ptp([3, 11, 5])",
                b"being zero",
            ):
                assert secret not in path.read_bytes(), path
