"""Unseeded random numbers that are the same on every run, and in both processes."""

import random
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.random.bit_generator

_entropy = random.Random(0)
_seeded: set[str] = set()  # the global generators that code has seeded since `seeded_states`


def install() -> None:
    """Replace the system's entropy in numpy and `random` with a stream of our own."""
    numpy.random.bit_generator.randbits = _entropy.getrandbits
    seed = random.Random.seed

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, _entropy.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    random.seed = _noted("random", random._inst.seed)  # type: ignore[attr-defined]
    np.random.seed = _noted("numpy", np.random.seed)


def _noted(name: str, seed: Callable[..., None]) -> Callable[..., None]:
    def noted(*arguments: Any, **keywords: Any) -> None:
        _seeded.add(name)
        seed(*arguments, **keywords)

    return noted


def start_notebook() -> None:
    start_cell("")
    random.seed()
    np.random.seed()


def start_cell(cell_id: str) -> None:
    """A cell's entropy depends on its id alone, so added cells do not change it."""
    _entropy.seed(cell_id)
    _seeded.clear()


def seeded_states() -> dict[str, Any]:
    """A test that calls `np.random.seed` means it for the student's function too."""
    getters: dict[str, Any] = {"random": random.getstate, "numpy": np.random.get_state}
    states = {name: getters[name]() for name in _seeded}
    _seeded.clear()
    return states


def adopt(states: dict[str, Any]) -> None:
    setters: dict[str, Any] = {"random": random.setstate, "numpy": np.random.set_state}
    for name, state in states.items():
        setters[name](state)
