"""Takes a notebook through both processes, a cell at a time, reporting to the grader."""

import builtins
import copy
import functools
import inspect
import json
import marshal
import signal
import socket
import sys
import traceback
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import FrameType
from typing import Any

from autograder.engine import chance
from autograder.engine.job import Job, Step
from autograder.engine.judge import patches
from autograder.engine.judge.files import Mirror
from autograder.engine.judge.link import Link, Stopped
from autograder.engine.judge.namespace import Main, Namespace
from autograder.engine.judge.proofs import show_proof
from autograder.engine.judge.testing import Verdict, run_test
from autograder.engine.outputs import CUT
from autograder.engine.plan.names import GLOBAL_RNG
from autograder.engine.sandbox.usage import folder_size
from autograder.engine.student.shell import Shell, recorder
from autograder.engine.types import MB
from autograder.engine.wire import channel
from autograder.engine.wire.channel import Disconnected
from autograder.engine.wire.proxy import is_proxy

NOTEBOOK_SHOWN = 20 * MB  # of output from all cells together


class Judge:
    def __init__(self, job: Job, grader: socket.socket, student: socket.socket) -> None:
        self.job, self.grader = job, grader
        self.link = Link(student, job.rules, recorder)
        self.namespace = Namespace(self.link, job)
        self.room = NOTEBOOK_SHOWN
        self.running = False
        self.stubs: set[int] = set()  # cells that were left unanswered
        self.mirror = Mirror(Path.cwd(), job.student_folder) if job.rules.uses_files else None
        if self.mirror:
            self.link.around_calls = self.mirror.update
            self.link.relocate = self.mirror.relocate

    def grade(self) -> None:
        stuck: list[int] = []  # cells that met a missing name or called a stub
        failed: list[tuple[int, Verdict, dict[str, Any]]] = []
        for position, step in enumerate(self.job.steps):
            if step.role == "test":
                before = dict(self.namespace.items())
                verdict = self.test(position)
                self.done(position, verdict)
                if verdict.score < step.points and not self.link.stopped:
                    failed.append((position, verdict, before))
            elif self.cell(position):
                stuck.append(position)
        if failed:
            self.try_again(stuck, failed)
        self.report("end", self.exposure)

    def try_again(
        self, stuck: list[int], failed: list[tuple[int, Verdict, dict[str, Any]]]
    ) -> None:
        """An answer may lie further down than the cell or the test that needs it."""
        steps = self.job.steps
        last = {step.role: position for position, step in enumerate(steps)}
        last_added = last.get("scratch", 0)
        last_of_theirs = max(last.get("answer", 0), last_added)
        repeated = [position for position in stuck if position < min(last_of_theirs, failed[-1][0])]
        mended = [position for position in repeated if not self.cell(position, again=True)]
        made: dict[str, Any] = {}  # by tests that were tried again, for the tests after them
        for position, first, before in failed:
            answer = max((i for i in range(position) if steps[i].role == "answer"), default=None)
            if (
                (first.unattempted and (position < last_of_theirs or repeated))
                or (answer in self.stubs and position < last_added)
                or any(i < position and steps[i].role != "scratch" for i in mended)
            ):
                self.namespace.clear()
                self.namespace.update(made | before)
                verdict = self.test(position)
                made = dict(self.namespace.items())
                says_more = first.unattempted and not verdict.unattempted
                if verdict.score > first.score or (says_more and verdict.score == first.score):
                    self.done(position, verdict)

    @property
    def exposure(self) -> str:
        """How a hidden test's inputs reached the student: as "variables", "arguments" or not."""
        if self.namespace.shared_a_secret or (self.mirror and self.mirror.handed_over):
            return "variables"
        return "arguments" if self.link.called_in_secret else ""

    def cell(self, position: int, again: bool = False) -> bool:
        step = self.begin(position)
        stuck = False
        # What the last test left for the student must be taken before this cell rebinds it.
        self.link.postscript |= self.link.name_changes()
        if not again:
            self.set_up(step)
        if step.student_source.strip() and position not in self.job.doomed:
            with suppress(Exception, KeyboardInterrupt, SystemExit, Stopped):
                source = step.student_source
                if proved := show_proof(source, self.given()):
                    source = "".join(f"{name} = {text!r}\n\n" for name, text in proved.items())
                stuck = self.link.ask("run", source) is True
        self.end()
        outputs = recorder.take()
        if any(output.get("ename") == "NotImplementedError" for output in outputs):
            self.stubs.add(position)
        self.done(position, Verdict(outputs=outputs))
        return stuck

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.namespace.items() if name in self.link.given}

    def set_up(self, step: Step) -> None:
        # A student's own draws must not change the data that a given cell makes.
        generators = {n: copy.deepcopy(v) for n, v in self.given().items() if n in step.draws}
        seeds = chance.states() if GLOBAL_RNG in step.draws else {}
        recorder.muted = True
        with suppress(Exception, SystemExit, Stopped):  # the student's copy will show the error
            for statement in step.statements:
                eval(marshal.loads(statement.code), self.namespace)
                self.link.given |= statement.binds
        recorder.reset()
        self.link.postscript |= {"generators": generators, "seeds": seeds}
        self.namespace.cede(step)
        self.link.given -= step.cedes

    def test(self, position: int) -> Verdict:
        step = self.begin(position)
        self.link.stopped = position in self.job.doomed
        self.namespace.missed = False
        self.link.around_calls()
        verdict = Verdict()
        with suppress(Stopped):
            verdict = run_test(step, self.namespace, self.job.visible_only)
        self.end()
        return verdict

    def begin(self, position: int) -> Step:
        step = self.job.steps[position]
        if position in self.job.skipped:
            step = replace(step, student_source="", statements=())
        self.report("begin", position)
        self.link.begin(step.id, in_test=step.role == "test")
        chance.start_cell(step.id)
        recorder.reset()
        sys.stdout, sys.stderr = recorder.stdout, recorder.stderr
        self.running = True
        return step

    def end(self) -> None:
        self.running = False
        if self.link.fatal:
            raise Disconnected
        if folder_size(self.job.student_folder) >= self.job.disk_allowed:
            self.link.fatal = "disk"
            raise Disconnected

    def interrupt(self, number: int, frame: FrameType | None) -> None:
        """Out of time. If the student has the floor, wait for it to be interrupted too."""
        if self.running:
            self.link.stopped = True
            if not self.link.waiting:
                raise Stopped

    def done(self, position: int, verdict: Verdict) -> None:
        size = len(json.dumps(verdict.outputs)) if verdict.outputs else 0
        flooded = size > self.room or self.link.written > self.job.limits.output_mb * MB
        if size > self.room:
            verdict.outputs = [{"output_type": "stream", "name": "stdout", "text": CUT}]
        else:
            self.room -= size
        problem = verdict.problem or ("output" if flooded else "")
        self.report("done", position, vars(verdict) | {"problem": problem})

    def report(self, *message: Any) -> None:
        channel.send(self.grader, json.dumps(message, default=float).encode())


def grade(job: Job, grader: socket.socket, student: socket.socket) -> None:
    judge = Judge(job, grader, student)
    _imitate_notebook(judge)
    signal.signal(signal.SIGINT, judge.interrupt)
    try:
        judge.grade()
    except (Disconnected, Stopped):
        judge.report("fatal", judge.link.fatal or "timeout")
    except MemoryError:
        judge.report("fatal", "memory")
    except Exception:
        judge.report("fatal", "crash", traceback.format_exc())


def _imitate_notebook(judge: Judge) -> None:
    """Make what tests commonly rely on behave as it does when there is only one process."""
    shell = Shell.instance()
    shell.user_ns = judge.namespace
    shell.user_module = sys.modules["__main__"] = Main(judge.namespace)  # type: ignore[assignment]
    builtins.get_ipython = shell.get_ipython  # type: ignore[attr-defined]
    warnings.showwarning = lambda *_, **__: None
    patches.watch()
    getsource = inspect.getsource
    inspect.getsource = lambda o: judge.link.ask("source", o) if is_proxy(o) else getsource(o)  # type: ignore[assignment]
    builtins.__import__ = functools.partial(_import, judge, builtins.__import__)


def _import(judge: Judge, own: Any, name: str, *arguments: Any, **keywords: Any) -> Any:
    """A module that the student wrote is imported in the student's process."""
    try:
        return own(name, *arguments, **keywords)
    except ModuleNotFoundError:
        if not judge.job.student_folder.joinpath(*name.split(".")).with_suffix(".py").is_file():
            raise
    names = arguments[2] if len(arguments) > 2 else None
    module = judge.link.ask("module", name)
    return module if names else judge.link.ask("module", name.partition(".")[0])
