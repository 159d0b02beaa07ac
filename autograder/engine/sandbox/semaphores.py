"""Lets `multiprocessing` work when confined. Its locks live in /dev/shm, which everyone shares."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing
import multiprocessing.synchronize
from typing import Any

_rebuild = _multiprocessing.SemLock._rebuild
_pages: list[mmap.mmap] = []


def _unnamed(kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
    """A semaphore in memory that only this process and its forks can see."""
    _pages.append(mmap.mmap(-1, mmap.PAGESIZE))
    address = ctypes.addressof(ctypes.c_char.from_buffer(_pages[-1]))
    ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
    return _rebuild(address, kind, most, None)


def keep_private() -> None:
    _multiprocessing.SemLock = _unnamed
    multiprocessing.set_start_method("fork", force=True)
