"""CatBoost's own SHAP values, for the models whose trees cannot be read: those with categories or text."""

import json
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Model
from ._optional import is_instance


def is_catboost(model: object) -> bool:
    return is_instance(model, "catboost", "CatBoost")


def has_only_numbers(model: Any) -> bool:
    return not (
        model.get_cat_feature_indices()
        or model.get_text_feature_indices()
        or model.get_embedding_feature_indices()
    )


def fitted_classes(model: Any) -> list[Any]:
    """The classes that it has outputs for. `classes_count` may promise more than the rows had."""
    stored = json.loads(dict(model.get_metadata()).get("class_params", "{}"))
    classes = np.asarray(model.classes_)
    return (
        classes[np.array(stored["class_to_label"], int)] if stored.get("classes_count") else classes
    ).tolist()


def raw_outputs(model: Any, rows: Any, threads: int) -> NDArray[np.float64]:
    """Rows by outputs, without those of classes that the rows of training lacked."""
    outputs = model.predict(rows, prediction_type="RawFormulaVal", thread_count=threads)
    outputs = np.reshape(outputs, (len(outputs), -1))
    return outputs[:, ~np.isneginf(outputs).all(axis=0)]


class OwnValues:
    """They are exact for symmetric trees, and do not add up for CatBoost's other shapes."""

    def __init__(self, model: Any, threads: int) -> None:
        if (policy := model.get_all_params()["grow_policy"]) != "SymmetricTree":
            raise ValueError(
                f"CatBoost with categories or text and grow_policy={policy!r} cannot be explained exactly; "
                'train it with "SymmetricTree", or on numbers'
            )
        if model.get_embedding_feature_indices():
            raise ValueError("CatBoost with embeddings is not supported; call its get_feature_importance")
        if model.get_all_params()["loss_function"] == "RMSEWithUncertainty":
            raise ValueError(
                "with categories or text, CatBoost has no SHAP values for RMSEWithUncertainty's variance"
            )
        self.model, self._threads = model.copy(), threads

    def outline(self) -> Model:
        """A model without trees, which has the names of its features and outputs, and its expected value."""
        names, classes = self.model.feature_names_, [str(label) for label in fitted_classes(self.model)]
        base = self._expected_value().tolist()
        stored = {
            "format": "shadowsel-model",
            "format_version": 2,
            "source": "catboost",
            "features": len(names),
            "feature_names": None if names == [str(number) for number in range(len(names))] else names,
            "output_names": classes if len(classes) > 2 else [f"output{it}" for it in range(len(base))],
            "base": base,
            "trees": [],
        }
        return Model(json.dumps(stored).encode())

    def _expected_value(self) -> NDArray[np.float64]:
        labels = {*self.model.get_cat_feature_indices(), *self.model.get_text_feature_indices()}
        any_row = [["" if index in labels else 0.0 for index in range(len(self.model.feature_names_))]]
        return np.ravel(self.model.get_feature_importance(self.pool(any_row), type="ShapValues")[..., -1])

    def pool(self, X: Any) -> Any:
        """The model's features of a table, matched as CatBoost matches them."""
        from catboost import Pool

        if isinstance(X, Pool):
            return X
        categories, texts = self.model.get_cat_feature_indices(), self.model.get_text_feature_indices()
        return Pool(X, cat_features=categories, text_features=texts or None)

    def values(self, pool: Any) -> NDArray[np.float64]:
        """Rows by features by outputs."""
        values = self.model.get_feature_importance(pool, type="ShapValues", thread_count=self._threads)
        return values.reshape(len(values), -1, values.shape[-1])[..., :-1].transpose(0, 2, 1)

    def interactions(self, pool: Any) -> NDArray[np.float64]:
        """Rows by features by features by outputs."""
        values = self.model.get_feature_importance(
            pool, type="ShapInteractionValues", thread_count=self._threads
        )
        return np.moveaxis(values.reshape(len(values), -1, *values.shape[-2:])[..., :-1, :-1], 1, -1)
