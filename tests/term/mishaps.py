"""A kill or a full disk, at a chosen write to the files under a folder or to a database."""

import builtins
import errno
import io
import os
import shutil
import sqlite3
from contextlib import ExitStack, contextmanager
from itertools import count
from unittest.mock import patch

from sqlalchemy.engine.default import DefaultDialect


class Killed(BaseException):
    """Every later write raises it too, so that no handler can tidy up."""


@contextmanager
def mishap(root, kind, writes):
    """Lets `writes` writes through. A full disk still lets files be made, moved and removed."""
    made, real_open, real_commit = count(), io.open, DefaultDialect.do_commit

    def strikes(path):
        return str(path).startswith(str(root)) and next(made) >= writes

    def open_file(file, mode="r", *arguments, **options):
        if set(mode) & set("wxa") and strikes(file):
            if kind == "full disk" or next(cut) == 0:
                real_open(file, mode, *arguments, **options).close()
            full = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(file))
            raise Killed if kind == "kill" else full
        return real_open(file, mode, *arguments, **options)

    def commit(dialect, connection):
        if connection.in_transaction and strikes(root):
            connection.rollback()
            raise Killed if kind == "kill" else sqlite3.OperationalError("database or disk is full")
        real_commit(dialect, connection)

    def mortal(function):
        def call(path, *arguments, **options):
            if strikes(path):
                next(cut)
                raise Killed
            return function(path, *arguments, **options)

        return call

    cut = count()  # a kill can leave one file cut short, and no more
    with ExitStack() as stack:
        stack.enter_context(patch.object(DefaultDialect, "do_commit", commit))
        for module in (io, builtins):
            stack.enter_context(patch.object(module, "open", open_file))
        changes = [(os, "replace"), (os, "rename"), (os, "unlink"), (shutil, "rmtree")]
        for module, name in changes if kind == "kill" else ():
            stack.enter_context(patch.object(module, name, mortal(getattr(module, name))))
        yield
