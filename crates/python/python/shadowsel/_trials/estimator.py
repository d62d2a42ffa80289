"""The user's own estimator, as the native trial calls it."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._catboost import is_catboost
from .._models import is_tree_model
from .._native import resolve_metric
from .._table import Column
from .early_stopping import validation_share
from .fingerprints import estimator_fingerprint, function_fingerprint
from .fitted_model import FittedModel
from .fitting import Fitter, limit_to_one_thread
from .problem import Problem
from .suitability import check_suits

TREE_OPTIONS = ("learner", "trees", "max_depth", "min_leaf", "mtry", "cuts", "tree_rows")
REPORTED = "feature_importances_"


class OwnEstimator:
    """Fits a copy of the estimator on each matrix that it is handed."""

    def __init__(
        self,
        problem: Problem,
        estimator: Any,
        importance: Any,
        preset: str | None = None,
        fit_params: Mapping[str, Any] | None = None,
        *,
        is_recorded: bool = False,
        prepare: Callable[[Any, int], None] | None = None,
    ) -> None:
        """A checkpoint needs `is_recorded`. `prepare` may change each copy, given its number of columns."""
        self._problem, self._estimator = problem, estimator
        self._fitter = Fitter(estimator, fit_params or {}, problem, prepare)
        rows, _ = problem.data.target()
        self._levels = {index: it for index in problem.model_columns if (it := self._levels_of(index, rows))}
        """The values of each categorical column, in the order of their codes."""
        if self._levels:
            self._fitter.check_takes_categories(problem.table.names[min(self._levels)])
        self.shared_metric = _shared_metric(estimator, importance, preset, bool(self._levels))
        if self.shared_metric == "shap" and importance == "auto" and problem.roles.needs_signed_scores:
            self.shared_metric = "oob-shap"
        check_suits(estimator, problem.roles, self.shared_metric)
        self.validation_share = validation_share(estimator, fit_params or {})
        self._function = importance if callable(importance) else None
        self.name = type(estimator).__name__
        self.metric_name = self.shared_metric or (REPORTED if self._function is None else "custom")
        self.fingerprint, self.function_fingerprint = "", None
        if is_recorded:
            self.fingerprint = estimator_fingerprint(
                estimator, self.metric_name, importance, fit_params or {}
            )
            self.function_fingerprint = None if self._function is None else function_fingerprint(importance)

    def _levels_of(self, index: int, rows: NDArray[np.uint32]) -> list[Any] | None:
        if self._problem.is_sparse(index) and index not in self._fitter.categorical:
            return None
        column = self._problem.column(index)
        if column.levels is None and index not in self._fitter.categorical:
            return None
        seen = np.unique(column.values[rows])
        levels = (
            seen[~np.isnan(seen)].tolist()
            if column.levels is None
            else [column.levels[code] for code in seen[seen >= 0]]
        )
        # Unless declared, the order of levels depends on the library that the table came from.
        levels = levels if column.is_declared else sorted(levels)
        # A sample may lack some of its table's levels, which then share a last code.
        return [*levels, None] if levels and self._problem.roles.whole_rows is not None else levels

    @property
    def cells(self) -> int:
        return self._problem.table.rows * len(self._problem.model_columns)

    def columns(self) -> Iterator[NDArray[np.float64]]:
        """The numbers of the tested columns and then of the kept ones."""
        return (self.numbers(index, self._problem.column(index)) for index in self._problem.model_columns)

    def numbers(self, index: int, column: Column) -> NDArray[np.float64]:
        """Rows of a column as the estimator reads them. A category is its code, and NaN if it has none."""
        if index not in self._levels:
            return column.values if column.levels is None else np.full(len(column.values), np.nan)
        levels, codes = column.levels, column.values
        if levels is None:
            distinct, codes = np.unique(column.values, return_inverse=True)
            levels, codes = distinct.tolist(), np.where(np.isnan(column.values), -1, codes)
        code_of = {level: code for code, level in enumerate(self._levels[index])}
        other = code_of.get(None, np.nan)
        # The extra last entry is the one that -1 picks.
        return np.array([*(code_of.get(level, other) for level in levels), np.nan])[codes]

    def fit(
        self,
        matrix: NDArray[np.float64],
        columns: list[int],
        rows: NDArray[np.uint32] | None,
        y: NDArray[np.float64],
        weights: NDArray[np.float64] | None,
        validation: NDArray[np.uint32] | None,
        seed: int,
    ) -> FittedModel:
        """Takes a native `TrainingRows`."""
        indices = [self._problem.model_columns[column] for column in columns]
        levels = {at: len(self._levels[index]) for at, index in enumerate(indices) if index in self._levels}
        present = partial(self._fitter.present, levels=levels)
        labels, held_out = self._fitter.labels(y), None
        if validation is not None:
            is_held = np.isin(np.arange(len(y)), validation)
            # The libraries refuse to be judged on a class that they have not seen.
            is_held &= np.isin(y, y[~is_held]) | (not self._problem.data.classes)
            held_out = (
                present(matrix[is_held]),
                labels[is_held],
                None if weights is None else weights[is_held],
                None if rows is None else rows[is_held],
            )
            matrix, y, labels = matrix[~is_held], y[~is_held], labels[~is_held]
            weights = None if weights is None else weights[~is_held]
            rows = None if rows is None else rows[~is_held]
        X = present(matrix)
        model = self._fitter.fit(X, labels, weights, rows, indices, levels, seed, held_out)
        reported = None if self._function is None else partial(self._function, model, X, labels)
        classes = len(self._problem.data.classes)
        numbers = dict(zip(labels.tolist(), y.astype(int).tolist(), strict=True)) if classes else {}
        return FittedModel(model, present, numbers, classes, reported, len(columns), self._problem.threads)

    def use_one_thread(self) -> None:
        limit_to_one_thread(self._estimator)


def _shared_metric(estimator: Any, importance: Any, preset: str | None, has_categories: bool) -> str | None:
    """The metric that the built-in learners have too, or None if the scores are reported."""
    if callable(importance) or importance == REPORTED:
        return None
    parameters = estimator.get_params()
    is_linear = (
        parameters.get("booster") == "gblinear"
        or parameters.get("linear_tree")
        or parameters.get("linear_trees")
    )
    has_trees = is_tree_model(estimator) and not is_linear
    word, name = "auto" if importance is None else str(importance), type(estimator).__name__
    # With categories, only CatBoost has SHAP values for its models, and they add up only for symmetric trees.
    is_symmetric = parameters.get("grow_policy") in (None, "SymmetricTree")
    has_values = has_trees or (is_catboost(estimator) and (is_symmetric or not has_categories))
    return resolve_metric(word, preset, name, has_trees, has_values)
