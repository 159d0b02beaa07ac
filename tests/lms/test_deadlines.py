from datetime import datetime

import pytest

from autograder.course import Course
from autograder.deadlines import parse_deadline
from autograder.errors import CourseError
from autograder.grading.penalty import late_penalty
from autograder.lms.record import Record
from autograder.times import read_timestamp, to_utc
from tests.lms.helpers import make_course, write


@pytest.mark.parametrize(
    ("text", "zone", "utc"),
    [
        ("2027-01-15 23:59", "Europe/London", "2027-01-15 23:59"),
        ("2027-07-15 23:59", "Europe/London", "2027-07-15 22:59"),
        ("2027-07-15 17:00 America/New_York", None, "2027-07-15 21:00"),
        ("2027-07-15T17:00+05:30", None, "2027-07-15 11:30"),
        ("2027-07-15", "utc", "2027-07-15 23:59:59"),
    ],
)
def test_deadlines(root, text, zone, utc):
    assert to_utc(parse_deadline(Course(root), text, zone)) == datetime.fromisoformat(utc)


@pytest.mark.parametrize(
    ("text", "zone", "cause"),
    [
        ("2027-01-15 23:59", None, "needs a time zone"),
        ("01/02/2027 12:00", "UTC", "year-month-day"),
        ("2027-07-15 12:00 EST", None, "not a time zone"),
        ("2027-03-28 01:30", "Europe/London", "clocks change"),
        ("2027-10-31 01:30", "Europe/London", "clocks change"),
    ],
)
def test_deadlines_that_could_mean_two_things(root, text, zone, cause):
    with pytest.raises(CourseError, match=cause):
        parse_deadline(Course(root), text, zone)


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-15 20:00:00.000000 UTC\n",
        "2027-01-15 20:00:00",
        "2027-01-15 12:00:00 America/Los_Angeles",
        "2027-01-15 21:00:00 +0100",
    ],
)
def test_timestamps(text):
    assert read_timestamp(text) == datetime(2027, 1, 15, 20)


@pytest.mark.parametrize(
    ("text", "zone", "utc"),
    [
        ("2027-01-15 12:00:00.000000 PST", "America/Los_Angeles", "2027-01-15 20:00"),
        ("2027-01-15 12:00:00.000000 PST", "Asia/Manila", "2027-01-15 04:00"),
        ("2027-11-07 01:30:00.000000 PDT", "US/Pacific", "2027-11-07 08:30"),
        ("2027-11-07 01:30:00.000000 PST", "US/Pacific", "2027-11-07 09:30"),
        ("2027-07-01 12:00:00.000000 CEST", "", "2027-07-01 10:00"),
        ("2027-07-01 12:00:00.000000 -03", "America/Sao_Paulo", "2027-07-01 15:00"),
    ],
)
def test_an_abbreviation_is_read_in_the_exchanges_zone(root, text, zone, utc):
    make_course(root, f"c.Exchange.timezone = {zone!r}")
    assert Record(Course(root), "hw02").read_time(text) == datetime.fromisoformat(utc)


@pytest.mark.parametrize(
    "text", ["", "soon", "2027-01-15 20:00:00 Mars/Base", "2027-01-15 20:00:00 IST"]
)
def test_bad_timestamps(text):
    with pytest.raises(ValueError):
        read_timestamp(text)


def test_late_policies_are_nbgraders(root):
    assert late_penalty(Course(root), "ann", 8, 3600) == 0
    make_course(root, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    assert [late_penalty(Course(root), "ann", 8, late) for late in (0, 1)] == [0, 8]

    plugin = """
from nbgrader.plugins import BasePlugin
class Hourly(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late / 3600
"""
    write(root, {"hourly.py": plugin})
    make_course(root, 'c.AssignLatePenalties.plugin_class = "hourly.Hourly"')
    assert [late_penalty(Course(root), "ann", 8, 3600 * hours) for hours in (2, 99)] == [2, 8]
    make_course(root, 'c.AssignLatePenalties.plugin_class = "absent.Policy"')
    with pytest.raises(CourseError, match="late policy"):
        late_penalty(Course(root), "ann", 8, 1)
