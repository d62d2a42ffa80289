"""Scores a trial with the user's own estimator."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import joblib  # type: ignore[import-untyped]
import numpy as np
from numpy.typing import NDArray

from .._native import Trial
from .fitting import Fitter, limit_to_one_thread
from .measures import MEASURES, NEED_UNSEEN_ROWS, Fitted, choose_measure
from .options import Options
from .problem import Problem
from .trials import Scores, TrialScorer

_HELD_OUT_SHARE = 0.3
TREE_OPTIONS = ("learner", "trees", "max_depth", "min_leaf", "mtry", "cuts", "tree_rows")


class EstimatorScorer(TrialScorer):
    """Fits a copy of the estimator on the trial's features, the kept columns and the shadows."""

    def __init__(
        self,
        problem: Problem,
        options: Options,
        estimator: Any,
        importance: Any,
        fit_params: Mapping[str, Any],
    ) -> None:
        super().__init__(problem, options)
        self._fitter = Fitter(estimator, fit_params, problem)
        self._estimator, self._fit_params = estimator, fit_params
        self._importance = importance
        self._measure = choose_measure(estimator, importance, options.get("preset"))

    def __call__(self, trial: Trial) -> Scores:
        random = np.random.default_rng(trial.seed)
        tested = np.array(self.problem.tested)
        places = np.array([*tested[trial.features], *self.problem.kept, *tested[trial.shadow_sources]])
        # Trees break ties by position, which must favour neither features nor shadows.
        order = random.permutation(len(places))
        scores = self._scores(trial, self._matrix(trial, places, order), places[order].tolist(), random)
        scores = scores[:, np.argsort(order)]

        real, overall = len(trial.features), scores.mean(axis=0)
        has_each_class = len(scores) == len(self.problem.data.classes) > 2 and self._measure == "shap"
        by_class = scores[:, :real].tolist() if has_each_class else []
        return Scores(overall[:real].tolist(), overall[-len(trial.shadow_sources) :].tolist(), by_class)

    def on_table(self, problem: Problem) -> TrialScorer:
        return EstimatorScorer(problem, self.options, self._estimator, self._importance, self._fit_params)

    def use_one_thread(self) -> None:
        super().use_one_thread()
        limit_to_one_thread(self._estimator)

    def prepare(self) -> None:
        _ = self._native, self._columns

    def settings(self) -> dict[str, Any]:
        unused = dict.fromkeys(name.replace("_", "-") for name in TREE_OPTIONS)
        return {**unused, "learner": type(self._estimator).__name__, "importance": self._measure}

    def fingerprint(self) -> str:
        """The estimator's class, and a digest of its parameters, the measure and the fit parameters."""
        function = getattr(self._importance, "__qualname__", None)
        # A default repr holds an address, which is another in each process.
        parameters = re.sub(r" at 0x\w+", "", repr(self._estimator.get_params()))
        digest = joblib.hash((parameters, self._measure, function, dict(self._fit_params)))
        return f"{type(self._estimator).__name__} {digest[:12]}"

    @cached_property
    def _columns(self) -> dict[int, tuple[NDArray[np.float64], int | None]]:
        """By place in the table: numbers or codes with NaN for a gap, and the count of levels if any."""
        columns: dict[int, tuple[NDArray[np.float64], int | None]] = {}
        rows = slice(None) if self.half is None else self._native.rows
        for place in [*self.problem.tested, *self.problem.kept]:
            column = self.problem.column(place)
            values = column.values[rows]
            if column.levels is not None:
                # Unless declared, the order of levels depends on the library that the table came from.
                ranks = np.arange(len(column.levels)) if column.is_declared else _ranks(column.levels)
                values = np.append(ranks, np.nan)[values]
            is_categorical = column.levels is not None or place in self._fitter.categorical
            columns[place] = _as_codes(values) if is_categorical else (values, None)
        return columns

    def _matrix(self, trial: Trial, places: NDArray[Any], order: NDArray[Any]) -> NDArray[np.float64]:
        matrix = np.empty((len(self._native.rows), len(places)), order="F")
        first_shadow = len(places) - len(trial.shadow_sources)
        for position, column in enumerate(order.tolist()):
            values, _ = self._columns[places[column]]
            if column >= first_shadow:
                values = values[self._native.shadow_rows(trial, column - first_shadow)]
            matrix[:, position] = values
        return matrix

    def _scores(
        self, trial: Trial, matrix: NDArray[np.float64], places: list[int], random: np.random.Generator
    ) -> NDArray[np.float64]:
        """A score for each column of the matrix, in one row or in one for each class."""
        native, fitter, width = self._native, self._fitter, len(places)
        y = fitter.y[native.rows]
        levels = {at: count for at, place in enumerate(places) if (count := self._columns[place][1])}

        def seed() -> int:
            return int(random.integers(2**31))

        train, test = np.arange(len(matrix), dtype=np.uint32), None
        if self._measure in NEED_UNSEEN_ROWS or self.options.get("preset") == "borutashap":
            train, test = native.split(_HELD_OUT_SHARE, seed())
        X = fitter.present(matrix if test is None else matrix[train], levels)
        model = fitter.fit(X, native.rows[train], places, levels, seed())
        if callable(self._importance):
            return _checked(self._importance(model, X, y[train]), width)

        rows, shares = self._scored_rows(trial, test if self._measure in NEED_UNSEEN_ROWS else None)
        if not shares.any():
            return np.zeros((1, width))
        fitted = Fitted(
            model,
            matrix[rows],
            y[rows],
            shares / shares.sum(),
            is_classifier=bool(self.problem.data.classes),
            present=lambda matrix: fitter.present(matrix, levels),
            shuffle=lambda: native.shuffle(rows.tolist(), seed()),
            threads=self.problem.threads,
        )
        return _checked(MEASURES[self._measure](fitted), width)

    def _scored_rows(self, trial: Trial, held_out: NDArray[Any] | None) -> tuple[NDArray[Any], NDArray[Any]]:
        allowed = None if held_out is None else held_out.tolist()
        rows, counts = self._native.scored_rows(trial, allowed, self.problem.threads)
        shares = np.ones(len(rows)) if counts is None else np.array(counts)
        weights = self.problem.roles.weights
        return rows, shares if weights is None else shares * weights.values[self._native.rows[rows]]


def _ranks(levels: list[str]) -> NDArray[np.intp]:
    return np.argsort(np.argsort(levels))


def _as_codes(values: NDArray[np.float64]) -> tuple[NDArray[np.float64], int]:
    levels = np.unique(values[~np.isnan(values)])
    return np.where(np.isnan(values), np.nan, np.searchsorted(levels, values)), len(levels)


def _checked(scores: Any, width: int) -> NDArray[np.float64]:
    table = np.atleast_2d(np.asarray(scores, dtype=np.float64))
    if table.shape[1:] != (width,):
        raise ValueError(
            f"importance gave scores of shape {np.shape(scores)} for a model of {width} columns; it must "
            "give one for each column"
        )
    return table
