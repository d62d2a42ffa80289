"""What a checkpoint knows the user's estimator and function by. They must be the same in every process."""

import re
from collections.abc import Mapping
from functools import partial
from numbers import Number
from types import CodeType, FunctionType, MethodType
from typing import Any

import joblib  # type: ignore[import-untyped]
import numpy as np


def estimator_fingerprint(estimator: Any, metric: str, importance: Any, fit_params: Mapping[str, Any]) -> str:
    """The estimator's class, and a digest of its parameters, the metric and the fit parameters."""
    function = getattr(importance, "__qualname__", None)
    digest = joblib.hash(
        (_without_addresses(repr(estimator.get_params())), metric, function, dict(fit_params))
    )
    return f"{type(estimator).__name__} {digest[:12]}"


def function_fingerprint(function: Any) -> str:
    """A digest of a function's code and the constants that it reads, since all lambdas share one name."""
    return joblib.hash(_described(function, frozenset()))[:12]


def _described(value: Any, callers: frozenset[int]) -> Any:
    if id(value) in callers:
        return "itself"
    parts: Any
    if isinstance(value, FunctionType):
        closed_over = [cell.cell_contents for cell in value.__closure__ or ()]
        named = [value.__globals__.get(name) for name in _names(value.__code__)]
        # Other modules' functions count by their names alone, which the code holds.
        named = [
            it for it in named if not callable(it) or getattr(it, "__module__", None) == value.__module__
        ]
        parts = [
            value.__code__,
            value.__defaults__,
            *(value.__kwdefaults__ or {}).items(),
            *closed_over,
            *named,
        ]
    elif isinstance(value, CodeType):
        parts = [value.co_code, value.co_names, *value.co_consts]
    elif isinstance(value, partial):
        parts = [value.func, value.args, *value.keywords.items()]
    elif isinstance(value, MethodType):
        parts = [value.__func__, *getattr(value.__self__, "__dict__", {}).items()]
    elif isinstance(value, tuple):
        parts = value
    elif isinstance(value, frozenset):
        return sorted(map(repr, value))
    elif isinstance(value, Number | str | bytes | np.ndarray | np.generic):
        return value.tobytes() if isinstance(value, np.ndarray) else repr(value)
    elif callable(value) and isinstance(type(value).__call__, FunctionType):
        parts = [type(value).__call__, *getattr(value, "__dict__", {}).items()]
    else:
        # A list or another object may be a log that the function itself adds to.
        return getattr(value, "__name__", type(value).__name__)
    return [_described(part, callers | {id(value)}) for part in parts]


def _names(code: CodeType) -> list[str]:
    inner = (
        name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names(constant)
    )
    return [*code.co_names, *inner]


def _without_addresses(text: str) -> str:
    """A default repr holds an address, which is another in each process."""
    return re.sub(r" at 0x\w+", "", text)
