"""The checks on a chapter's text can fail."""

import pytest

from tests.course import prose


@pytest.mark.parametrize(
    ("quoted", "value", "agrees"),
    [
        ("0.54", 0.5414, True),
        ("0.540", 0.5414, False),
        ("−15.2", -15.2048, True),
        ("15.2", -15.2048, False),
        ("5,981", 5980.7, True),
        ("2/3", 2 / 3, True),
        ("2/3", 0.667, False),
        ("1", float("nan"), False),
    ],
)
def test_a_number_must_be_right_to_its_last_digit(quoted, value, agrees):
    assert prose.agrees(quoted, value) == agrees


def test_only_unclaimed_decimals_are_reported():
    text = "## 2.3 Title\nBy sections 2.1 and 2.2, $1.5 \\times 0.54$ is 0.81.\n"
    assert prose.unchecked_decimals([text, "<!-- check 0.54 = b -->\n<!-- given 1.5 -->"]) == [
        "0.81"
    ]


def test_a_check_must_be_about_a_number_in_the_text():
    assert prose.is_quoted("-0.54", "It is −0.54.\n<!-- check -0.54 = b -->")
    assert not prose.is_quoted("0.54", "It is 0.541.\n<!-- check 0.54 = b -->")


def test_only_solutions_are_run():
    folded = "<details><summary><b>{}</b></summary>\n\n```python\n{}\n```\n\n</details>\n"
    assert prose.solutions(folded.format("Hint", "a") + folded.format("Solution", "b")) == ["b\n"]
