"""The text that a student could get out of a file, by unpacking it if need be."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO

MOST = 10_000_000  # bytes read of each packed file; only data sets are larger
DEEPEST = 3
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


def _streams(content: bytes) -> Iterator[IO[bytes]]:
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from map(archive.open, archive.infolist())
    for signature, unpack in STREAMS.items():
        if content.startswith(signature):
            yield unpack(io.BytesIO(content))
