"""Sets up a selection for a model, on the built-in forest where that can stand in for it."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

from sklearn import ensemble
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_consistent_length

from .._selection.selector import PARAMETER_TYPES
from .._table import read_column
from .._trials.estimator import OwnEstimator
from .._trials.fitting import task_of
from .._trials.job import Job
from .._trials.options import native_options
from .._trials.problem import Problem
from .._trials.suitability import check_has_classes
from .._trials.targets import one_column

_LEARNERS = {
    ensemble.RandomForestClassifier: "forest",
    ensemble.RandomForestRegressor: "forest",
    ensemble.ExtraTreesClassifier: "extra-trees",
    ensemble.ExtraTreesRegressor: "extra-trees",
}
_TRANSLATED = {"class_weight", "max_depth", "max_features", "min_samples_leaf", "n_estimators"}
_NOT_ABOUT_TREES = {"n_jobs", "oob_score", "random_state", "verbose", "warm_start"}
# Deeper than any tree, since no depth at all would leave it to the preset.
_ANY_DEPTH = 2**31 - 1


def forest_parameters(model: Any) -> dict[str, Any] | None:
    """`BorutaSelector`'s parameters for the same forest, or None if it has a setting that ours lacks."""
    if type(model) not in _LEARNERS:
        return None
    given, defaults = model.get_params(), type(model)().get_params()
    others = given.keys() - _TRANSLATED - _NOT_ABOUT_TREES
    if (
        any(repr(given[name]) != repr(defaults[name]) for name in others)
        or not isinstance(model.min_samples_leaf, Integral)
        or model.max_features == "log2"
        or model.class_weight == "balanced_subsample"
    ):
        return None
    return {
        "learner": _LEARNERS[type(model)],
        "trees": model.n_estimators,
        "max_depth": _ANY_DEPTH if model.max_depth is None else model.max_depth,
        "min_leaf": model.min_samples_leaf,
        "mtry": 1.0 if model.max_features is None else model.max_features,
    }


def set_up(
    model: Any,
    X: Any,
    y: Any,
    weights: Any,
    forest: dict[str, Any] | None,
    parameters: dict[str, Any],
    prepare: Callable[[Any, int], None] | None = None,
) -> Job:
    """A job under `parameters` that fits `forest` if there is one, or else the model."""
    task, y = task_of(model), one_column(y)
    if task == "classification":
        check_has_classes(model, y)
    parameters = {**parameters, "n_jobs": getattr(model, "n_jobs", None) or -1}
    if forest is not None and model.class_weight is not None:
        check_consistent_length(y, weights)
        by_class = compute_sample_weight(model.class_weight, y)
        weights = by_class if weights is None else by_class * read_column(weights, "sample_weight").values
    importance = parameters.pop("importance")
    if forest is not None:
        parameters.update(forest, importance="gain" if importance == "feature_importances_" else importance)

    options = native_options(parameters, PARAMETER_TYPES)
    problem = Problem(X, y, weights=weights, task=task, threads=options["threads"])
    estimator = None if forest is not None else OwnEstimator(problem, model, importance, prepare=prepare)
    return Job(problem, options, estimator)
