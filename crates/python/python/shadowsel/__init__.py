"""Boruta feature selection scored by exact TreeSHAP."""

from . import compat
from ._explainer import TreeExplainer, UnknownLevelWarning
from ._models import save_model
from ._native import __version__
from ._selection.fitted import SelectionWarning
from ._selection.selector import BorutaSelector

__all__ = [
    "BorutaSelector",
    "SelectionWarning",
    "TreeExplainer",
    "UnknownLevelWarning",
    "__version__",
    "compat",
    "save_model",
]
