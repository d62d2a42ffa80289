"""scikit-learn's scorers and splitters, as a short list calls them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.model_selection import check_cv

from .._trials.problem import Problem

_ALSO_OURS = ("accuracy", "r2")


def is_foreign(scoring: object) -> bool:
    """Whether only scikit-learn knows this score."""
    return callable(scoring) or (scoring in get_scorer_names() and scoring not in _ALSO_OURS)


class _Numbers(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A scorer wants a model and a table, so this model's table is its predictions."""

    def predict(self, X: NDArray[np.float64]) -> NDArray[np.float64]:
        return X[:, 0]


class _Chances(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __init__(self, classes: NDArray[Any]) -> None:
        self.classes = self.classes_ = classes

    def predict_proba(self, X: NDArray[np.float64]) -> NDArray[np.float64]:
        return X

    def predict(self, X: NDArray[np.float64]) -> NDArray[Any]:
        labels: NDArray[Any] = self.classes_[X.argmax(axis=1)]
        return labels


class Validation:
    def __init__(self, problem: Problem, scoring: Any, cv: Any, groups: Any) -> None:
        self.folds: list[tuple[list[int], list[int]]] | None = None
        self.name: str | None = None
        self._failure: Exception | None = None
        if cv is None and not is_foreign(scoring):
            return
        self._y = np.asarray(problem.y).ravel()
        if cv is not None:
            splitter = check_cv(cv, self._y, classifier=bool(problem.data.classes))
            subjects = problem.X[groups] if isinstance(groups, str) else groups
            splits = splitter.split(self._y, self._y, subjects)
            self.folds = [(np.asarray(train).tolist(), np.asarray(test).tolist()) for train, test in splits]
        if is_foreign(scoring):
            if problem.has_compound_target:
                raise ValueError("scoring from scikit-learn needs one y of classes or numbers; leave it out")
            self._scorer = get_scorer(scoring)
            self.name = scoring if isinstance(scoring, str) else getattr(scoring, "__name__", "own score")
            rows, numbers = problem.data.target()
            self._labels = self._y[rows[np.unique(numbers, return_index=True)[1]]]
            self._has_classes = bool(problem.data.classes)

    def __call__(
        self, rows: NDArray[np.uint32], predictions: NDArray[np.float64], weights: NDArray[np.float64]
    ) -> float:
        """One fold's score. Any thread may call it, so a failure waits for `raise_any_failure`."""
        table, model = predictions.reshape(len(rows), -1), _Numbers()
        if self._has_classes:
            table = np.column_stack([1 - table, table]) if table.shape[1] == 1 else table
            order = np.argsort(self._labels)
            table, model = table[:, order], _Chances(self._labels[order])
        weighted = {"sample_weight": weights} if np.ptp(weights) > 0 else {}
        try:
            return float(self._scorer(model, table, self._y[rows], **weighted))
        except Exception as failure:
            self._failure = self._failure or failure
            return np.nan

    def raise_any_failure(self) -> None:
        if self._failure is not None:
            raise self._failure
