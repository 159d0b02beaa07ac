"""Read NIST's Statistical Reference Datasets for linear least squares from $NIST_DIR."""

import os
import re
from pathlib import Path

import numpy as np

SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley"]
SETS += [f"Wampler{number}" for number in range(1, 6)]


def read(name):
    """X, y, and the certified coefficients and standard errors."""
    text = (Path(os.environ["NIST_DIR"]) / f"{name}.dat").read_text()
    certified = np.array(re.findall(r"^\s+B(\d+)\s+(\S+)\s+(\S+)", text, re.M), dtype=float)
    table = np.loadtxt(text.splitlines()[60:])
    y, x = table[:, 0], table[:, 1:]
    X = np.column_stack([np.ones(len(y)), x]) if name == "Longley" else x ** certified[:, 0]
    return X, y, certified[:, 1], certified[:, 2]


def digits(found, certified):
    """Correct digits in the worst entry: relative, or absolute where the truth is zero."""
    error = np.abs(found - certified) / np.where(certified == 0, 1, np.abs(certified))
    return float(np.clip(-np.log10(max(error.max(), 1e-15)), 0, 15))
