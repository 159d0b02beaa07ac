"""Plain data as one line of text, so that a notebook can carry it. Nothing in it is ever run."""

import base64
import json
import zlib
from typing import Any

import numpy as np
import pandas as pd

from olslib.check.finding import Mistake


def pack(data: Any) -> str:
    text = json.dumps(_encode(data), separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()


def unpack(packed: str) -> Any:
    return json.loads(as_json(packed), object_hook=_decode)


def as_json(packed: str) -> str:
    return zlib.decompress(base64.b64decode(packed)).decode()


def _encode(value: Any) -> Any:
    """Whatever JSON has no word for becomes {kind: content}."""
    match value:
        case np.ndarray() | np.generic() if value.dtype.kind in "biufUO":
            kind = "array" if isinstance(value, np.ndarray) else "scalar"
            return {kind: [_encode(value.ravel().tolist()), value.dtype.str, value.shape]}
        case None | bool() | int() | float() | str():
            return value
        case list():
            return [_encode(item) for item in value]
        case tuple():
            return {"tuple": _encode(list(value))}
        case dict():
            return {"dict": [_encode(list(item)) for item in value.items()]}
        case pd.Series():
            return {
                "series": _encode([list(value), str(value.dtype), list(value.index), value.name])
            }
        case pd.DataFrame():
            return {"frame": _encode(dict(value.items()))}
        case Mistake(label, answer, advice):
            return {"mistake": _encode([label, answer, advice])}
    raise ValueError(
        f"A {type(value).__name__} cannot be released. Use numbers, text, lists, tuples, "
        "dictionaries, arrays, Series and DataFrames."
    )


def _decode(entry: dict[str, Any]) -> Any:
    match entry:
        case {"array": [values, dtype, shape]}:
            return np.array(values, dtype).reshape(shape)
        case {"scalar": [values, dtype, _]}:
            return np.array(values, dtype)[0]
        case {"series": [values, dtype, index, name]}:
            return pd.Series(values, index, dtype, name)
        case {"frame": columns}:
            return pd.DataFrame(columns)
        case {"tuple": items}:
            return tuple(items)
        case {"mistake": fields}:
            return Mistake(*fields)
    return dict(entry["dict"])
