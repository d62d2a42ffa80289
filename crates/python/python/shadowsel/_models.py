"""Converts any supported fitted model to the native one, and saves it."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

from sklearn.ensemble import IsolationForest
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from . import _sklearn
from ._catboost import fitted_classes, is_catboost
from ._files import write_whole
from ._native import Model
from ._optional import is_instance


def is_tree_model(model: object) -> bool:
    """Whether the model, fitted or not, is of a class whose trees a trial can always read."""
    return (
        isinstance(model, _sklearn.SUPPORTED)
        or is_instance(model, "xgboost", "Booster", "XGBModel")
        or is_instance(model, "lightgbm", "Booster", "LGBMModel")
    )


def to_native(model: Any) -> Model:
    """Convert a fitted XGBoost, LightGBM, CatBoost or scikit-learn tree model, or read a model file."""
    if isinstance(model, Model):
        return model
    if isinstance(model, str | os.PathLike):
        try:
            return Model(Path(model).read_bytes())
        except ValueError as error:
            raise ValueError(f"{os.fspath(model)}: {error}") from None
    if is_catboost(model):
        return _from_catboost(model)
    if not is_tree_model(model) and not isinstance(model, IsolationForest):
        raise TypeError(
            f"{type(model).__name__} is not supported; give an XGBoost, LightGBM or CatBoost model, a "
            "scikit-learn tree, forest or gradient boosting model, or the path of a model file"
        )
    if is_instance(model, "xgboost", "Booster"):
        return Model(bytes(model.save_raw("ubj")))
    if is_instance(model, "lightgbm", "Booster"):
        return Model(model.model_to_string().encode())

    check_is_fitted(model)
    if is_instance(model, "xgboost", "XGBModel"):
        return Model(bytes(model.get_booster().save_raw("ubj")), missing_marker=model.missing)
    if is_instance(model, "lightgbm", "LGBMModel"):
        names = _sklearn.output_names(model, model.booster_.num_model_per_iteration())
        return Model(model.booster_.model_to_string().encode(), output_names=names)
    return _sklearn.convert(model)


def _from_catboost(model: Any) -> Model:
    if not model.is_fitted():
        raise NotFittedError(f"this {type(model).__name__} is not fitted yet; call fit first")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        model.save_model(str(path), format="json")
        stored = path.read_bytes()
    if model.n_features_in_ and model.n_features_in_ > len(model.feature_names_):
        stored = _with_last_feature(stored, model.n_features_in_ - 1)
    classes = [str(label) for label in fitted_classes(model)]
    return Model(stored, output_names=classes if len(classes) > 2 else None)


def _with_last_feature(stored: bytes, number: int) -> bytes:
    """A model that has dropped its unused features still takes rows of the full width."""
    model = json.loads(stored)
    features = model["features_info"].get("float_features", [])
    if not any(it.get("feature_id") or it["feature_index"] == number for it in features):
        features.append({"feature_index": number})
    return json.dumps(model).encode()


def save_model(model: Any, path: str | os.PathLike[str]) -> None:
    """Save any model that `TreeExplainer` takes in shadowsel's format, for `shadowsel explain`.

    The file holds the trees, feature names and category levels. It replaces an older one only once it
    is complete.
    """
    write_whole(path, to_native(model).to_bytes())
