"""Reads NumPy, pandas, Polars, Arrow and SciPy sparse input as named columns."""

from ._column import Column
from ._read import Table, read_column, read_table

__all__ = ["Column", "Table", "read_column", "read_table"]
