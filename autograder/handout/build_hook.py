"""Puts into a wheel or an sdist the same course material as `olscourse publish` hands out.

hatchling runs this file before olslib's dependencies are installed, so it must need none.
"""

import re
from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SECRET = re.compile("BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")


class Material(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        # By path: an import would find whichever olslib is installed already.
        visible_files = run_path(f"{root}/autograder/material.py")["visible_files"]
        readable_text = run_path(f"{root}/autograder/release/packed.py")["readable_text"]
        for folder in [root / "course", *root.glob("release/[!.]*/")]:
            for name, path in visible_files(folder, folder.relative_to(root).as_posix()).items():
                # A published folder has no source/, and `publish` has searched it already.
                if (root / "source").is_dir() and (
                    found := SECRET.search(readable_text(path.read_bytes()))
                ):
                    raise ValueError(
                        f"Students would get {name}, and it holds {found[0]}. Move it away."
                    )
                build_data["force_include"][str(path)] = name
