"""Hands scikit-learn's fitted trees to the native importer."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import dummy, ensemble, tree
from sklearn.base import is_classifier

from ._levels import encoder_levels
from ._native import Model

_TREES = (tree.DecisionTreeClassifier, tree.DecisionTreeRegressor)
_FORESTS = (
    ensemble.RandomForestClassifier,
    ensemble.RandomForestRegressor,
    ensemble.ExtraTreesClassifier,
    ensemble.ExtraTreesRegressor,
)
_BOOSTERS = (ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor)
_HISTOGRAM_BOOSTERS = (ensemble.HistGradientBoostingClassifier, ensemble.HistGradientBoostingRegressor)
SUPPORTED = _TREES + _FORESTS + _BOOSTERS + _HISTOGRAM_BOOSTERS


class TreeArrays(NamedTuple):
    """One tree as contiguous arrays with an entry for each node; `values` has one for each output too."""

    left: NDArray[np.int64]
    right: NDArray[np.int64]
    features: NDArray[np.int64]
    thresholds: NDArray[np.float64]
    missing_left: NDArray[np.bool_]
    covers: NDArray[np.float64]
    gains: NDArray[np.float64]
    values: NDArray[np.float64]
    first_output: int
    left_levels: list[list[int] | None] | None = None


def convert(model: Any) -> Model:
    """Trees and forests explain predictions or class probabilities; boosters explain their raw scores."""
    if isinstance(model, ensemble.IsolationForest):
        return _assemble(model, _isolation_trees(model), [0.0], {})
    if isinstance(model, _HISTOGRAM_BOOSTERS):
        return _histogram_booster(model)
    if isinstance(model, _BOOSTERS):
        stages = np.ndenumerate(model.estimators_)
        trees = (_arrays(stage, model.learning_rate, position[1]) for position, stage in stages)
        return _assemble(model, trees, _initial_scores(model), {})
    if is_classifier(model) and model.n_outputs_ > 1:
        raise ValueError(f"a {type(model).__name__} of several targets is not supported; fit one for each")
    members = model.estimators_ if isinstance(model, _FORESTS) else [model]
    outputs = len(model.classes_) if is_classifier(model) else model.n_outputs_
    return _assemble(model, (_arrays(member, 1 / len(members), 0) for member in members), [0.0] * outputs, {})


def output_names(model: Any, outputs: int) -> list[str] | None:
    """A classifier's labels. A lone output is the score of the second class."""
    return [str(label) for label in model.classes_[-outputs:]] if is_classifier(model) else None


def _assemble(
    model: Any, trees: Iterable[TreeArrays], base: list[float], levels: dict[int, list[str]]
) -> Model:
    names = list(model.feature_names_in_) if hasattr(model, "feature_names_in_") else None
    outputs = output_names(model, len(base))
    return Model.from_sklearn(trees, base, model.n_features_in_, names, levels, outputs, _objective(model))


def _objective(model: Any) -> str | None:
    if isinstance(model, _TREES + _FORESTS):
        is_squared = model.criterion in ("squared_error", "friedman_mse")
        return "probabilities" if is_classifier(model) else "squared-error" if is_squared else None
    return {"log_loss": "logits", "squared_error": "squared-error"}.get(str(getattr(model, "loss", None)))


def _isolation_trees(model: Any) -> Iterator[TreeArrays]:
    """As in shap, the output is a row's mean depth, which is lower the stranger the row."""
    for member, features in zip(model.estimators_, model.estimators_features_, strict=True):
        arrays, nodes = _arrays(member, 0.0, 0), member.tree_
        # A leaf of several rows counts for the mean depth of a random search tree of them besides.
        rows = nodes.n_node_samples.astype(np.float64)
        harmonic = np.log(np.maximum(rows - 1, 1)) + np.euler_gamma
        further = np.where(rows > 2, 2 * harmonic - 2 * (rows - 1) / rows, rows - 1)
        if len(features) < model.n_features_in_:
            arrays = arrays._replace(features=features[np.maximum(arrays.features, 0)].astype(np.int64))
        yield arrays._replace(values=(nodes.compute_node_depths() - 1 + further) / len(model.estimators_))


def _arrays(estimator: Any, scale: float, first_output: int) -> TreeArrays:
    if np.any(getattr(estimator, "is_categorical_", None)):
        raise ValueError(f"a {type(estimator).__name__} with categorical features is not supported")
    nodes = estimator.tree_
    left, right = nodes.children_left.astype(np.int64), nodes.children_right.astype(np.int64)
    loss = nodes.impurity * nodes.weighted_n_node_samples
    return TreeArrays(
        left=left,
        right=right,
        features=nodes.feature.astype(np.int64),
        thresholds=nodes.threshold.copy(),
        missing_left=nodes.missing_go_to_left.astype(bool),
        covers=nodes.weighted_n_node_samples.copy(),
        gains=loss - loss[left] - loss[right],
        values=nodes.value.ravel() * scale,
        first_output=first_output,
    )


def _initial_scores(model: Any) -> list[float]:
    start = model.init_
    is_dummy = isinstance(start, dummy.DummyRegressor | dummy.DummyClassifier)
    if not (isinstance(start, str) or (is_dummy and start.strategy != "stratified")):
        raise ValueError(
            f"gradient boosting with init={start!r} is not supported; it must start at a constant"
        )
    return model._raw_predict_init(np.zeros((1, model.n_features_in_), dtype=np.float32))[0].tolist()


def _histogram_booster(model: Any) -> Model:
    order = np.arange(model.n_features_in_, dtype=np.int64)
    levels = {}
    if model._preprocessor is not None:
        # The trees see the categories first, each coded by its place among the encoder's levels.
        order = np.argsort(~model.is_categorical_, kind="stable").astype(np.int64)
        known = model._preprocessor.named_transformers_["encoder"].categories_
        for feature, labels in zip(order.tolist(), known, strict=False):
            levels[feature] = encoder_levels(labels)
    trees = (
        _histogram_arrays(predictor, order, output)
        for stage in model._predictors
        for output, predictor in enumerate(stage)
    )
    return _assemble(model, trees, model._baseline_prediction.ravel().tolist(), levels)


def _histogram_arrays(predictor: Any, order: NDArray[np.int64], first_output: int) -> TreeArrays:
    nodes = predictor.nodes
    is_leaf = nodes["is_leaf"].astype(bool)
    left_levels: list[list[int] | None] = [None] * len(nodes)
    for node in np.flatnonzero(nodes["is_categorical"].astype(bool) & ~is_leaf):
        words = predictor.raw_left_cat_bitsets[nodes["bitset_idx"][node]]
        left_levels[node] = np.flatnonzero(words[:, None] >> np.arange(32) & 1).tolist()
    return TreeArrays(
        left=np.where(is_leaf, -1, nodes["left"].astype(np.int64)),
        right=nodes["right"].astype(np.int64),
        features=order[nodes["feature_idx"]],
        thresholds=nodes["num_threshold"].copy(),
        missing_left=nodes["missing_go_to_left"].astype(bool),
        covers=nodes["count"].astype(np.float64),
        gains=nodes["gain"].copy(),
        values=nodes["value"].copy(),
        first_output=first_output,
        left_levels=left_levels,
    )
