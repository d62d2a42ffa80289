"""Exact SHAP values of a tree model."""

import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import issparse

from ._catboost import OwnValues, has_only_numbers, is_catboost
from ._models import to_native
from ._native import Explainer, Interactions, Interventional
from ._optional import is_instance
from ._predictions import as_the_library_takes_it, has_later_rounds, predictor_of
from ._rows import Rows, read_rows, rows_for_catboost
from ._shap_arguments import (
    ABSENT,
    as_table,
    background_of,
    check_names,
    offsets_of,
    perturbation_for,
    refuse_approximation,
)
from ._threads import thread_count

_PICKLE_VERSION = 2
_ROWS_CHECKED_BY_DEFAULT = 64
_ROWS_OF_INTERACTIONS = 256


class UnknownLevelWarning(UserWarning):
    """Some cells of a column match none of the levels that the model stores for it."""


class TreeExplainer:
    """Exact TreeSHAP, with the arguments and shapes of `shap.TreeExplainer`.

    Parameters
    ----------
    model
        A fitted XGBoost, LightGBM or CatBoost model; a scikit-learn tree, forest, isolation forest or
        gradient boosting model; or the path of a model file.
    data
        Background rows, or a `shap.maskers.Independent`. An unknown feature then takes each row's value in
        turn. Without it, an unknown feature follows the training rows' paths through each tree.
    model_output
        What the values add up to: "raw" or, with `data`, "probability", "predict_proba" (which has an output
        for each of two classes) or "log_loss" (which is squared error in regression).
    feature_perturbation
        "auto", "interventional" (with `data`) or "tree_path_dependent" (without).
    feature_names
        Names for the columns of an array.
    approximate, link, linearize_link
        shap's, which have no use here. They are refused if set.
    max_samples
        The most background rows to use, or None for all. As in shap, a larger table is sampled.
    n_jobs
        Threads to use; -1 is one for each core. The values do not depend on it.
    dtype
        The precision of the values: `float64` or `float32`, which is faster without `data`.

    Attributes
    ----------
    expected_value
        Each output's mean over the background, or else over the training rows. As in shap, one output is a
        number, unless it is a scikit-learn model's without `data`. For a loss it is a function of the label.
    feature_names
        The names that were given, or that the model was trained with, or None.
    data
        The background rows that are used, as the model reads them, or None. A pickle holds them too.
    """

    def __init__(
        self,
        model: Any,
        data: Any = None,
        model_output: str = "raw",
        feature_perturbation: str = "auto",
        feature_names: Any = None,
        approximate: bool = False,
        link: Any = None,
        linearize_link: Any = None,
        *,
        max_samples: int | None = 100,
        n_jobs: int | None = -1,
        dtype: DTypeLike = np.float64,
    ) -> None:
        self.n_jobs = n_jobs
        self._threads = thread_count(n_jobs)
        self._dtype = np.dtype(dtype)
        if self._dtype not in (np.float32, np.float64):
            raise ValueError(f"dtype must be float64 or float32, not {self._dtype}")
        refuse_approximation(approximate)
        if link is not None or linearize_link is not None:
            raise ValueError(
                "link and linearize_link have no effect on trees; choose the scale with model_output"
            )
        self.feature_perturbation = perturbation_for(feature_perturbation, data, model_output)
        self.model_output = model_output
        self._own_values = None
        if is_catboost(model) and model.is_fitted() and not has_only_numbers(model):
            if data is not None:
                raise ValueError("a CatBoost model with categories or text takes no data; leave it out")
            self._own_values = OwnValues(model, self._threads)
        self._model = to_native(model) if self._own_values is None else self._own_values.outline()
        self._library = predictor_of(model, self._threads)
        self._has_later_rounds = has_later_rounds(model)
        self.output_names = self._model.output_names
        self.feature_names = self._model.feature_names if feature_names is None else list(feature_names)
        if self.feature_names is not None and len(self.feature_names) != self._model.features:
            raise ValueError(
                f"feature_names has {len(self.feature_names)} names, but the model has {self._model.features}"
            )
        self.data: NDArray[np.float64] | None = None
        if data is not None:
            check_names(data, self._model.feature_names)
            table, used = background_of(data, max_samples)
            rows = self._read(table)
            self.data = np.array(rows.cells[used], dtype=np.float64, order="C")
            self.feature_names = self.feature_names or rows.names
        self._prepare()

    def _prepare(self) -> None:
        self._interactions: Interactions | None = None
        self._whole_expected_value: Any = None
        self._explainer: Explainer | Interventional
        if self.data is None:
            self._explainer = Explainer(self._model, self._dtype == np.float32, self._threads)
            expected = np.array(self._explainer.expected_value)
        else:
            self._explainer = Interventional(self._model, self.data, self.model_output, self._threads)
            expected = np.array(self._explainer.expected_value(0.0))
        self._outputs = len(expected)
        self._is_doubled = self.model_output == "predict_proba" and self._outputs == 1
        self.expected_value: Any = expected
        if self.model_output == "log_loss":
            self.expected_value = self._expected_loss
        elif self._is_doubled:
            self.expected_value = np.append(1 - expected, expected)
        elif self._outputs == 1 and (self._model.source != "scikit-learn" or self.data is not None):
            self.expected_value = expected[0]

    @property
    def data_missing(self) -> NDArray[np.bool_] | None:
        """Where `data` has missing values."""
        return None if self.data is None else np.isnan(self.data)

    @property
    def data_feature_names(self) -> list[str] | None:
        """shap's other name for `feature_names`."""
        return self.feature_names

    def shap_values(
        self,
        X: Any,
        y: Any = None,
        tree_limit: int | None = None,
        approximate: bool = False,
        check_additivity: bool | None = None,
        from_call: bool = False,
    ) -> NDArray[Any]:
        """Each feature's share of each row's output, less `expected_value`.

        The shape is (rows, features), or (rows, features, outputs) for a model with several outputs;
        a one-dimensional `X` is a single row, and drops the first axis.

        A data frame's columns are matched by name, and its categories by the model's levels. The values
        follow the frame's column order, and a column that the model does not know gets zeros. Cells that
        match no level are counted in an `UnknownLevelWarning`.

        `y` holds the labels that a loss needs, with classes numbered from 0. `tree_limit` explains only the
        first trees, or LightGBM's first rounds, and sets `expected_value` to theirs. `check_additivity` holds
        the values against the trees' output and their library's: in every row if True, or else in 64.
        `from_call` is shap's, and has no effect.
        """
        refuse_approximation(approximate)
        rows, labels = self._read(X), self._labels(y)
        limited = self._limited(tree_limit)
        own = self._own_values
        values = limited._values(rows.cells, labels) if own is None else own.values(rows.cells)
        if check_additivity is None or check_additivity:
            step = 1 if check_additivity else max(-(-len(values) // _ROWS_CHECKED_BY_DEFAULT), 1)
            if own is None:
                limited._check(values[::step], rows.cells[::step], labels[::step])
            # Bare numbers leave nothing to misread, and the library may be slower than all the rest.
            if limited is self and (check_additivity or not rows.is_plain):
                self._check_with_library(values, X, rows, step)
        values = self._by_columns(values.astype(self._dtype, copy=False), rows.positions, rows.width, [1])
        return values[0] if rows.is_one_row else values

    def shap_interaction_values(self, X: Any, y: Any = None, tree_limit: int | None = None) -> NDArray[Any]:
        """A symmetric matrix for each row, whose rows add up to the SHAP values on the raw scale.

        The shape is (rows, features, features), with a last axis for several outputs. Two features share
        their interaction equally, and the diagonal holds their main effects. `y` is shap's, and is not used.
        """
        limited, rows = self._limited(tree_limit), self._read(X)
        features = self._model.features
        Interactions.check_room(rows.count, max(features, rows.width), 8 * self._outputs)
        if self._own_values is None:
            values = np.empty((rows.count, features, features, self._outputs))
            limited._pairs().explain(_doubles(rows.cells), values, self._threads)
        else:
            values = self._own_values.interactions(rows.cells)
        values = self._by_columns(values.astype(self._dtype, copy=False), rows.positions, rows.width, [1, 2])
        return values[0] if rows.is_one_row else values

    def mean_abs_interactions(self, X: Any) -> NDArray[Any]:
        """The mean size of `shap_interaction_values` over the rows, without storing any row's matrix."""
        kernel, rows, features = self._pairs(), self._read(X), self._model.features
        sizes = np.zeros((features, features, self._outputs), self._dtype)
        if self._own_values is None:
            for (first, second), by_output in kernel.mean_abs(_doubles(rows.cells), self._threads):
                sizes[first, second] = sizes[second, first] = by_output
        else:
            for part in np.array_split(np.arange(rows.count), -(-rows.count // _ROWS_OF_INTERACTIONS)):
                sizes += (
                    np.abs(self._own_values.interactions(rows.cells.slice(part))).sum(axis=0) / rows.count
                )
        return self._by_columns(sizes, rows.positions, rows.width, [0, 1])

    def __call__(
        self,
        X: Any,
        y: Any = None,
        interactions: bool = False,
        check_additivity: bool | None = None,
        approximate: bool = False,
    ) -> Any:
        """The values of a table as a `shap.Explanation`, which shap's newer plots take. Needs shap.

        The base values include the offsets of a `DMatrix` or a `Pool`.
        """
        import shap

        refuse_approximation(approximate)
        start = time.perf_counter()
        values = (
            self.shap_interaction_values(X)
            if interactions
            else self.shap_values(X, y, None, False, check_additivity)
        )
        rows = self._read(X, warn=lambda _: None)
        expected = self._starts(X, rows.count, self._labels(y))
        expected = expected[:, 0] if expected.shape[1] == 1 else expected
        is_opaque = self._own_values is not None and is_instance(X, "catboost", "Pool")
        cells = None if is_opaque else as_table(X)
        return shap.Explanation(
            values,
            base_values=expected[0] if rows.is_one_row else expected,
            data=None if cells is None else cells.toarray() if issparse(cells) else np.asarray(cells),
            feature_names=rows.names or self.feature_names,
            compute_time=time.perf_counter() - start,
        )

    def assert_additivity(self, phi: Any, model_output: Any) -> None:
        """Raise a `ValueError` unless these SHAP values and `expected_value` add up to these outputs."""
        values = np.atleast_3d(np.stack(phi, axis=-1) if isinstance(phi, list) else phi)
        base = self._base_values(len(values), np.empty(0))
        _check_sums(values, base, np.reshape(model_output, base.shape))

    def _values(self, cells: NDArray[Any], labels: NDArray[np.float64]) -> NDArray[Any]:
        if isinstance(self._explainer, Explainer):
            values = np.empty((*cells.shape, self._outputs), dtype=self._dtype)
            self._explainer.explain(cells, values, self._threads)
            return values
        doubles = np.empty((*cells.shape, self._outputs))
        self._explainer.explain(_doubles(cells), labels, doubles, self._threads)
        return np.concatenate([-doubles, doubles], axis=2) if self._is_doubled else doubles

    def _check(self, values: NDArray[Any], cells: NDArray[Any], labels: NDArray[np.float64]) -> None:
        if isinstance(self._explainer, Explainer):
            predicted = self._model.predict(_doubles(cells), self._threads)
        else:
            predicted = self._explainer.predict(_doubles(cells), labels, self._threads)
        outputs = np.reshape(predicted, (len(cells), self._outputs))
        outputs = np.hstack([1 - outputs, outputs]) if self._is_doubled else outputs
        _check_sums(values, self._base_values(len(cells), labels), outputs)

    def _check_with_library(self, values: NDArray[Any], X: Any, rows: Rows, step: int) -> None:
        given = as_the_library_takes_it(X, rows.positions, step)
        if self._library is None or self.model_output != "raw" or given is None:
            return
        try:
            outputs = self._library(given if self._own_values is None else self._own_values.pool(given))
        except Exception:
            # It takes fewer kinds of table than this does, and has no prediction for the others.
            return
        outputs = np.reshape(outputs, (len(outputs), -1))[:: step if given is X else 1]
        _check_sums(values[::step], self._starts(X, rows.count, np.empty(0))[::step], outputs)

    def _starts(self, X: Any, rows: int, labels: NDArray[np.float64]) -> NDArray[np.float64]:
        """The base values of these rows, with the offsets of a `DMatrix` or a `Pool`."""
        expected = self._base_values(rows, labels)
        if (offsets := offsets_of(X)) is None:
            return expected
        # XGBoost starts from an offset in place of its own first guess.
        guess = self._model.first_trees(0).predict(np.zeros((1, self._model.features)), 1)
        return expected + offsets - (guess if self._model.source == "xgboost" else 0.0)

    def _base_values(self, rows: int, labels: NDArray[np.float64]) -> NDArray[np.float64]:
        if callable(self.expected_value):
            return np.reshape(self.expected_value(labels), (rows, 1))
        return np.tile(self.expected_value, (rows, 1))

    def _expected_loss(self, y: Any) -> Any:
        kernel = self._explainer
        assert isinstance(kernel, Interventional)
        labels, positions = np.unique(np.asarray(y, dtype=np.float64), return_inverse=True)
        losses = np.array([kernel.expected_value(label)[0] for label in labels])
        return losses[positions].reshape(np.shape(y))[()]

    def _labels(self, y: Any) -> NDArray[np.float64]:
        if self.model_output != "log_loss":
            return np.empty(0)
        if y is None:
            raise ValueError('model_output="log_loss" needs each row\'s label; give them as y')
        try:
            return np.asarray(y, dtype=np.float64).ravel()
        except ValueError:
            raise ValueError("y must hold numbers; give a class as its position in classes_") from None

    def _pairs(self) -> Interactions:
        if self.model_output != "raw":
            raise ValueError(f'interaction values need model_output="raw", not {self.model_output!r}')
        self._interactions = self._interactions or Interactions(self._model, self.data, self._threads)
        return self._interactions

    def _limited(self, tree_limit: int | None) -> "TreeExplainer":
        """The explainer of the first trees. As in shap, `expected_value` follows the last call."""
        if self._whole_expected_value is not None:
            self.expected_value, self._whole_expected_value = self._whole_expected_value, None
        if tree_limit is None or tree_limit == -1:
            return self
        if self._own_values is not None:
            raise ValueError(
                "a CatBoost model with categories or text takes no tree_limit; shrink a copy of it"
            )
        a_round = self._model.trees_a_round
        trees_a_unit = a_round if self._model.source == "lightgbm" else 1
        if not isinstance(tree_limit, int | np.integer) or tree_limit * trees_a_unit < a_round:
            raise ValueError(
                f"tree_limit is {tree_limit!r}, but must be at least {a_round // trees_a_unit}, or -1 for all"
            )
        if tree_limit * trees_a_unit > self._model.trees and self._has_later_rounds:
            raise ValueError(
                f"tree_limit is {tree_limit}, but the best is at {self._model.trees // trees_a_unit}; "
                "slice the booster to explain later rounds"
            )
        # `copy.copy` would go through the pickled state, and so prepare the whole model again.
        limited = object.__new__(type(self))
        vars(limited).update(vars(self))
        limited._model = self._model.first_trees(int(tree_limit) * trees_a_unit // a_round * a_round)
        limited._prepare()
        self._whole_expected_value, self.expected_value = self.expected_value, limited.expected_value
        return limited

    def _read(self, X: Any, warn: Callable[[str], None] | None = None) -> Rows:
        check_names(X, self._model.feature_names)
        if self.model_output != "raw" and offsets_of(X) is not None:
            raise ValueError(f'rows with offsets need model_output="raw", not {self.model_output!r}')
        if self._own_values is not None:
            return rows_for_catboost(self._model, X, self._own_values.pool)
        return read_rows(self._model, X, warn or self._warn)

    def _by_columns(
        self, values: NDArray[Any], positions: list[int] | None, width: int, axes: list[int]
    ) -> NDArray[Any]:
        """shap's plots pair values with a frame's columns by position, so these axes follow the frame."""
        for axis in axes if positions not in (None, list(range(width))) else []:
            by_feature = values
            values = np.zeros((*values.shape[:axis], width, *values.shape[axis + 1 :]), self._dtype)
            np.moveaxis(values, axis, 0)[positions] = np.moveaxis(by_feature, axis, 0)
        return values[..., 0] if values.shape[-1] == 1 else values

    def _warn(self, message: str) -> None:
        warnings.warn(message, UnknownLevelWarning, stacklevel=7)

    def __getattr__(self, name: str) -> Any:
        advice = f": {ABSENT[name]}" if name in ABSENT else ""
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}{advice}")

    def __getstate__(self) -> dict[str, Any]:
        model = self._model if self._own_values is None else self._own_values.model
        state = {"model": model, "n_jobs": self.n_jobs, "dtype": self._dtype}
        added = {"feature_names": self.feature_names, "data": self.data, "model_output": self.model_output}
        return {"format_version": _PICKLE_VERSION, **state, **added}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if (version := state.get("format_version", 1)) > _PICKLE_VERSION:
            raise ValueError(f"this explainer was pickled in format {version}; upgrade shadowsel")
        names, data = state.get("feature_names"), state.get("data")
        TreeExplainer.__init__(
            self, state["model"], feature_names=names, n_jobs=state["n_jobs"], dtype=state["dtype"]
        )
        if data is not None:
            # These rows are already as the model reads them, so they must not be read again.
            self.data, self.model_output, self.feature_perturbation = (
                data,
                state["model_output"],
                "interventional",
            )
            self._prepare()


def _doubles(cells: NDArray[Any]) -> NDArray[np.float64]:
    return np.require(cells, np.float64, ["C", "A"])


def _check_sums(values: NDArray[Any], base_values: NDArray[Any], outputs: NDArray[Any]) -> None:
    """The values go by row, feature and output. Single precision rounds by far less than is allowed."""
    sums = base_values + values.sum(axis=1, dtype=np.float64)
    size = np.abs(base_values).max(initial=0) + np.abs(values).sum(axis=1).max(initial=0)
    for row, output in np.argwhere(~(np.abs(sums - outputs) <= 1e-4 * size + 1e-6))[:1]:
        raise ValueError(
            f"the additivity check failed: a row's SHAP values and expected_value add up to "
            f"{sums[row, output]}, but its output is {outputs[row, output]}; give check_additivity=False to "
            "go on regardless"
        )
