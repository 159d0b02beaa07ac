"""Runs a notebook to its end, starting again without any cell that brought the processes down."""

import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from autograder.engine.job import Job, Step
from autograder.engine.outputs import error_output
from autograder.engine.plan import names
from autograder.engine.plan.master import plan_master
from autograder.engine.plan.memory import may_remember
from autograder.engine.sandbox import launch
from autograder.engine.sandbox.attempt import Attempt, attempt
from autograder.engine.sandbox.clock import Clock
from autograder.engine.types import Cell, CellRun, Limits, Problem
from autograder.errors import cannot_confine

DEFAULT_LIMITS = Limits()
NO_FILES: Mapping[str, bytes] = MappingProxyType({})
MESSAGES = {
    "timeout": "ran for more than {0.cell_seconds:g} seconds and was stopped",
    "asleep": "slept or waited for more than {0.sleep_seconds:g} seconds and was stopped",
    "overtime": "was not finished within the notebook's {0.notebook_seconds:g} seconds",
    "crash": "crashed Python or made it exit",
    "memory": "needed more than {0.memory_mb} MB of memory and was stopped",
    "processes": "started more than {0.processes} processes or threads and was stopped",
    "disk": "wrote more than {0.disk_mb} MB of files and was stopped",
    "output": "printed more than {0.output_mb:g} MB, of which only the start is kept",
    "score": "ended in a number above its points, which cannot be partial credit",
}


def run_notebook(
    cells: Sequence[Cell],
    files: Mapping[str, bytes] = NO_FILES,
    limits: Limits = DEFAULT_LIMITS,
    sandbox: bool = True,
    *,
    student_files: Mapping[str, bytes] = NO_FILES,
    hidden_markers: tuple[str, str] = ("BEGIN HIDDEN TESTS", "END HIDDEN TESTS"),
) -> list[CellRun]:
    """Run the code cells of one submission, and score its tests.

    `files` are the master's supporting files, by relative path. Only the student's process gets
    `student_files`, which replace the master's of the same name. Any thread may call this.
    """
    if sandbox:
        require_confinement()
    job = _job(cells, limits, hidden_markers)
    start = functools.partial(attempt, files=files, student_files=student_files, sandbox=sandbox)
    job, result = _finish(job, start)
    runs = result.runs
    if result.exposure == "variables" or (result.exposure and _may_remember(cells, student_files)):
        shown = _finish(replace(job, visible_only=True), start)[1].runs
        runs = {i: _without_secrets(run, shown.get(i)) for i, run in runs.items()}
    return [
        _cell_run(cell, runs.get(position, {}), result.problems.get(position), limits)
        for position, cell in enumerate(cells)
    ]


def _finish(job: Job, start: Callable[..., Attempt]) -> tuple[Job, Attempt]:
    """Make attempts until one reaches the end. Returns the job with all that was learnt."""
    clock = Clock()
    total = Attempt()
    while True:
        latest = start(job, clock=clock)
        total.runs |= latest.runs
        total.problems = latest.problems | total.problems
        total.exposure = latest.exposure
        job = replace(job, slow=frozenset(total.problems))
        if latest.fatal is None:
            return job, total
        if latest.fatal in job.skipped or clock.spent.excess(job.limits.notebook_seconds):
            unrun = set(range(len(job.steps))) - set(total.runs)
            total.problems = dict.fromkeys(unrun, "overtime") | total.problems
            return replace(job, skipped=frozenset(total.problems)), total
        fatal = {latest.fatal}
        job = replace(job, doomed=job.doomed | fatal, skipped=job.skipped | (job.doomed & fatal))


def warm_up() -> None:
    """Start the template now, so that it is ready by the time the first notebook is."""
    launch.launcher()


def shut_down() -> None:
    """End every notebook that is running. Each `run_notebook` under way raises `CourseError`."""
    launch.shut_down()


def require_confinement(*private: Path) -> None:
    """Refuse unless student code can be confined here, and kept out of these folders."""
    reason = "only Linux can confine it"
    if sys.platform == "linux":
        from autograder.engine.sandbox import confine

        reason = confine.obstacle()
        for folder in private:
            for granted in filter(folder.resolve().is_relative_to, confine.readable()):
                reason = f"{folder} lies inside {granted}, which it must be able to read"
    if reason:
        raise cannot_confine(reason)


def _job(cells: Sequence[Cell], limits: Limits, markers: tuple[str, str]) -> Job:
    master = tuple(replace(cell, source="") for cell in cells if cell.role != "scratch")
    plan = plan_master(master, markers)
    found = [names.names_in(names.as_python(c.source)) for c in cells if c.role != "test"]
    borrowed = frozenset().union(*(cell.reads - cell.binds for cell in found))
    steps = []
    for cell in cells:
        step = Step(cell.id, "scratch") if cell.role == "scratch" else plan.steps[cell.id]
        shortcut = plan.shortcuts.get(cell.id)
        if shortcut and _is_given(cell) and not shortcut.unbound & borrowed:
            step = replace(step, student_source=shortcut.source)
        elif cell.role != "test":
            step = replace(step, student_source=cell.source)
        steps.append(step)
    wanted = borrowed.difference(*(cell.binds for cell in found))
    return Job(tuple(steps), plan.rules, limits, plan.preloads, wanted)


def _is_given(cell: Cell) -> bool:
    return cell.role == "setup" and cell.source.strip() == cell.master_source.strip()


def _may_remember(cells: Sequence[Cell], student_files: Mapping[str, bytes]) -> bool:
    own = [cell.source for cell in cells if cell.role != "test" and not _is_given(cell)]
    return any(name.endswith(".py") for name in student_files) or may_remember(own)


def _without_secrets(run: dict[str, Any], shown: dict[str, Any] | None) -> Any:
    """The scores of `run`, with the outputs of a run in which no hidden test took part."""
    shown = shown or {"outputs": [], "outcomes": []}
    outcomes = shown["outcomes"] + [outcome for outcome in run["outcomes"] if outcome["hidden"]]
    return run | {"outputs": shown["outputs"], "outcomes": outcomes}


def _cell_run(cell: Cell, run: dict[str, Any], kind: str | None, limits: Limits) -> CellRun:
    outputs = run.get("outputs", []) + run.get("ending", [])
    score = run.get("score", 0.0)
    if kind:
        score = 0.0
        outputs = [output for output in outputs if output.get("ename") != "KeyboardInterrupt"]
        outputs.append(error_output("Stopped", f"this cell {MESSAGES[kind].format(limits)}", []))
    kind = kind or run.get("problem")
    problem = None
    if kind:
        problem = Problem(kind, MESSAGES[kind].format(limits))
    outcomes = run.get("outcomes", [])
    return CellRun(cell.id, outputs, score if cell.role == "test" else None, outcomes, problem)
