"""What the kernel is asked to forbid. Linux only.

Landlock guards files. Seccomp closes what Landlock leaves open: sockets of every kind, file modes,
other processes' limits, shared kernel objects, leaving the process group, and signals, which
Landlock guards too only from Linux 6.12.
"""

import ctypes
import errno
import functools
import os
import signal
import site
import socket
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import pyprctl
import seccompy
from landlockpy import AccessFS, Ruleset, Scope, abi_version
from seccompy import ArgCmp, CmpOp, Filter, FilterFlag
from seccompy.notify import Notification
from seccompy.syscalls import syscall_nr

import olslib

OLDEST_ABI = 3  # Linux 6.2, the first that can forbid truncating a file
X32 = 0x40000000  # x86-64 offers each system call a second time, with this bit set

READ = AccessFS.READ_FILE | AccessFS.EXECUTE
LIST = READ | AccessFS.READ_DIR
WRITE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
# No links, pipes or devices, so whoever reads the folder later finds only plain files.
OWN = LIST | WRITE | AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REFER
OWN |= AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR

# Not all of /usr: nbgrader's exchange is in /usr/local/share.
SYSTEM = """/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo
/etc/ld.so.cache /etc/localtime /dev/zero /dev/random /dev/urandom /sys/devices/system/cpu"""

REFUSED = """socket io_uring_setup setsid setpgid unshare setns ptrace process_vm_readv
process_vm_writev pidfd_getfd open_by_handle_at memfd_create memfd_secret shmget shmat shmctl msgget
msgsnd msgrcv msgctl semget semop semtimedop semctl mq_open mq_unlink add_key request_key keyctl bpf
perf_event_open userfaultfd setpriority ioprio_set inotify_add_watch fanotify_init
pidfd_send_signal"""
# These report success and do nothing, because `shutil.copy` and the like insist on them.
IGNORED = """chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat
futimesat setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr
removexattrat file_setattr"""
ONLY_ON_ITSELF = "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr"
NEW_TASK = "clone clone3 fork vfork"
SIGNALLING = "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo"  # each names its target first
# A file signals its owner. These are F_SETOWN, F_SETOWN_EX, FIOSETOWN and SIOCSPGRP.
SET_OWNER = [("fcntl", 8), ("fcntl", 15), ("ioctl", 0x8901), ("ioctl", 0x8902)]


def obstacle() -> str:
    """Why this kernel cannot confine, or nothing if it can."""
    if abi_version() < OLDEST_ABI:
        return "this system lacks the Landlock of Linux 6.2 or later"
    return "" if seccompy.supported() else "this system does not allow seccomp filters"


@functools.cache
def readable() -> list[Path]:
    """Python, its packages and the system's programs, but never a folder that merely holds them."""
    paths = [*SYSTEM.split(), *site.getsitepackages(), *olslib.__path__, sys.executable]
    paths += [sysconfig.get_path("stdlib"), site.getusersitepackages()]
    for prefix in {sys.prefix, sys.base_prefix}:
        paths += [f"{prefix}/{part}" for part in ("bin", "lib", "pyvenv.cfg", "share/zoneinfo")]
    return sorted({Path(path).resolve() for path in paths if Path(path).exists()})


@functools.cache
def filters() -> tuple[Filter, Filter]:
    """The calls that are forbidden, and the gate at which a new process or a signal waits."""
    forbidden = Filter()
    for number in _numbers(REFUSED):
        forbidden.errno(number, errno.EACCES)
    for number in _numbers(IGNORED):
        forbidden.errno(number, 0)
    gate = Filter(flags=FilterFlag.NEW_LISTENER)
    for number in _numbers(ONLY_ON_ITSELF):
        gate.errno(number, errno.EPERM, args=[ArgCmp(0, CmpOp.NE, 0)])
    for number in _numbers("socketpair"):  # a datagram pair can write to any named socket
        gate.errno(number, errno.EACCES, args=[ArgCmp(1, CmpOp.MASKED_EQ, 2, mask=0xE)])
    for name, command in SET_OWNER:
        for number in _numbers(name):
            is_it = ArgCmp(1, CmpOp.MASKED_EQ, command, mask=0xFFFFFFFF)
            gate.errno(number, errno.EACCES, args=[is_it])
    for number in _numbers(f"{NEW_TASK} {SIGNALLING}"):
        gate.notify(number)
    assert forbidden.program and gate.program  # compiled now, so that forks inherit the work
    return forbidden, gate


def is_signal(request: Notification) -> bool:
    return request.nr in _numbers(SIGNALLING)


def stays_in_group(request: Notification, group: int) -> bool:
    """Whether a signal is for the sender's own process group, or for one of its members."""
    target = ctypes.c_int(request.args[0]).value
    try:
        return target in (0, -group) or (target > 0 and os.getpgid(target) == group)
    except ProcessLookupError:
        return True  # the kernel will say so


def _numbers(names: str) -> Iterable[int]:
    for name in names.split():
        with suppress(ValueError):  # not every processor has every call
            yield from (syscall_nr(name), syscall_nr(name) | X32)


def confine(writable: list[Path], grader: socket.socket) -> None:
    """Confine this process and its children for good, and hand the grader its gate."""
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        for path in readable():
            rules.allow_path(path, LIST if path.is_dir() else READ)
        rules.allow_path(os.devnull, READ | WRITE)
        for path in writable:
            rules.allow_path(path, OWN)
        rules.restrict()
    # Root keeps one privilege, to read an environment that another user installed.
    kept = pyprctl.CapState.get_current().permitted & {pyprctl.Cap.DAC_READ_SEARCH}
    pyprctl.CapState(effective=kept, permitted=kept).set_current()
    pyprctl.set_pdeathsig(signal.SIGKILL)
    forbidden, gate = filters()
    forbidden.load()
    listener = gate.load()
    assert listener is not None
    with listener:
        socket.send_fds(grader, [b"!"], [listener.fileno()])
