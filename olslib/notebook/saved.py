"""The notebook as it was last saved. A kernel is never sent its Markdown cells."""

import json
import os
from contextlib import suppress
from pathlib import Path


def saved_cells() -> dict[str, str]:
    """The source of each of nbgrader's cells by its id, or nothing if the file is not known."""
    with suppress(OSError, ValueError, KeyError):
        cells = json.loads(Path(os.environ["JPY_SESSION_NAME"]).read_bytes())["cells"]
        return {
            name: "".join(cell["source"])
            for cell in cells
            if (name := cell["metadata"].get("nbgrader", {}).get("grade_id"))
        }
    return {}
