import re
from pathlib import Path


def test_the_reference_examples_run():
    page = Path(__file__).parents[2] / "docs" / "library.md"
    examples = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.S)
    assert len(examples) >= 6
    exec("\n".join(examples), {})
