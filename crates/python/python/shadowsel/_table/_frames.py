"""How a column of each data frame library becomes a `Column`."""

from dataclasses import replace
from typing import Any

import numpy as np

from ._column import Column, from_categories, from_numpy, from_text, unsupported, with_integers


def from_pandas(name: str, series: Any) -> Column:
    import pandas as pd

    series = pd.Series(series, copy=False)
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        column = from_categories(name, series.cat.codes, dtype.categories, dtype.categories)
        return replace(column, is_ordered=bool(dtype.ordered))
    if isinstance(dtype, pd.ArrowDtype):
        return from_arrow(name, series.array.__arrow_array__())
    if isinstance(dtype, pd.StringDtype):
        codes, levels = series.factorize()
        return from_text(name, codes, list(levels))
    if isinstance(dtype, pd.DatetimeTZDtype):
        series = series.dt.tz_convert(None)
    elif isinstance(dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    elif dtype.kind in "biuf":
        column = Column(
            name,
            series.to_numpy(dtype=np.float64, na_value=np.nan),
            shown_as="yes/no" if dtype.kind == "b" else None,
        )
        return with_integers(column, lambda: series.fillna(0).to_numpy()) if dtype.kind in "iu" else column
    return from_numpy(name, series.to_numpy())


def from_polars(name: str, series: Any) -> Column:
    import polars as pl

    dtype = series.dtype
    if dtype.base_type() in (pl.Enum, pl.Categorical, pl.String):
        text = series.cast(pl.String)
        levels = (dtype.categories if dtype == pl.Enum else text.drop_nulls().unique().sort()).to_list()
        codes = text.cast(pl.Enum(levels)).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
        if dtype == pl.String:
            return from_text(name, codes, levels)
        return replace(from_categories(name, codes, levels), is_ordered=dtype == pl.Enum)
    if dtype.is_integer():
        column = from_numpy(name, series.cast(pl.Float64).to_numpy())
        return with_integers(column, lambda: series.fill_null(0).to_numpy())
    if dtype == pl.Boolean:
        return Column(name, series.cast(pl.Float64).to_numpy(), shown_as="yes/no")
    if dtype.is_numeric() or dtype == pl.Null:
        series = series.cast(pl.Float64)
    elif not (dtype.is_temporal() or dtype == pl.Object):
        raise unsupported(name, dtype)
    return from_numpy(name, series.to_numpy())


def from_arrow(name: str, array: Any) -> Column:
    import pyarrow as pa

    kind, types = array.type, pa.types
    if types.is_nested(kind):
        raise unsupported(name, kind)
    # By name, since older versions of pyarrow lack the last.
    is_text = str(kind) in ("string", "large_string", "string_view")
    if not (is_text or types.is_dictionary(kind)):
        column = from_numpy(name, array.to_numpy(zero_copy_only=False))
        return with_integers(column, lambda: array.fill_null(0)) if types.is_integer(kind) else column

    if not is_text:
        return replace(_from_arrow_dictionary(name, array), is_ordered=kind.ordered)
    array = array.cast(pa.large_string())
    array = (array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array).dictionary_encode()
    return from_text(name, array.indices.fill_null(-1).to_numpy(), array.dictionary.to_pylist())


def _from_arrow_dictionary(name: str, array: Any) -> Column:
    """Each chunk has levels of its own, among which may be a null. Arrow cannot always unify them."""
    import pyarrow as pa

    code_of: dict[Any, int] = {}
    codes = [np.empty(0, np.int32)]
    for chunk in array.chunks if isinstance(array, pa.ChunkedArray) else [array]:
        levels = chunk.dictionary.to_pylist()
        recoded = [-1 if level is None else code_of.setdefault(level, len(code_of)) for level in levels]
        # The extra last entry is the one that -1 picks.
        codes.append(
            np.array([*recoded, -1], np.int32)[chunk.indices.cast(pa.int64()).fill_null(-1).to_numpy()]
        )
    return from_categories(name, np.concatenate(codes), code_of, np.fromiter(code_of, object))
