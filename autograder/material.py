"""Where the course material that comes with the package is."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
BUNDLED = PACKAGE / "bundled"


def material_root() -> Path:
    """The folder that holds course/, release/ and source/hw00.

    A wheel carries them inside the package. In a checkout they lie beside it.
    """
    return BUNDLED if BUNDLED.is_dir() else PACKAGE.parent


def visible_files(folder: Path, prefix: str) -> dict[str, Path]:
    """Files under `folder`, less links and what Jupyter, Python and git leave behind."""
    found = {}
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        litter = any(part.startswith((".", "__pycache__")) for part in relative.parts)
        if path.is_file() and not path.is_symlink() and not litter:
            found[f"{prefix}/{relative.as_posix()}"] = path
    return found
