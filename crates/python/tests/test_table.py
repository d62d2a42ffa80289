"""Every kind of table gives the same columns."""

import datetime
import decimal
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse

from shadowsel._table import read_column, read_table

DAY = 86_400.0
BERLIN = pd.Series(pd.to_datetime(["1970-01-02 01:00", None, "1970-01-01 01:00"])).dt.tz_localize(
    "Europe/Berlin"
)
ARROW_COLUMNS = {
    "float": (pa.array([1.5, None, np.inf], pa.float32()), [1.5, None, np.inf]),
    "whole": (pa.array([1, None, -3]), [1, None, -3]),
    "flag": (pa.array([True, None, False]), [1, None, 0]),
    "decimal": (pa.array([decimal.Decimal("1.25"), None, decimal.Decimal(2)]), [1.25, None, 2]),
    "text": (pa.array(["b", None, "größe"]), ["b", None, "größe"]),
    "blank": (pa.array(["b", " ", None]), ["b", None, None]),
    "postcode": (pa.array(["01", None, "20"]), ["01", None, "20"]),
    "spelled": (pa.array(["1.5", None, "2"]), [1.5, None, 2]),
    "category": (pa.array(["z", None, "a"]).dictionary_encode(), ["z", None, "a"]),
    "date": (pa.array([datetime.date(1970, 1, 2), None, datetime.date(1969, 12, 31)]), [DAY, None, -DAY]),
    "zoned": (pa.array(BERLIN), [DAY, None, 0]),
    "duration": (pa.array([datetime.timedelta(days=1), None, datetime.timedelta()]), [DAY, None, 0]),
    "clock": (pa.array([datetime.time(1), None, datetime.time(0, 0, 1)]), [3600, None, 1]),
    "empty": (pa.nulls(3), [None] * 3),
    "no text": (pa.array([None] * 3, pa.string()), [None] * 3),
}
ARROW = pa.table({name: array for name, (array, _) in ARROW_COLUMNS.items()})


def cells(column):
    if column.levels is None:
        assert column.values.dtype == np.float64
        return [None if np.isnan(value) else value for value in column.values]
    assert column.values.dtype == np.int32
    return [None if code == -1 else column.levels[code] for code in column.values]


@pytest.mark.parametrize(
    "convert",
    [
        lambda table: table,
        lambda table: table.to_batches()[0],
        lambda table: pa.concat_tables([table[:1], table[1:]]),
        lambda table: table.to_pandas().set_axis([7, 3, 5]),
        lambda table: table.to_pandas().convert_dtypes(),
        lambda table: table.to_pandas().astype(object),
        lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
        pl.from_arrow,
    ],
    ids=["arrow", "batch", "chunks", "pandas", "nullable", "objects", "pandas-arrow", "polars"],
)
def test_frames(convert):
    table = read_table(convert(ARROW))
    assert (table.rows, table.names) == (3, list(ARROW_COLUMNS))
    for place, (name, (_, expected)) in enumerate(ARROW_COLUMNS.items()):
        assert cells(table.column(place)) == expected, name


@pytest.mark.parametrize(
    ("vector", "expected"),
    [
        (["a", None, np.nan], ["a", None, None]),
        ([1, pd.NA, pd.NaT], [1, None, None]),
        (np.array([b"a", b"b"]), ["a", "b"]),
        (np.ma.array([1, 2], mask=[False, True]), [1, None]),
        (pd.array([1, None], dtype="Int64"), [1, None]),
        (pd.Categorical([5, None, 2]), ["5", None, "2"]),
        (pd.period_range("1970-01-02", periods=1), [DAY]),
        (pd.arrays.SparseArray([0.0, 2.0], fill_value=0.0), [0, 2]),
        (pl.Series(["a", None], dtype=pl.Enum(["z", "a"])), ["a", None]),
        (pa.chunked_array([pa.array([level]).dictionary_encode() for level in "ba"]), ["b", "a"]),
        (pa.array(["a", None]).dictionary_encode(null_encoding="encode"), ["a", None]),
    ],
)
def test_lone_columns(vector, expected):
    assert cells(read_column(vector, "y")) == expected


def test_rows_of_mixed_kinds():
    table = read_table([[1, "a"], [2, "b"]])
    assert (table.names, table.is_frame) == (["x0", "x1"], False)
    assert [cells(table.column(place)) for place in range(2)] == [[1, 2], ["a", "b"]]


def test_integer_labels_are_kept():
    table = read_table(pd.DataFrame({10: [1.0], 5: [2]}))
    assert (table.labels, table.names, table.matrix.tolist()) == ([10, 5], ["10", "5"], [[1, 2]])


def test_an_implicit_zero_is_a_zero():
    entries = scipy.sparse.coo_matrix(([1, 2], ([0, 0], [1, 1])), shape=(2, 2))
    for matrix in (entries, entries.tocsr(), scipy.sparse.lil_array(entries)):
        assert cells(read_table(matrix).column(1)) == [3, 0]


@pytest.mark.parametrize(
    ("table", "error", "words"),
    [
        (pd.DataFrame({"a": [1, "n/a"]}), ValueError, "column 'a' holds numbers, but row 1 .* 'n/a'"),
        (pl.DataFrame({"a": ["1"] * 20 + ["1,5"]}), ValueError, "column 'a' holds numbers, but row 20"),
        (pd.DataFrame({"a": [1, {}]}), TypeError, "column 'a' holds a dict in row 1"),
        (pd.DataFrame({"a": [1j]}), ValueError, "Complex data not supported: column 'a'"),
        (pl.DataFrame({"a": [[1]]}), TypeError, "column 'a' has type List"),
        (pa.table({"a": [[1]]}), TypeError, "column 'a' has type list"),
        (np.zeros(3), ValueError, "Reshape your data"),
        ("table.csv", TypeError, "not str"),
    ],
)
def test_bad_input(table, error, words):
    with pytest.raises(error, match=words):
        read_table(table).column(0)


def test_optional_libraries_are_not_needed():
    script = """
import sys

class Absent:
    def find_spec(self, name, *_):
        if name in ("pandas", "polars", "pyarrow", "shap", "xgboost", "lightgbm", "matplotlib"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Absent())
from shadowsel import TreeExplainer
from sklearn.tree import DecisionTreeRegressor
print(TreeExplainer(DecisionTreeRegressor().fit([[0], [1]], [0, 2])).shap_values([[1]]).round(9))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[[1.]]"


def test_arrow_chunks_with_levels_of_their_own():
    def chunk(levels):
        return pa.DictionaryArray.from_arrays(pa.array(range(len(levels)), pa.int8()), levels)

    # Together they have more levels than their codes can number, and a null among them.
    levels = [[*(f"{letter}{number}" for number in range(100)), None] for letter in "ab"]
    assert cells(read_column(pa.chunked_array([chunk(it) for it in levels]), "k")) == levels[0] + levels[1]
