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
    elif given.get("eval_fraction"):
        return float(given["eval_fraction"])
    else:
        stops = is_instance(estimator, "catboost", "CatBoost") and any(map(given.get, _CATBOOST_SWITCHES))
    return _VALIDATION_SHARE if stops else None


def _has_stopping_callback(parameters: Mapping[str, Any]) -> bool:
    return any("EarlyStopping" in type(callback).__name__ for callback in parameters.get("callbacks") or [])


def validation_arguments(
    model: Any, X: Any, y: Any, weights: Any, given: Mapping[str, Any]
) -> dict[str, Any]:
    """The arguments of `fit` that hand over these rows. The user's own are `given` for them, offsets too."""
    accepted = inspect.signature(model.fit).parameters
    if "X_val" in accepted:
        return {"X_val": X, "y_val": y, "sample_weight_val": weights}
    if is_instance(model, "catboost", "CatBoost"):
        from catboost import Pool

        categories, baseline = given.get("cat_features"), given.get("baseline")
        return {"eval_set": Pool(X, y, weight=weights, cat_features=categories, baseline=baseline)}
    if is_instance(model, "xgboost", "XGBModel"):
        return {
            "eval_set": [(X, y)],
            "sample_weight_eval_set": _listed(weights),
            "base_margin_eval_set": _listed(given.get("base_margin")),
            "verbose": given.get("verbose", False),
        }
    rows = {"eval_X": X, "eval_y": y} if "eval_X" in accepted else {"eval_set": [(X, y)]}
    return {
        **rows,
        "eval_sample_weight": _listed(weights),
        "eval_init_score": _listed(given.get("init_score")),
    }


def _listed(values: Any) -> list[Any] | None:
    return None if values is None else [values]
