"""Turns a submission's cells into a job: with the tests in the judge, or beside its code."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.engine.job import Job, Step
from autograder.engine.plan import names
from autograder.engine.plan.master import Plan, plan_master
from autograder.engine.types import Cell, Limits


def solved(cells: Sequence[Cell]) -> tuple[Cell, ...]:
    """The notebook with the master's own answers."""
    own = (cell for cell in cells if cell.role != "scratch")
    return tuple(c if c.role == "test" else replace(c, source=c.master_source) for c in own)


def plan_of(cells: Sequence[Cell], markers: tuple[str, str]) -> Plan:
    return plan_master(solved(cells), markers)


def across(
    cells: Sequence[Cell], beside: frozenset[str], limits: Limits, markers: tuple[str, str]
) -> Job:
    """The judge runs the tests. Of those in `beside`, the visible part runs as a given cell."""
    cells = [Cell(c.id, "setup", c.source, c.source) if c.id in beside else c for c in cells]
    plan = plan_of(cells, markers)
    found = [names.names_in(names.as_python(c.source)) for c in cells if c.role != "test"]
    borrowed = frozenset().union(*(cell.reads - cell.binds for cell in found))
    steps = []
    for cell in cells:
        step = Step(cell.id, "scratch") if cell.role == "scratch" else plan.steps[cell.id]
        shortcut = None if cell.id in beside else plan.shortcuts.get(cell.id)
        if shortcut and _is_given(cell) and not shortcut.unbound & borrowed:
            step = replace(step, student_source=shortcut.source)
        elif cell.role != "test":
            step = replace(step, student_source=cell.source)
        steps.append(step)
    # What the student's code may take from a test: what it lacks, and what that in turn needs.
    shared = plan.needed | borrowed.difference(*(cell.binds for cell in found))
    definitions = [s for step in steps for s in step.statements if s.definition]
    needs = frozenset().union(*(s.reads for s in definitions if s.binds & shared))
    shared |= needs.difference(*(cell.binds for cell in found))
    return Job(tuple(steps), limits, plan.preloads, plan.bound, shared)


def beside(cells: Sequence[Cell], limits: Limits, markers: tuple[str, str]) -> Job:
    """The student's process runs every cell, as under nbgrader, and the judge only keeps score."""
    plan, steps = plan_of(cells, markers), []
    for cell in cells:
        secret = cell.role == "test" or (cell.role == "setup" and markers[0] in cell.master_source)
        source = cell.master_source if secret else cell.source
        quiet = cell.role == "test" and plan.steps[cell.id].quiet
        steps.append(Step(cell.id, cell.role, cell.points, source, quiet=quiet))
    return Job(tuple(steps), limits, plan.preloads, shown=False)


def without_tests_after(job: Job, position: int) -> Job:
    """Without the tests below `position`. The other cells stay, as an answer may be among them."""
    steps = (
        Step(step.id, "setup") if i > position and step.role == "test" else step
        for i, step in enumerate(job.steps)
    )
    return replace(job, steps=tuple(steps))


def _is_given(cell: Cell) -> bool:
    return cell.role == "setup" and cell.source.strip() == cell.master_source.strip()
