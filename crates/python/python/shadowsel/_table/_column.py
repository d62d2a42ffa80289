"""A column of numbers or categories, and how a NumPy vector becomes one."""

import datetime
import decimal
import numbers
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .._native import text_meaning
from .._optional import is_instance, is_pandas_gap

_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)
_EXACT_IN_FLOAT = 2**53


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers (`float64`, NaN if missing) or, with `levels`, indices in that list (`int32`, -1 if missing).

    Dates are seconds since 1970 in UTC, and durations are seconds.
    """

    name: str
    values: NDArray[Any]
    levels: list[str] | None = None
    is_declared: bool = False
    """Whether the source had a category type, whose codes and order of levels these are."""
    integers: NDArray[Any] | None = None
    """The numbers exactly, if they are whole and some are too long for `float64`. Such are usually IDs."""
    categories: Any = None
    """A category type's own levels, as a vector of its library."""
    is_ordered: bool = False
    """Whether a category type declares that its levels rise."""
    shown_as: Literal["dates", "yes/no"] | None = None
    """What its numbers stand for, by which the report labels its chart."""


def unsupported(name: str, kind: object) -> TypeError:
    return TypeError(f"column {name!r} has type {kind}; convert it to numbers, text, categories or dates")


def from_categories(name: str, codes: Any, levels: Iterable[object], categories: Any = None) -> Column:
    spelled = [str(level) for level in levels]
    return Column(name, np.asarray(codes, dtype=np.int32), spelled, is_declared=True, categories=categories)


def from_text(name: str, codes: Any, levels: list[str]) -> Column:
    return Column(name, np.asarray(codes, dtype=np.int32), levels)


def understood(column: Column) -> Column:
    """Text is categories, unless it spells measurements. Blank text is a missing value."""
    name, codes, levels = column.name, column.values, column.levels
    if levels is None or column.is_declared:
        return column
    # The extra last entry is the one that -1 picks.
    is_blank = np.array([not level.strip() for level in levels] + [True])
    codes = np.where(is_blank[codes], -1, codes).astype(np.int32)
    measurements, stray_row = text_meaning(codes, levels)
    if stray_row is not None:
        raise _stray_text(name, stray_row, levels[codes[stray_row]])
    if measurements is not None:
        return Column(name, np.array([*measurements, np.nan])[codes])
    return Column(name, codes, levels)


def with_integers(column: Column, read_exactly: Callable[[], Any]) -> Column:
    """Adds a column's whole numbers, with anything where one is missing, if floats have rounded them."""
    is_rounded = (np.abs(column.values) >= _EXACT_IN_FLOAT).any()
    return replace(column, integers=np.asarray(read_exactly())) if is_rounded else column


def as_identities(column: Column) -> Column:
    """Whole numbers that are too long for floats become levels, so that they stay apart."""
    if column.integers is None:
        return column
    is_present = ~np.isnan(column.values)
    levels, present_codes = np.unique(column.integers[is_present], return_inverse=True)
    codes = np.full(len(is_present), -1, np.int32)
    codes[is_present] = present_codes
    return Column(column.name, codes, [str(level) for level in levels], True)


def from_numpy(name: str, values: NDArray[Any]) -> Column:
    kind = values.dtype.kind
    if kind in "biuf":
        column = Column(name, np.require(values, np.float64, "A"), shown_as="yes/no" if kind == "b" else None)
        return with_integers(column, lambda: values) if kind in "iu" else column
    if kind in "Mm":
        return Column(name, _seconds(values), shown_as="dates" if kind == "M" else None)
    if kind in "OUST":
        return _from_objects(name, (values.astype(str) if kind == "S" else values).tolist())
    if kind == "c":
        raise ValueError(f"Complex data not supported: column {name!r} has type {values.dtype}")
    raise unsupported(name, values.dtype)


def _seconds(times: Any) -> Any:
    elapsed = times - np.datetime64(0, "s") if times.dtype.kind == "M" else times
    return elapsed / np.timedelta64(1, "s")


def _stray_text(name: str, row: object, text: str) -> ValueError:
    return ValueError(
        f"column {name!r} holds numbers, but row {row} (counting from 0) holds the text {text!r}; replace "
        "it with a number or NaN, or give the column a category type"
    )


def _from_objects(name: str, cells: list[Any]) -> Column:
    code_of: dict[str, int] = {}
    codes = np.array([code_of.setdefault(c, len(code_of)) if isinstance(c, str) else -1 for c in cells], int)
    values = np.full(len(cells), np.nan)
    for row in np.flatnonzero(codes < 0):
        values[row] = _as_number(name, row, cells[row])
    if not code_of:
        whole = [0 if np.isnan(value) else cell for cell, value in zip(cells, values, strict=True)]
        present = [cell for cell, value in zip(cells, values, strict=True) if not np.isnan(value)]
        if all(isinstance(cell, datetime.date) for cell in present):
            return Column(name, values, shown_as="dates")
        if all(isinstance(cell, bool | np.bool_) for cell in present):
            return Column(name, values, shown_as="yes/no")
        is_whole = all(isinstance(cell, numbers.Integral) for cell in whole)
        return (
            with_integers(Column(name, values), lambda: np.array(whole, object))
            if is_whole
            else Column(name, values)
        )
    if np.isnan(values).all():
        return from_text(name, codes, [str(level) for level in code_of])
    first = np.flatnonzero(codes >= 0)[0]
    raise _stray_text(name, first, cells[first])


def _as_number(name: str, row: object, cell: Any) -> float:
    if isinstance(cell, np.datetime64 | np.timedelta64):
        return _seconds(cell)
    if isinstance(cell, numbers.Real | decimal.Decimal | np.bool_):
        return float(cell)
    if cell is None or is_pandas_gap(cell):
        return np.nan
    if is_instance(cell, "pandas", "Period"):
        cell = cell.to_timestamp()
    if isinstance(cell, datetime.timedelta):
        return cell.total_seconds()
    if isinstance(cell, datetime.time):
        return cell.hour * 3600 + cell.minute * 60 + cell.second + cell.microsecond / 1e6
    if isinstance(cell, datetime.date):
        moment = cell if isinstance(cell, datetime.datetime) else datetime.datetime(*cell.timetuple()[:3])
        return (moment.replace(tzinfo=moment.tzinfo or _EPOCH.tzinfo) - _EPOCH).total_seconds()
    raise TypeError(
        f"column {name!r} holds a {type(cell).__name__} in row {row} (counting from 0); each cell of the "
        "argument must be a string, a number or a date"
    )
