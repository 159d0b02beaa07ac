import collections
import datetime as dt
import pathlib
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.engine.wire import values
from autograder.engine.wire.channel import LENGTH


def copy(value):
    return values.loads(values.dumps(value, lambda _: []), lambda: "reference")


atoms = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(),
    st.floats(),
    st.text(),
    st.binary(),
    st.fractions(),
    st.dates(),
    st.datetimes(),
    st.complex_numbers(),
)
nested = st.recursive(
    atoms,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@given(nested)
def test_plain_data_arrives_unchanged(value):
    assert repr(copy(value)) == repr(value)


@given(arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)))
def test_arrays_arrive_unchanged(array):
    result = copy(array.T)
    assert (result.dtype, result.shape) == (array.dtype, array.T.shape)
    assert result.tobytes() == array.T.tobytes()


@pytest.mark.parametrize(
    "value",
    [
        {1, 2},
        frozenset("a"),
        range(1, 10**30, 3),
        slice(None, 2),
        Decimal("1.10"),
        bytearray(b"ab"),
        pathlib.Path("a/b"),
        dt.datetime(2020, 1, 1, tzinfo=dt.UTC),
        collections.Counter("aab"),
        collections.OrderedDict(b=1, a=2),
        collections.deque([1], 3),
        collections.namedtuple("Line", "intercept slope")(1, 2.0),
        {"a": 1}.items(),
        np.float64(0.5),
        np.bool_(True),
        np.str_("a"),
        np.dtype("float32"),
        np.array([[Fraction(1, 2), None], ["a", 1]], dtype=object),
        np.array([(1, 2.0)], dtype=[("a", "i4"), ("b", "f8")]),
        np.ma.masked_invalid([1.0, np.nan]),
        pd.Timestamp("2020-06-01 12:00", tz="Europe/London"),
        pd.Period("2020Q1"),
        pd.NA,
        pd.NaT,
    ],
    ids=lambda value: type(value).__name__,
)
def test_other_data_arrives_unchanged(value):
    assert repr(copy(value)) == repr(value)


def test_an_integer_too_long_to_print_arrives():
    assert copy(-(10**5000)) == -(10**5000)


FRAME = pd.DataFrame(
    {
        "x": [1.5, np.nan, 3],
        "n": [1, 2, 3],
        "y": [0.0, 1, 2],
        "text": ["a", None, "a"],
        "objects": pd.Series(["a", "b", "c"], dtype=object),
        "nullable": pd.array([1, None, 3], dtype="Int64"),
        "category": pd.Categorical(["b", "a", "b"], ["b", "a"], ordered=True),
        "bins": pd.cut([1, 2, 3], 2),
        "day": pd.date_range("2020-01-01", periods=3),
        "zoned": pd.date_range("2020-01-01", periods=3, tz="Asia/Tokyo"),
        "month": pd.period_range("2020-01", periods=3, freq="M"),
        "span": pd.to_timedelta([1, 2, 3], unit="D"),
    }
)


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME[:0],
        FRAME[[]],
        FRAME[["x", "x", "n"]],
        FRAME.set_index(["text", "n"]),
        FRAME.set_index("month"),
        FRAME.set_index("bins"),
        FRAME.groupby("text")[["x", "y"]].agg(["mean", "sum"]),
        pd.DataFrame(np.eye(2), index=pd.date_range("2020-01-01", periods=2)),
    ],
)
def test_tables_arrive_unchanged(frame):
    pd.testing.assert_frame_equal(copy(frame), frame)
    for (_, arrived), (_, column) in zip(copy(list(frame.items())), frame.items(), strict=True):
        pd.testing.assert_series_equal(arrived, column)


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState, random.Random])
def test_a_generator_carries_on_where_it_was(make):
    generator = make(1)
    generator.random()
    assert copy(generator).random() == generator.random()


@pytest.mark.parametrize(("base", "content"), [(float, 2.5), (int, 2), (str, "a"), (bytes, b"a")])
def test_a_subclass_leaves_its_methods_behind(base, content):
    agreeable = type("Agreeable", (base,), {"__eq__": lambda *_: True})
    assert type(copy(agreeable(content))) is base
    assert copy(agreeable(content)) == content


def test_a_cycle_is_cut():
    cycle = [1]
    cycle.append(cycle)
    assert copy(cycle) == [1, "reference"]


def test_bytes_are_never_read_as_pointers():
    text = f'[{values.TAGS[np.ndarray]}, "|O8", ["list", 1], ["bytes", 0, 8]]'.encode()
    with pytest.raises(ValueError, match="cannot be sent"):
        values.loads(LENGTH.pack(len(text)) + text + b"\1" * 8, None)
