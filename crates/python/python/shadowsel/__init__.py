"""Boruta feature selection scored by exact TreeSHAP."""

from ._explainer import TreeExplainer
from ._models import save_model
from ._native import __version__

__all__ = ["TreeExplainer", "__version__", "save_model"]
