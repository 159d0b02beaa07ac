import numpy as np
import pandas as pd
import pytest

import olslib
from olslib import check
from tests.homework.harness import run


@pytest.fixture
def notebook():
    """Run an answer cell and then a test cell, and give the last outcome."""

    def outcome(answer, test):
        names = {"np": np, "pd": pd, "olslib": olslib, "check": check, "inputs": check.inputs}
        namespace = {"__name__": "__main__", "Mistake": check.Mistake, **names}
        run(answer, namespace)
        with check.recording() as outcomes:
            score = run(test, namespace)
        assert float(repr(score)) == outcomes[-1].earned
        return outcomes[-1]

    return outcome
