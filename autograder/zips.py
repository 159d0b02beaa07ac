"""A look at a zip that costs little, whatever it holds."""

from typing import BinaryIO


def has_more_entries(stream: BinaryIO, most: int) -> bool:
    """zipfile lists every entry before it returns, so count their signatures first.

    Folders and the zips inside have them too: leave a margin.
    """
    entries = 0
    while entries <= most and (block := stream.read(1_000_000)):
        entries += block.count(b"PK\x01\x02")
    return entries > most
