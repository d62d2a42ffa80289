"""Gives an estimator that stops early the rows by which to stop, in the form that its library wants."""

import inspect
from collections.abc import Mapping
from typing import Any

from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from .._optional import is_instance

_VALIDATION_SHARE = 0.2
_LIGHTGBM_ROUNDS = ("early_stopping_round", "early_stopping_rounds", "early_stopping", "n_iter_no_change")
_CATBOOST_SWITCHES = ("early_stopping_rounds", "od_wait", "od_pval", "od_type", "use_best_model")


def validation_share(estimator: Any, fit_params: Mapping[str, Any]) -> float | None:
    """The share of a trial's rows that the estimator needs to stop early, or None if it needs none."""
    given = {**estimator.get_params(), **fit_params}
    if isinstance(estimator, HistGradientBoostingClassifier | HistGradientBoostingRegressor):
        # Otherwise it draws its own rows, with no regard for groups or blocks.
        share = given["validation_fraction"]
        takes_rows = "X_val" in inspect.signature(estimator.fit).parameters
        return share if takes_rows and given["early_stopping"] is True and isinstance(share, float) else None
    if is_instance(estimator, "xgboost", "XGBModel"):
        stops = given.get("early_stopping_rounds") or _has_stopping_callback(given)
    elif is_instance(estimator, "lightgbm", "LGBMModel"):
        stops = any((given.get(name) or 0) > 0 for name in _LIGHTGBM_ROUNDS) or _has_stopping_callback(given)
    else:
        stops = is_instance(estimator, "catboost", "CatBoost") and any(map(given.get, _CATBOOST_SWITCHES))
    return _VALIDATION_SHARE if stops else None


def _has_stopping_callback(parameters: Mapping[str, Any]) -> bool:
    return any("EarlyStopping" in type(callback).__name__ for callback in parameters.get("callbacks") or [])


def validation_arguments(
    model: Any, X: Any, y: Any, weights: Any, given: Mapping[str, Any]
) -> dict[str, Any]:
    """The arguments of `fit` that hand over these rows, beside those that are `given`."""
    accepted = inspect.signature(model.fit).parameters
    if "X_val" in accepted:
        return {"X_val": X, "y_val": y, "sample_weight_val": weights}
    if is_instance(model, "catboost", "CatBoost"):
        from catboost import Pool

        return {"eval_set": Pool(X, y, weight=weights, cat_features=given.get("cat_features"))}
    listed_weights = None if weights is None else [weights]
    if is_instance(model, "xgboost", "XGBModel"):
        quiet = {"verbose": given.get("verbose", False)}
        return {"eval_set": [(X, y)], "sample_weight_eval_set": listed_weights, **quiet}
    rows = {"eval_X": X, "eval_y": y} if "eval_X" in accepted else {"eval_set": [(X, y)]}
    return {**rows, "eval_sample_weight": listed_weights}
