"""Whatever students are called and whatever they call their files, work goes to its owner."""

import re
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.course import Course
from autograder.errors import CourseError
from autograder.lms.collect import sort_download
from autograder.lms.download import File
from tests.lms.helpers import make_course

PIECES = [
    *["hw02", "_", "-", " - ", " ", "7", "_12_345_", "_LATE_", "anon_", "é", "王", ".", "(1)"],
    *["_9_assignsubmission_file", "_attempt_2020-01-01-00-00-00", "9-9 - X - Jan 1, 2020 100 AM"],
]
filenames = st.lists(st.sampled_from(PIECES), max_size=6).map(lambda p: f"a{''.join(p)}.ipynb")
words = st.sampled_from(
    ["Ann", "Lee", "O'Neil", "Lee-Ray", "王", "Иван", "Late", "May", "محمد", "Jr."]
)
names = st.lists(words, min_size=1, max_size=3).map(" ".join)
times = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1))
numbers = st.integers(1, 10**9).map(str)
usernames = st.from_regex(r"[a-z0-9]{1,3}([._-][a-z0-9]{1,3})?", fullmatch=True)


def canvas(student, name, time, file, flat):
    squeezed = re.sub(r"\W", "", name.lower())
    return f"{squeezed}{'_LATE' if flat else ''}_{student}_77_{file}"


def moodle(student, name, time, file, flat):
    return f"{name}_{student}_assignsubmission_file{'_' if flat else '/'}{file}"


def brightspace(student, name, time, file, flat):
    clock = f"{time:%b} {time.day}, {time.year} {int(f'{time:%I}')}{time:%M %p}"
    return f"{student}-88 - {name} - {clock}{' - ' if flat else '/'}{file}"


def blackboard(student, name, time, file, flat):
    return f"Homework 2_{student}_attempt_{time:%Y-%m-%d-%H-%M-%S}_{file}"


def files_of(paths):
    return [File(tuple(path.split("/")), 0, bytes) for path in paths]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return Course(make_course(tmp_path_factory.mktemp("course")))


@pytest.mark.parametrize("lms", [canvas, moodle, brightspace, blackboard])
@settings(max_examples=150)
@given(data=st.data())
def test_every_file_goes_to_its_owner(course, lms, data):
    ids = usernames if lms is blackboard else numbers
    details = st.tuples(names, times, filenames, st.booleans())
    people = data.draw(st.dictionaries(ids, details, min_size=1, max_size=4))
    owners = {lms(student, *rest): student for student, rest in people.items()}

    found = sort_download(course, "hw02", files_of(owners), None)

    assert found.source == lms.__name__
    assert {item.file.path: item.student for item in found.placed} == owners
    for item in found.placed:
        _, time, file, _ = people[item.student]
        assert item.parts == (file,)
        assert time.isoformat().startswith(item.attempt.time[:16])
        assert bool(item.attempt.time) == (lms in (blackboard, brightspace))


@settings(max_examples=300)
@given(st.sets(st.lists(st.sampled_from([*PIECES, "/", ".ipynb"]), min_size=1).map("".join)))
def test_any_names_are_each_placed_or_listed(course, paths):
    files = files_of(path for path in paths if all(path.split("/")))
    try:
        found = sort_download(course, "hw02", files, None)
    except CourseError as error:
        assert "more than one Blackboard assignment" in error.message
    else:
        accounted = [item.file.path for item in found.placed] + list(found.left)
        assert sorted(accounted) == sorted(file.path for file in files)
