"""The user's fitted model, as the native metrics read it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._explainer import TreeExplainer
from .._models import to_native
from .._native import Model


class _TrialExplainer(TreeExplainer):
    def _warn(self, message: str) -> None:
        """A trial fits on some of the rows, so the others may well have a level that its model lacks."""


@dataclass(frozen=True)
class FittedModel:
    model: Any
    present: Callable[[NDArray[np.float64]], Any]
    """Gives a matrix the form that the model was fitted on."""
    class_numbers: Mapping[Any, int]
    """The native number of each label that it was fitted on."""
    classes: int
    report: Callable[[], Any] | None
    """Calls the user's function for importances."""
    width: int
    threads: int

    def predict(self, matrix: NDArray[np.float64]) -> NDArray[np.float64]:
        """Rows by outputs: the number, or the chance of each class."""
        model, rows = self.model, self.present(matrix)
        if not self.classes:
            return np.reshape(model.predict(rows), (len(matrix), 1)).astype(np.float64)
        if hasattr(model, "predict_proba"):
            return self._by_class(model.predict_proba(rows))
        return self._by_class(np.reshape(model.predict(rows), (-1, 1)) == np.asarray(model.classes_))

    def shap_values(self, matrix: NDArray[np.float64]) -> NDArray[np.float64]:
        """Rows by columns by outputs."""
        model, rows = self.model, self.present(matrix)
        explainer = _TrialExplainer(model, n_jobs=self.threads, dtype=np.float32)
        values = np.atleast_3d(explainer.shap_values(rows, check_additivity=False))
        if not self.classes:
            return values.astype(np.float64)
        # A lone output is the score of the model's second class.
        is_lone = values.shape[2] == 1 and len(self.class_numbers) == 2
        return self._by_class(np.concatenate([-values, values], axis=2) if is_lone else values)

    def trees(self) -> Model:
        return to_native(self.model)

    def reported_importance(self) -> NDArray[np.float64]:
        """A score for each column, in one row or several."""
        scores = self._own_importances() if self.report is None else self.report()
        table = np.atleast_2d(np.asarray(scores, dtype=np.float64))
        if table.shape[1:] != (self.width,):
            raise ValueError(
                f"importance gave scores of shape {np.shape(scores)} for a model of {self.width} columns; it "
                "must give one for each column"
            )
        return table

    def _own_importances(self) -> Any:
        model = self.model
        if not hasattr(model, "feature_importances_"):
            raise ValueError(
                f"{type(model).__name__} has no feature_importances_; use importance='permutation'"
            )
        # Some libraries divide by zero when a model has no split.
        return np.where(np.isnan(model.feature_importances_).all(), 0.0, model.feature_importances_)

    def _by_class(self, outputs: Any) -> NDArray[np.float64]:
        """The last axis in the native order of classes. One that the model never saw gets zeros."""
        labels = np.asarray(getattr(self.model, "classes_", sorted(self.class_numbers))).tolist()
        if np.shape(outputs)[-1] < len(labels):
            # CatBoost's `classes_count` lists classes that have no trees.
            labels = [label for label in labels if label in self.class_numbers]
        known = [at for at, label in enumerate(labels) if label in self.class_numbers]
        ordered = np.zeros((*np.shape(outputs)[:-1], self.classes))
        ordered[..., [self.class_numbers[labels[at]] for at in known]] = np.asarray(outputs)[..., known]
        return ordered
