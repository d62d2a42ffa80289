"""Boruta feature selection scored by exact TreeSHAP."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import __version__

# Each name is imported on first use, so that the command line does not wait a second for scikit-learn.
_HOMES = {
    "BorutaSelector": "._selection.selector",
    "SelectionWarning": "._selection.fitted",
    "TreeExplainer": "._explainer",
    "UnknownLevelWarning": "._explainer",
    "save_model": "._models",
}

if TYPE_CHECKING:
    from . import compat
    from ._explainer import TreeExplainer, UnknownLevelWarning
    from ._models import save_model
    from ._selection.fitted import SelectionWarning
    from ._selection.selector import BorutaSelector
else:

    def __getattr__(name: str) -> object:
        if name == "compat":
            return import_module(".compat", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__


__all__ = [
    "BorutaSelector",
    "SelectionWarning",
    "TreeExplainer",
    "UnknownLevelWarning",
    "__version__",
    "compat",
    "save_model",
]
