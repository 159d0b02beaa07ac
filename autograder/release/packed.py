"""What a student could get out of a file. The build hook runs this with no library installed."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO
from urllib.parse import unquote

MOST = 10_000_000  # bytes read of each packed file; only data sets are larger
DEEPEST = 3
TELLING_NAME = re.compile(
    r"(?<![a-z])(solution|solved|answer)[^/]*\.(pdf|png|jpe?g)$", re.IGNORECASE
)
STREAMS: dict[bytes, Callable] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}


def readable_text(content: bytes, depth: int = 0) -> str:
    """A tar file needs no unpacking, and without its NULs nor does code in UTF-16."""
    texts = [content.replace(b"\0", b"").decode(errors="replace")]
    if depth < DEEPEST:
        with suppress(Exception):  # each decompressor has its own errors for what it cannot open
            for stream in _streams(content):
                with stream:
                    texts.append(readable_text(stream.read(MOST), depth + 1))
    return "\n".join(texts[1:] or texts)


def suggests_answers(file: str, shown: str) -> bool:
    """A picture has only its name to go by. One that a notebook in `shown` mentions is meant."""
    mention = rf"(?<![\w-]){re.escape(file.rpartition('/')[2])}"
    return bool(TELLING_NAME.search(file)) and not re.search(mention, unquote(shown))


def _streams(content: bytes) -> Iterator[IO[bytes]]:
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from map(archive.open, archive.infolist())
    for signature, unpack in STREAMS.items():
        if content.startswith(signature):
            yield unpack(io.BytesIO(content))
