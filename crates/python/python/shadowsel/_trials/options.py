"""Turns `BorutaSelector`'s parameters into the native options, which check their own ranges."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from .._threads import thread_count

Options = dict[str, Any]

_WORDS = ("preset", "importance", "learner", "mtry", "cuts", "sample", "correction", "scoring")
_COUNTS = ("trees", "max_depth", "min_leaf", "tree_rows", "n_trials", "min_shadows", "patience", "repeats")
_NUMBERS = ("alpha", "percentile")
_SWITCHES = ("strict", "rough_fix", "minimal")
_PYTHON_NAMES = {"trials": "n_trials", "threads": "n_jobs", "score": "scoring"}
_NATIVE_NAMES = {python: native for native, python in _PYTHON_NAMES.items()}


def native_options(parameters: Mapping[str, Any]) -> Options:
    """The options that are not None, checked for their types."""
    options: Options = {
        "seed": seed_of(parameters["random_state"]),
        "threads": thread_count(parameters["n_jobs"]),
    }
    for names, read in ((_WORDS, _word), (_COUNTS, count), (_NUMBERS, _number), (_SWITCHES, _switch)):
        for name in names:
            if parameters.get(name) is not None:
                options[_NATIVE_NAMES.get(name, name)] = read(name, parameters[name])
    return options


def seed_of(random_state: Any) -> int:
    """A whole number is the seed itself, as on the command line. Anything else draws one."""
    if isinstance(random_state, Integral):
        return count("random_state", random_state)
    if isinstance(random_state, np.random.Generator):
        return int(random_state.integers(2**31))
    if random_state is None or isinstance(random_state, np.random.RandomState):
        return int(check_random_state(random_state).randint(2**31 - 1))
    raise TypeError(f"random_state must be a whole number, a NumPy generator or None, not {random_state!r}")


@contextmanager
def python_names() -> Iterator[None]:
    """Respells the flag that opens a native error's message as the parameter that stands for it."""
    try:
        yield
    except ValueError as error:
        flag = re.match(r"[a-z-]+(?= is | must )", str(error))
        if flag is None:
            raise
        name = _PYTHON_NAMES.get(flag[0], flag[0].replace("-", "_"))
        raise ValueError(name + str(error)[flag.end() :]) from None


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
    return float(value)


def _switch(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)
