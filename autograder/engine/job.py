"""What the grader hands the judge."""

from dataclasses import dataclass
from pathlib import Path

from autograder.engine.types import Limits, Role

Preloads = dict[str, list[str]]  # what the template is to load, by kind


@dataclass(frozen=True)
class Statement:
    """A top-level statement of the master's, for the judge to run."""

    code: bytes  # compiled and marshalled; an expression gives its value
    hidden: bool = False
    binds: frozenset[str] = frozenset()
    alters: frozenset[str] = frozenset()  # in place


@dataclass(frozen=True)
class Step:
    """A cell, divided between the two processes."""

    id: str
    role: Role
    points: float = 0.0
    student_source: str = ""
    statements: tuple[Statement, ...] = ()
    lines: tuple[str, ...] = ()  # a test's source, for pointing at the line that failed
    cedes: frozenset[str] = frozenset()  # names that come from the student after this cell
    imports: tuple[tuple[str, bytes], ...] = ()  # those of them that are libraries
    draws: frozenset[str] = frozenset()  # the generators that a given cell draws from
    quiet: bool = False  # a test ends in a semicolon


@dataclass(frozen=True)
class Rules:
    """What the master as a whole says about names."""

    shared: frozenset[str]  # if a test binds or deletes one, so does the student's process
    volatile: frozenset[str]  # the master's answers change these when they are called
    bound: frozenset[str]  # by the master: these come from the student only once ceded
    operators: frozenset[str]  # the methods that the master's classes define
    uses_files: bool


@dataclass(frozen=True)
class Job:
    steps: tuple[Step, ...]
    rules: Rules
    limits: Limits
    preloads: Preloads
    wanted: frozenset[str]  # names that the student's code reads and never binds
    doomed: frozenset[int] = frozenset()  # cells that ended an earlier attempt: the judge's alone
    skipped: frozenset[int] = frozenset()  # cells that ended two, and are not run at all
    slow: frozenset[int] = frozenset()  # cells that had to be interrupted in one
    visible_only: bool = False
    student_folder: Path = Path()
    disk_allowed: int = 0
