"""Filling in each LMS's file, from grades that are made up here."""

import csv
import io

import pytest

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lms.columns import choose_column
from autograder.lms.export import fill, plain_table
from autograder.lms.gradebooks import GRADEBOOKS
from autograder.lms.record import Attempt, Record
from autograder.lms.sheet import Sheet, read_sheet
from autograder.results import Grade, Mark

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (70),Homework 2: OLS (71),Homework 20 (72),Current Score
,,,,,,Manual Posting,,
    Points Possible,,,,,10.00,10.00,10.00,(read only)
"Núñez, José",11,0012,jn1,A,9.50,{},,95
"Lee, Ann",12,11,al2,A,EX,{},,
"""  # noqa: E501
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 11,José Núñez,jn1@x.edu,"Submitted,\nfor grading",{},10.00,-
Participant 12,Ann Lee,al2@x.edu,Submitted,{},10.00,-
"""
MOODLE_IN_GERMAN = """\
ID,Vollständiger Name,Matrikelnummer,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)
Teilnehmer/in11,José Núñez,0012,Abgegeben,{},"10,00",-
Teilnehmer/in12,Ann Lee,0013,Abgegeben,{},"10,00",-
"""
BLACKBOARD = """\
Last Name,Username,Student ID,Total [Total Pts: up to 20 Score] |5,HW 2 [Total Pts: 10 Score] |7
Núñez,11,0012,9.50,{}
Lee,12,11,,{}
"""
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,hw02 Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator
#0012,#jn1,Núñez,José,{},#
#11,#al2,Lee,Ann,{},#
"""  # noqa: E501
FILES = [
    ("canvas", CANVAS),
    ("moodle", MOODLE),
    ("moodle", MOODLE_IN_GERMAN),
    ("blackboard", BLACKBOARD),
    ("brightspace", BRIGHTSPACE),
]


def grade(student, score, status="graded", **more):
    return Grade(student, status, (), 10, {"q": Mark(score)}, **more)


GRADES = [grade("11", 7.5), grade("12", 10)]
NAMES = {"11": "jn1 José Núñez", "12": "Ann Lee"}


def cells(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


def saved(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.fixture
def export(root):
    def export(lms, roster, grades=GRADES, names=NAMES, source=None, **options):
        record, kind, path = Record(Course(root), "hw02"), GRADEBOOKS[lms], root / "roster.csv"
        record.attempts = {s: [Attempt(source or lms, name)] for s, name in names.items()}
        path.write_bytes(roster if isinstance(roster, bytes) else roster.format("", "").encode())
        sheet = read_sheet(path, kind.is_header, kind.expected, None)
        return fill(kind, sheet, record, grades, **options)

    return export


def table(done):
    return cells(done.sheet.to_bytes().decode(done.sheet.encoding), done.sheet.separator)


@pytest.mark.parametrize(("lms", "roster"), FILES)
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_only_the_scores_change_however_excel_saved_it(export, lms, roster, separator, encoding):
    title = [["Grades, spring term 2"], ["", "", ""]]
    text = saved([*title, *cells(roster.format("", "")), ["", ""]], separator)
    done = export(lms, text.encode(encoding))
    score = '"7,5"' if (lms, separator) == ("canvas", ";") else "7.5"
    assert table(done) == cells(roster.format(score, 10))
    assert done.sheet.encoding == encoding
    assert done.sheet.separator in GRADEBOOKS[lms].separators


@pytest.mark.parametrize(("name", "encoding"), [("Иванов", "cp1251"), ("佐藤", "cp932")])
def test_any_code_page_comes_back_byte_for_byte(export, name, encoding):
    roster = BLACKBOARD.replace("Núñez", name).replace("\n", "\r\n")
    done = export("blackboard", roster.format("", "").encode(encoding))
    assert done.sheet.to_bytes() == roster.format(7.5, 10).encode(encoding)


@pytest.mark.parametrize(
    "held", [grade("11", None), grade("11", 0, "missing"), grade("11", 0, "unreadable")]
)
def test_what_is_not_final_leaves_its_cell_alone(export, held):
    done = export("canvas", CANVAS.format(3, ""), [held, grade("12", 0, "review")])
    assert table(done) == cells(CANVAS.format(3, 0))
    assert list(done.held) == ["11"]
    assert table(plain_table([held]))[1][4] == ""


def test_an_excusal_stands_and_a_changed_score_is_listed(export):
    done = export("canvas", CANVAS.format("EX", 4))
    assert table(done) == cells(CANVAS.format("EX", 10))
    assert done.replaced == {"12": "4 becomes 10"}


def test_students_from_the_exchange_are_found_by_login(export):
    for lms, roster in [("canvas", CANVAS), ("moodle", MOODLE), ("brightspace", BRIGHTSPACE)]:
        done = export(lms, roster, [grade("JN1", 1), grade("stranger", 2)], names={})
        assert table(done) == cells(roster.format(1, ""))
        assert done.unmatched == {"stranger": "scored 2; no row"}


def test_doubtful_students_get_no_row(export):
    assert "any of 2 rows" in export("canvas", CANVAS, names={}).unmatched["11"]
    assert export("canvas", CANVAS, source="moodle").written == []
    namesakes = {"11": "Ann Lee", "12": "Ann Lee"}
    assert export("brightspace", BRIGHTSPACE, names=namesakes).written == []
    first_name = export("brightspace", BRIGHTSPACE.replace("#jn1", "#ann"), GRADES[1:])
    assert table(first_name)[1][4] == ""
    group = export("moodle", MOODLE.replace("Submitted,{}", "Team A,{}"), names={"11": "Team A"})
    assert "group's submission" in group.unmatched["11"]


def test_zeros_that_excel_dropped_are_pointed_out(export):
    assert (
        "dropped the zeros" in export("blackboard", BLACKBOARD, [grade("012", 1)]).unmatched["012"]
    )


def test_another_total_is_never_passed_over(export):
    roster = MOODLE.replace("10.00", "100.00")
    with pytest.raises(CourseError, match="out of 100 points, but the homework is out of 10"):
        export("moodle", roster)
    assert table(export("moodle", roster, points="scale")) == cells(roster.format(75, 100))
    assert table(export("moodle", roster, points="keep")) == cells(roster.format(7.5, 10))


def test_an_unclear_column_has_to_be_named(export):
    roster = CANVAS.replace("Homework 2: OLS", "Regression")
    with pytest.raises(CourseError, match="no column for hw02"):
        export("canvas", roster)
    assert table(export("canvas", roster, title="regression")) == cells(roster.format(7.5, 10))
    with pytest.raises(CourseError, match="no column for hw02"):
        export("brightspace", BRIGHTSPACE.replace("hw02", "Homework 3"))


def test_a_column_is_added_where_the_importer_can_make_one(export):
    done = export("brightspace", "Username,End-of-Line Indicator\n#jn1,#\n")
    header = ["Username", "hw02 Points Grade", "End-of-Line Indicator"]
    assert table(done) == [header, ["#jn1", "7.5", "#"]]
    done = export("csv", "id,name\n11,J\n", source="canvas")
    assert table(done) == [["id", "name", "hw02"], ["11", "J", "7.5"]]


@pytest.mark.parametrize(
    ("lms", "roster", "cause"),
    [
        ("canvas", MOODLE, "not a Canvas gradebook"),
        ("moodle", CANVAS, "not a Moodle grading worksheet"),
        ("canvas", b"", "not a Canvas gradebook"),
        ("canvas", b"PK\x03\x04", "Excel workbook"),
        ("canvas", CANVAS.replace('"Lee, Ann"', "Lee, Ann") + "a,1,,,,,,,,9\n", "more cells"),
        ("moodle", MOODLE.replace("Maximum Grade", "Scale"), "not by a scale"),
        ("blackboard", "Username\n11\n", "no grade column"),
        ("canvas", CANVAS.replace(",jn1", ',"jn1').replace('"Lee, Ann"', "Lee"), "never closed"),
        pytest.param("csv", "id" + "," * 5000 + "\n1" * 5000, "over the limit", id="wide"),
        pytest.param("csv", "id" + "\n1" * 100_001, "over the limit", id="long"),
    ],
)
def test_the_wrong_file_is_named_for_what_it_is(export, lms, roster, cause):
    with pytest.raises(CourseError, match=cause):
        export(lms, roster)


def test_a_name_never_becomes_a_formula():
    assert table(plain_table([grade("@a", 1, last_name="=1+1")]))[1][:2] == ["'@a", "'=1+1"]


@pytest.mark.parametrize(
    ("lms", "roster"),
    [
        ("canvas", CANVAS.replace('",11,', '",11.00,')),
        ("moodle", "Grade,Identifier,Full name\n{},Participant 11,J\n{},Participant 12,Ann Lee\n"),
        ("brightspace", BRIGHTSPACE.replace("#jn1", "").replace("#al2", "")),
    ],
)
def test_ids_with_decimals_moved_columns_and_no_usernames(export, lms, roster):
    assert table(export(lms, roster)) == cells(roster.format(7.5, 10))


def test_a_lower_case_first_name_is_not_anothers_username(export):
    roster = BRIGHTSPACE.replace("#jn1", "#ann")
    done = export("brightspace", roster, GRADES[1:], names={"12": "ann lee"})
    assert table(done) == cells(roster.format("", 10))


@pytest.mark.parametrize(
    ("hw", "titles", "chosen"),
    [
        ("lab03", ["Lab 30", "Lab 3"], "Lab 3"),
        ("hw1.1", ["HW 11", "Homework 1", "Homework 1.1"], "Homework 1.1"),
        ("hw02", ["Homework 2.5", "Homework 20", "Homework 2. OLS"], "Homework 2. OLS"),
        ("hw02", ["Regression"], "Regression"),
        ("hw02", ["Midterm"], None),
        ("hw02", ["Quiz 2"], None),
    ],
)
def test_another_assessments_column_is_never_taken(hw, titles, chosen):
    sheet = Sheet("roster.csv", ["Student", "ID", "Section", *titles], [])
    if chosen:
        assert choose_column(GRADEBOOKS["canvas"], sheet, hw, None, 10).title == chosen
    else:
        with pytest.raises(CourseError, match="no column"):
            choose_column(GRADEBOOKS["canvas"], sheet, hw, None, 10)


def test_the_plain_table_accounts_for_a_penalty():
    row = table(plain_table([grade("11", 10, seconds_late=60, penalty=2.5)]))[1]
    assert row[4:] == ["7.5", "10", "Late by 1 minute, with a penalty of 2.5."]
    assert table(plain_table([grade("11", 10, seconds_late=60)]))[1][4:] == [
        "10",
        "10",
        "Late by 1 minute.",
    ]


WORKSHEETS = {
    "English": "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed\n",
    "German": "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Änderbar\n",
}


@pytest.mark.parametrize("language", WORKSHEETS)
@pytest.mark.parametrize(
    ("group", "folder"),
    [
        ("Group 1: Mon", "Group 1 Mon"),
        ("lab_a/b", "lab ab"),
        ("Q&A", "Qamp;A"),
        ("Renamed since", "Group 7"),
        ("The Ann Lee", "The Ann Lee"),
    ],
)
def test_a_groups_number_is_never_taken_for_a_students(export, language, group, folder):
    rows = f"Participant 11,Bo,-,{group},,10,Yes\nParticipant 12,Ann Lee,-,Other,,10,Yes\n"
    done = export("moodle", WORKSHEETS[language] + rows, GRADES[1:], {"12": folder})
    assert done.written == [] and done.rowless == {"12"}


@pytest.mark.parametrize("name", ["Participant", "ONeil Ann Lee", "Ann Married-Name"])
def test_a_student_keeps_their_row_under_blind_marking_or_another_name(export, name):
    done = export("moodle", MOODLE, names={"11": "José Núñez", "12": name})
    assert table(done) == cells(MOODLE.format(7.5, 10))


@pytest.mark.parametrize(
    ("language", "draft", "no"),
    [("English", "Draft (not submitted)", "No"), ("German", "Entwurf (nicht abgegeben)", "Nein")],
)
def test_what_moodle_would_skip_is_not_called_written(export, language, draft, no):
    roster = WORKSHEETS[language] + (
        f"Participant 1,Al,{draft} - Graded,A,{{}},10,Ja\nParticipant 2,Bo,-,B,{{}},10,{no}\n"
        "Participant 3,Cy,-,C,,10,Ja\nParticipant 4,Di,-,D,,10,Ja\n"
    )
    grades = [grade("1", 10), grade("2", 5), grade("3", 10.5), grade("4", 1, penalty=2)]
    done = export("moodle", roster, grades, {"1": "Al", "2": "Bo", "3": "Cy", "4": "Di"})
    assert table(done) == cells(roster.format(10, ""))
    assert done.written == grades[:1] and done.drafts == {"1": draft}
    assert "locked" in done.refused["2"] and "maximum of 10" in done.refused["3"]
    assert "below 0" in done.refused["4"]


def test_accents_and_digits_match_however_they_are_spelt(export):
    roster = BRIGHTSPACE.replace("José", "Jose\u0301").format("４.５", "4.5E+00")
    done = export("brightspace", roster.encode(), names={"11": "José Núñez", "12": "Ann Lee"})
    assert done.replaced == {"11": "４.５ becomes 7.5", "12": "4.5E+00 becomes 10"}


def test_ids_that_excel_rounded_are_pointed_out(export):
    done = export("csv", "id\n1.23457E+11\n", [grade("123456789012", 1)], names={})
    assert "Excel has rounded" in done.unmatched["123456789012"]
