import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture
def page():
    from tests.browser import open_page  # playwright is slow to import

    with open_page() as page:
        yield page
