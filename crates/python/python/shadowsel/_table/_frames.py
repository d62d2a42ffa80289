"""How a column of each data frame library becomes a `Column`."""

from typing import Any

import numpy as np

from ._column import Column, from_categories, from_numpy, from_text, unsupported, with_integers


def from_pandas(name: str, series: Any) -> Column:
    import pandas as pd

    series = pd.Series(series, copy=False)
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return from_categories(name, series.cat.codes, dtype.categories)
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
        column = Column(name, series.to_numpy(dtype=np.float64, na_value=np.nan))
        return with_integers(column, lambda: series.fillna(0).to_numpy()) if dtype.kind in "iu" else column
    return from_numpy(name, series.to_numpy())


def from_polars(name: str, series: Any) -> Column:
    import polars as pl

    dtype = series.dtype
    if dtype in (pl.Enum, pl.Categorical, pl.String):
        text = series.cast(pl.String)
        levels = (dtype.categories if dtype == pl.Enum else text.drop_nulls().unique().sort()).to_list()
        codes = text.cast(pl.Enum(levels)).to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
        return from_text(name, codes, levels) if dtype == pl.String else from_categories(name, codes, levels)
    if dtype.is_integer():
        column = from_numpy(name, series.cast(pl.Float64).to_numpy())
        return with_integers(column, lambda: series.fill_null(0).to_numpy())
    if dtype.is_numeric() or dtype in (pl.Boolean, pl.Null):
        series = series.cast(pl.Float64)
    elif not (dtype.is_temporal() or dtype == pl.Object):
        raise unsupported(name, dtype)
    return from_numpy(name, series.to_numpy())


def from_arrow(name: str, array: Any) -> Column:
    import pyarrow as pa

    kind, types = array.type, pa.types
    if types.is_nested(kind):
        raise unsupported(name, kind)
    is_text = kind in (pa.string(), pa.large_string(), pa.string_view())
    if not (is_text or types.is_dictionary(kind)):
        column = from_numpy(name, array.to_numpy(zero_copy_only=False))
        return with_integers(column, lambda: array.fill_null(0)) if types.is_integer(kind) else column

    if is_text:
        array = array.cast(pa.large_string()).dictionary_encode()
    if isinstance(array, pa.ChunkedArray):
        array = array.unify_dictionaries().combine_chunks()
    levels = array.dictionary.to_pylist()
    codes = array.indices.cast(pa.int32()).fill_null(-1).to_numpy()
    if is_text:
        return from_text(name, codes, levels)
    # A gap may also be stored as a level.
    is_gap = np.array([level is None for level in levels] + [True])
    return from_categories(name, np.where(is_gap[codes], -1, codes), levels)
