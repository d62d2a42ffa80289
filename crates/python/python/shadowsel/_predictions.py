"""What a boosting library itself predicts, which SHAP values must add up to."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._catboost import is_catboost, raw_outputs
from ._optional import is_instance

Predictor = Callable[[Any], NDArray[np.float64]]


def predictor_of(model: Any, threads: int) -> Predictor | None:
    """The raw outputs of the model as it is now, whatever it is fitted to later."""
    if is_catboost(model):
        return partial(raw_outputs, model.copy(), threads=threads)
    if is_instance(model, "xgboost", "Booster"):
        return partial(_of_xgboost, model, np.nan, model.num_boosted_rounds())
    if is_instance(model, "xgboost", "XGBModel"):
        booster = model.get_booster()
        return partial(_of_xgboost, booster, model.missing, booster.num_boosted_rounds())
    if is_instance(model, "lightgbm", "Booster", "LGBMModel"):
        booster = getattr(model, "booster_", model)
        rounds = booster.best_iteration if booster.best_iteration > 0 else booster.current_iteration()
        return partial(_of_lightgbm, booster, rounds)
    return None


def _of_xgboost(booster: Any, missing: float, rounds: int, X: Any) -> NDArray[np.float64]:
    from xgboost import DMatrix

    rows = X if isinstance(X, DMatrix) else DMatrix(X, missing=missing, enable_categorical=True)
    last = min(rounds, int(booster.attr("best_iteration") or rounds) + 1)
    return booster.predict(rows, output_margin=True, iteration_range=(0, last), validate_features=False)


def _of_lightgbm(booster: Any, rounds: int, X: Any) -> NDArray[np.float64]:
    is_forest = "\naverage_output\n" in booster.model_to_string(num_iteration=1)
    return booster.predict(X, raw_score=True, num_iteration=rounds) / (rounds if is_forest else 1)


def as_the_library_takes_it(X: Any, positions: list[int] | None, step: int) -> Any:
    """Every so many rows, with a frame's columns at these positions. None if the library takes no such."""
    if is_instance(X, "xgboost", "DMatrix") or is_instance(X, "catboost", "Pool"):
        return X
    if is_instance(X, "pandas", "DataFrame"):
        return X.iloc[::step, positions]
    return X[::step] if isinstance(X, np.ndarray) and X.ndim == 2 else None


def has_later_rounds(model: Any) -> bool:
    """Whether it stopped early, and still holds the trees after its best iteration."""
    if is_instance(model, "xgboost", "Booster", "XGBModel"):
        booster = model.get_booster() if hasattr(model, "get_booster") else model
        rounds = booster.num_boosted_rounds()
        return int(booster.attr("best_iteration") or rounds) + 1 < rounds
    return is_instance(model, "lightgbm", "Booster") and 0 < model.best_iteration < model.current_iteration()
