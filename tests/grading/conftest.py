import pytest

from tests.grading.courses import make_course


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "course")
