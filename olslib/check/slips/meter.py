"""Run code that may fail or never end, and count what it does."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

MAX_STEPS = 30_000  # for one run


class Meter:
    """A step is a call of any Python function, or a line of the notebook's own."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self.variables = variables
        self.steps = 0  # of the latest run
        self.frames: dict[str, FrameType] = {}  # the latest of each of the notebook's functions

    def run(self, action: Callable[[], Any]) -> Any:
        """Its result, or None if it raises or takes too many steps."""
        tracer, self.steps = sys.gettrace(), 0
        sys.settrace(self._step)
        try:
            return action()
        except (Exception, SystemExit):
            return None
        finally:
            sys.settrace(tracer)

    def _step(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise SystemExit  # which `except Exception` lets through
        if frame.f_globals is not self.variables:
            return None
        self.frames[frame.f_code.co_name] = frame
        return self._step
