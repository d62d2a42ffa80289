"""Recognises objects of optional libraries without importing them."""

import sys


def is_instance(value: object, module: str, *classes: str) -> bool:
    """Whether `value` is of one of the module's classes. It cannot be, unless the module is imported."""
    library = sys.modules.get(module)
    return library is not None and isinstance(value, tuple(getattr(library, name) for name in classes))


def is_pandas_gap(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and (value is pandas.NA or value is pandas.NaT)
