"""Keeps rows out of pickles."""

from typing import Any

from sklearn.base import BaseEstimator, clone

from ._catboost import is_catboost


def without_fitted_models(state: dict[str, Any]) -> dict[str, Any]:
    """Trials fit copies, so a model that came fitted is only its parameters. Some models keep their rows."""
    return {
        name: clone(value) if isinstance(value, BaseEstimator) and not is_catboost(value) else value
        for name, value in state.items()
    }
