"""Where the course material that comes with the package is."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
BUNDLED = PACKAGE / "bundled"


def material_root() -> Path:
    """The folder that holds course/, release/ and source/hw00.

    A wheel carries them inside the package. In a checkout they lie beside it.
    """
    return BUNDLED if BUNDLED.is_dir() else PACKAGE.parent
