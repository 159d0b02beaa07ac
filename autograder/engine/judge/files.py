"""Lets tests and the student's code read each other's files, though their folders are separate."""

import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

IMPORTABLE = {".py", ".pyc", ".so", ".pyd", ".pth"}  # would run in the judge


def _stamps(folder: Path) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in names):
            with suppress(OSError):
                if path.is_file() and not path.is_symlink() and path.suffix not in IMPORTABLE:
                    status = path.stat()
                    stamps[path.relative_to(folder)] = status.st_mtime_ns, status.st_size
    return stamps


class Mirror:
    """Copies new and changed files each way. The judge's copies of the master's never change."""

    def __init__(self, own: Path, theirs: Path) -> None:
        self.own, self.theirs = own, theirs
        self._seen = {own: _stamps(own), theirs: {}}
        self._root = f"{own}{os.sep}"
        self._given = set(self._seen[own])
        self.handed_over = False  # a test has given the student a file

    def relocate(self, argument: Any) -> Any:
        """A full path in the judge's folder, as `tempfile` makes, becomes the student's copy."""
        if not issubclass(type(argument), str | Path) or not str(argument).startswith(self._root):
            return argument
        own = Path(argument)
        theirs = self.theirs / own.relative_to(self.own)
        (theirs if own.is_dir() else theirs.parent).mkdir(parents=True, exist_ok=True)
        return str(theirs) if isinstance(argument, str) else theirs

    def update(self) -> None:
        for source, target in [(self.own, self.theirs), (self.theirs, self.own)]:
            now = _stamps(source)
            for name, stamp in now.items():
                protected = target == self.own and name in self._given
                if stamp != self._seen[source].get(name) and not protected:
                    self.handed_over |= target == self.theirs
                    with suppress(OSError):
                        (target / name).parent.mkdir(parents=True, exist_ok=True)
                        shutil.copyfile(source / name, target / name)
                        status = (target / name).stat()
                        self._seen[target][name] = status.st_mtime_ns, status.st_size
            self._seen[source] = now
