"""Turns `BorutaSelector`'s parameters into the native options, which check their own ranges."""

from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any, get_args

import numpy as np
from sklearn.utils import check_random_state

from .._native import OPTION_KEYS
from .._threads import thread_count

Options = dict[str, Any]


def native_options(parameters: Mapping[str, Any], types: Mapping[str, Any]) -> Options:
    """The parameters that are options and are not None, each checked against its annotation in `types`."""
    options: Options = {}
    for name, key in OPTION_KEYS.items():
        if name != "random_state" and parameters.get(name) is not None:
            options[key] = _reader(types[name])(name, parameters[name])
    return {
        **options,
        "seed": seed_of(parameters["random_state"]),
        "threads": thread_count(parameters["n_jobs"]),
    }


def _reader(annotation: Any) -> Callable[[str, Any], Any]:
    """A parameter that may be of several types is passed on as a word."""
    readers: dict[Any, Callable[[str, Any], Any]] = {(int,): count, (float,): _number, (bool,): _switch}
    return readers.get(
        tuple(it for it in get_args(annotation) or [annotation] if it is not type(None)), _word
    )


def seed_of(random_state: Any) -> int:
    """A whole number is the seed itself, as on the command line. Anything else draws one."""
    if isinstance(random_state, Integral):
        return count("random_state", random_state)
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**31 - 1))
    raise TypeError(f"random_state must be a whole number, a NumPy generator or None, not {random_state!r}")


def count(name: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not 0 <= int(value) < 2**64:
        raise ValueError(f"{name} is {value}, but must be neither negative nor as large as 2**64")
    return int(value)


def _word(_name: str, value: Any) -> str:
    return str(value)


def _number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not np.isfinite(float(value)):
        raise ValueError(f"{name} is {value}, but must be finite")
    return float(value)


def _switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)
