"""Refuses an estimator that would misread what trials give it, or whose metric would."""

from typing import Any

import numpy as np

from .._optional import is_instance
from .early_stopping import validation_share
from .fitting import task_of
from .problem import Roles

_SURVIVAL_LOSSES = ("survival:", "Cox", "SurvivalAft")
_MOST_CLASSES_OF_A_TINY_TABLE = 10


def check_suits(estimator: Any, roles: Roles, metric: str | None) -> None:
    name, obstacle = type(estimator).__name__, roles.obstacle_to_classifiers
    for path, inner in estimator.get_params().items():
        is_booster = is_instance(inner, "xgboost", "XGBModel") or is_instance(inner, "lightgbm", "LGBMModel")
        if is_booster and validation_share(inner, {}) is not None:
            raise ValueError(
                f"{path!r} stops early, but trials cannot hand it rows to stop by through a {name}; give the "
                f"{type(inner).__name__} itself as the estimator, or turn its early stopping off"
            )
    if _is_for_survival(estimator):
        # These metrics hold predictions against y, but a higher risk means a shorter time.
        if obstacle is not None or metric in ("oob-shap", "permutation"):
            raise ValueError(
                f"{name} has a survival loss, which cannot be used with {obstacle or repr(metric)}; give "
                "the times as y and the events as event=, with no estimator or with an ordinary regressor"
            )
    elif obstacle is not None and task_of(estimator) != "regression":
        raise ValueError(f"with {obstacle}, trials fit numbers; give a regressor in place of {name}, or none")


def check_has_classes(classifier: Any, y: Any) -> None:
    """Refuses a quantity, most of whose values would be classes of one row."""
    is_numbers = getattr(getattr(y, "dtype", None), "kind", None) == "f" and hasattr(y, "tolist")
    if (
        is_numbers
        and np.ndim(y) == 1
        and len(set(y.tolist())) > max(len(y) / 2, _MOST_CLASSES_OF_A_TINY_TABLE)
    ):
        name = type(classifier).__name__
        raise ValueError(
            f"y is continuous, but {name} is for classes; give a regressor, or cut y into classes"
        )


def obstacle_to_judging(estimator: Any, roles: Roles, scoring: object) -> str | None:
    """Why the estimator cannot score a short list, if it cannot."""
    if roles.obstacle_to_classifiers is not None:
        return f"only the built-in model can with {roles.obstacle_to_classifiers}"
    if _is_for_survival(estimator) or not hasattr(estimator, "predict"):
        return "it does not predict y"
    if (
        task_of(estimator) == "classification"
        and not hasattr(estimator, "predict_proba")
        and scoring != "accuracy"
    ):
        return 'it has no predict_proba, which any scoring but "accuracy" needs'
    return None


def _is_for_survival(estimator: Any) -> bool:
    parameters = estimator.get_params()
    losses = [
        it for name, it in parameters.items() if name.rpartition("__")[2] in ("objective", "loss_function")
    ]
    return any(isinstance(loss, str) and loss.startswith(_SURVIVAL_LOSSES) for loss in losses) or any(
        is_instance(model, "sksurv.base", "SurvivalAnalysisMixin")
        for model in [estimator, *parameters.values()]
    )
