"""Fits a copy of the user's estimator on a trial's columns, in the form that its library wants."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context, get_config
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from .._catboost import is_catboost
from .._models import is_tree_model
from .._optional import is_instance
from .column_parameters import ColumnParameters
from .early_stopping import validation_arguments, validation_share
from .problem import Problem

_THREADS = {"n_jobs", "nthread", "nthreads", "num_thread", "num_threads"}
_OFFSETS = {"base_margin", "init_score", "baseline"}
_SEEDS = {"random_state", "random_seed", "seed"}
_CATBOOST_LOGGING = {"verbose", "silent", "logging_level", "verbose_eval"}
_CATBOOST_CLASS_LOSSES = ("Logloss", "CrossEntropy", "MultiClass", "Focal")


def _class_of_copies(estimator: Any) -> Any:
    """The class `CatBoost` itself takes its parameters as a dictionary, and has no `predict_proba`."""
    if not is_catboost(estimator) or type(estimator).__name__ != "CatBoost":
        return type(estimator)
    from catboost import CatBoostClassifier, CatBoostRegressor

    loss = estimator.get_params().get("loss_function") or estimator.get_params().get("objective")
    return CatBoostClassifier if str(loss).startswith(_CATBOOST_CLASS_LOSSES) else CatBoostRegressor


def has_offset(fit_params: Mapping[str, Any]) -> bool:
    return any(
        name.rpartition("__")[2] in _OFFSETS and value is not None for name, value in fit_params.items()
    )


def task_of(estimator: Any) -> str:
    """The task that the estimator's class says, or "auto"."""
    if not (hasattr(estimator, "fit") and hasattr(estimator, "get_params")) or isinstance(estimator, type):
        raise TypeError(f"estimator must be an object with scikit-learn's interface, not {estimator!r}")
    if is_catboost(estimator) or not hasattr(estimator, "__sklearn_tags__"):
        kind = getattr(estimator, "_estimator_type", None)
        kind = kind or getattr(_class_of_copies(estimator), "_estimator_type", None)
        return {"classifier": "classification", "regressor": "regression"}.get(str(kind), "auto")
    return (
        "classification" if is_classifier(estimator) else "regression" if is_regressor(estimator) else "auto"
    )


def limit_to_one_thread(estimator: Any) -> None:
    """Changes the estimator, and any that it holds."""
    parameters = estimator.get_params()
    if is_catboost(estimator):
        # A fitted model refuses `set_params`.
        estimator._init_params["thread_count"] = 1
        return
    counts = [name for name, value in parameters.items() if name.rpartition("__")[2] in _THREADS and value]
    for path, model in [("", estimator), *((f"{name}__", value) for name, value in parameters.items())]:
        # For these two, None means every core.
        if is_instance(model, "xgboost", "XGBModel") or is_instance(model, "lightgbm", "LGBMModel"):
            counts.append(f"{path}n_jobs")
    estimator.set_params(**dict.fromkeys(counts, 1))


class Fitter:
    """The estimator and its fit parameters. Categories reach it as codes, declared as such if it can tell."""

    def __init__(
        self,
        estimator: Any,
        fit_params: Mapping[str, Any],
        problem: Problem,
        prepare: Callable[[Any, int], None] | None,
    ) -> None:
        self._problem, self._prepare = problem, prepare
        self._parameters = ColumnParameters(estimator.get_params(), problem.table)
        self._fit_parameters = ColumnParameters(fit_params, problem.table)
        self._fit_params = _without(fit_params, self._fit_parameters.names)
        self._estimator = estimator
        self.categorical = self._parameters.categorical | self._fit_parameters.categorical

        # Trials run on other threads and machines, which have scikit-learn's default settings.
        self._routes_metadata = get_config()["enable_metadata_routing"]
        self._labels = _class_labels(problem) if problem.data.classes else None
        # XGBoost takes only 0, 1, 2 and so on, and so does LightGBM for the rows that it stops by.
        self._numbers_classes = is_instance(estimator, "xgboost", "XGBModel") or (
            is_instance(estimator, "lightgbm", "LGBMModel")
            and validation_share(estimator, fit_params) is not None
        )

    def check_takes_categories(self, column: str) -> None:
        """Refuses an estimator that would fail on this categorical column."""
        if not is_instance(self._estimator, "xgboost", "XGBModel"):
            return
        for name, value in [("tree_method", "exact"), ("booster", "gblinear")]:
            if self._estimator.get_params().get(name) == value:
                raise ValueError(
                    f"XGBoost with {name}={value!r} takes no categories, and column {column!r} is one; "
                    f"encode it as numbers, or leave {name} at its default"
                )

    def labels(self, y: NDArray[np.float64]) -> NDArray[Any]:
        """The target as the estimator takes it, from quantities or the native numbers of classes."""
        if self._labels is None:
            return y
        labels = self._labels[y.astype(np.intp)]
        # The numbers follow the sorted labels, as scikit-learn's classes do.
        return np.unique(labels, return_inverse=True)[1] if self._numbers_classes else labels

    def present(self, matrix: NDArray[Any], levels: Mapping[int, int]) -> Any:
        """The matrix as the estimator takes it. `levels` counts those of each categorical column."""
        takes_frames = is_catboost(self._estimator) or (
            is_instance(self._problem.X, "pandas", "DataFrame") and not is_tree_model(self._estimator)
        )
        if not (levels and takes_frames):
            return matrix
        import pandas as pd

        columns = dict(enumerate(matrix.T))
        for position, count in levels.items():
            codes = np.nan_to_num(columns[position], nan=-1).astype(np.int32)
            is_plain = is_catboost(self._estimator)
            columns[position] = codes if is_plain else pd.Categorical.from_codes(codes, range(count))
        return pd.DataFrame(columns)

    def fit(
        self,
        X: Any,
        y: NDArray[Any],
        weights: NDArray[np.float64] | None,
        rows: NDArray[Any] | None,
        positions: Sequence[int],
        levels: Mapping[int, int],
        seed: int,
        validation: tuple[Any, NDArray[Any], NDArray[np.float64] | None, NDArray[Any] | None] | None,
    ) -> Any:
        """Fit on `X`, which holds these rows, and these columns of the table or their shadows.

        `validation` holds the `X`, `y`, weights and numbers of other rows, by which to stop early.
        """
        model = self._copy(seed, self._parameters.for_columns(positions))
        if self._prepare is not None:
            self._prepare(model, len(positions))
        arguments = {name: self._of_rows(value, rows) for name, value in self._fit_params.items()}
        arguments.update(self._fit_parameters.for_columns(positions))
        if weights is not None:
            # With routing, each step of a pipeline asks for the weights itself.
            arguments["sample_weight" if self._routes_metadata else _weight_argument(model)] = weights

        if is_instance(model, "xgboost", "XGBModel") and levels:
            kinds = ["c" if position in levels else "q" for position in range(len(positions))]
            model.set_params(enable_categorical=True, feature_types=kinds)
        elif is_instance(model, "lightgbm", "LGBMModel") and levels:
            arguments["categorical_feature"] = list(levels)
        elif is_catboost(model) and levels:
            arguments["cat_features"] = list(levels)
        elif isinstance(model, HistGradientBoostingClassifier | HistGradientBoostingRegressor):
            few_enough = [position for position, count in levels.items() if count <= model.max_bins]
            model.set_params(categorical_features=few_enough or None)
        if validation is not None:
            # A callback remembers its best round, and trials may run side by side.
            if "callbacks" in arguments:
                arguments["callbacks"] = copy.deepcopy(arguments["callbacks"])
            given = {name: self._of_rows(value, validation[3]) for name, value in self._fit_params.items()}
            arguments.update(validation_arguments(model, *validation[:3], {**arguments, **given}))
        with config_context(enable_metadata_routing=self._routes_metadata):
            model.fit(X, y, **arguments)
        return model

    def _copy(self, seed: int, by_column: Mapping[str, Any]) -> Any:
        if is_catboost(self._estimator):
            # scikit-learn cannot clone a CatBoost model that has a list among its parameters.
            given = _without(
                self._estimator.get_params(), [*self._parameters.names, "random_state", "eval_fraction"]
            )
            quiet = {} if _CATBOOST_LOGGING & given.keys() else {"verbose": False}
            lists = {name: list(values) for name, values in by_column.items()}
            parameters = {"allow_writing_files": False, **quiet, **given, **lists, "random_seed": seed}
            return _class_of_copies(self._estimator)(**copy.deepcopy(parameters))

        model = clone(self._estimator)
        given = model.get_params()
        changes: dict[str, Any] = {name: seed for name in given if name.rpartition("__")[2] in _SEEDS}
        if is_instance(model, "lightgbm", "LGBMModel") and not {"verbose", "verbosity"} & given.keys():
            changes["verbose"] = -1
        if self._numbers_classes and self._labels is not None and isinstance(given.get("class_weight"), dict):
            labels = enumerate(np.unique(self._labels).tolist())
            changes["class_weight"] = {
                number: given["class_weight"].get(label, 1.0) for number, label in labels
            }
        return model.set_params(**{**changes, **dict.fromkeys(self._parameters.names), **by_column})

    def _of_rows(self, value: Any, rows: NDArray[Any] | None) -> Any:
        """A fit parameter with an entry for each row, such as an offset, follows the rows."""
        length = len(value) if isinstance(value, list) else (*getattr(value, "shape", ()), None)[0]
        return (
            _safe_indexing(value, rows) if rows is not None and length == self._problem.table.rows else value
        )


def _class_labels(problem: Problem) -> NDArray[Any]:
    """The user's label of each class, by which class weights go, or its rank if estimators refuse it."""
    rows, numbers = problem.data.target()
    first_rows = rows[np.unique(numbers, return_index=True)[1]]
    labels = np.array(np.asarray(problem.y)[first_rows].tolist())
    is_usable = labels.dtype.kind in "biuU" or (labels.dtype.kind == "f" and not (labels % 1).any())
    return labels if is_usable else np.arange(len(labels))


def _without(parameters: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    return {name: value for name, value in parameters.items() if name not in names}


def _weight_argument(model: Any) -> str:
    if isinstance(model, Pipeline):
        name, last = model.steps[-1]
        return f"{name}__{_weight_argument(last)}"
    return "sample_weight"
