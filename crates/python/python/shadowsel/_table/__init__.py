"""Reads NumPy, pandas, Polars, Arrow and SciPy sparse input as named columns."""

from ._column import Column, as_identities
from ._read import Entries, Table, read_cells, read_column, read_table

__all__ = ["Column", "Entries", "Table", "as_identities", "read_cells", "read_column", "read_table"]
