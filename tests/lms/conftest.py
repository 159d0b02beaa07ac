import pytest

from tests.lms.helpers import make_course


@pytest.fixture
def root(tmp_path):
    return make_course(tmp_path / "course")
