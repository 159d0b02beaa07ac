"""How much of the machine a submission is using."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.engine.types import MB, Limits

BLOCK = 4096  # what even an empty file costs


def family(pid: int) -> list[psutil.Process]:
    """A process and the others in its group, which a confined process cannot leave."""
    members = []
    for other in psutil.pids():
        with suppress(OSError, psutil.Error):
            if other == pid or (sys.platform != "win32" and os.getpgid(other) == pid):
                members.append(psutil.Process(other))
    return members


def is_running(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def tasks(members: list[psutil.Process]) -> int:
    count = 0
    for process in members:
        with suppress(psutil.Error):
            count += process.num_threads()
    return count


def memory(members: list[psutil.Process]) -> int:
    total = 0
    for process in members:
        with suppress(psutil.Error):
            used = process.memory_info().rss
            if len(members) > 1 and sys.platform == "linux":  # forks share most of their pages
                with suppress(psutil.AccessDenied):
                    used = process.memory_full_info().pss
            total += used
    return total


def folder_size(folder: Path) -> int:
    total = 0
    pending = [str(folder)]
    while pending:
        try:
            with suppress(FileNotFoundError), os.scandir(pending.pop()) as entries:
                for entry in entries:
                    total += max(entry.stat(follow_symlinks=False).st_size, BLOCK)
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except OSError:  # a folder that cannot be measured could hide anything
            return sys.maxsize
    return total


def remove(folder: Path) -> None:
    try:
        shutil.rmtree(folder, ignore_errors=True)
    except RecursionError:  # folders nested by a loop
        subprocess.run(["rm", "-rf", folder], check=False)


def deleted_files(members: list[psutil.Process]) -> int:
    """Temporary files take up the disk without being in any folder."""
    sizes = {}
    for process in members:
        with suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as entries:
            for entry in entries:
                if (status := entry.stat()).st_nlink == 0:
                    sizes[status.st_ino] = status.st_size
    return sum(sizes.values())


def excess(members: list[psutil.Process], folder: Path, disk_allowed: int, limits: Limits) -> str:
    """The limit that a process's family has passed, if any."""
    if tasks(members) > 2 * limits.processes:  # the gate allows for starts that overlap
        return "processes"
    if memory(members) > limits.memory_mb * MB:
        return "memory"
    return "disk" if folder_size(folder) + deleted_files(members) >= disk_allowed else ""
