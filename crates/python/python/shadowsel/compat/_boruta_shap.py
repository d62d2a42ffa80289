"""The interface of the `BorutaShap` package. It needs pandas."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.utils.validation import check_is_fitted

from .._files import write_whole
from .._optional import is_instance
from .._pickles import without_fitted_models
from .._selection.box_plot import choose_boxes, draw_boxes
from .._selection.found import FilePath, Found, check_which
from .._selection.progress import progress
from ._setup import forest_parameters, set_up
from ._z_scores import ShadowScores, as_z_scores

_MEASURES = {"shap": "shap", "gini": "feature_importances_", "perm": "permutation"}
_PRESETS = {"test": "borutashap", "train": "borutashap-train"}
_SHADOWS = {"Max_Shadow": "max", "Min_Shadow": "min", "Mean_Shadow": "mean", "Median_Shadow": "median"}
_MOST_BOXES = 600


class BorutaShap(BaseEstimator):  # type: ignore[misc]
    """BorutaShap's parameters, attributes and decision rule. The model and the table are never changed.

    `native_forest` is as in `BorutaPy`.
    """

    def __init__(
        self,
        model: Any = None,
        importance_measure: str = "Shap",
        classification: bool = True,
        percentile: float = 100,
        pvalue: float = 0.05,
        *,
        native_forest: bool = True,
    ) -> None:
        self.model = model
        self.importance_measure = importance_measure
        self.classification = classification
        self.percentile = percentile
        self.pvalue = pvalue
        self.native_forest = native_forest

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        n_trials: int = 20,
        random_state: Any = 0,
        sample: bool = False,
        train_or_test: str = "test",
        normalize: bool = True,
        verbose: bool = True,
        stratify: Any = None,
    ) -> "BorutaShap":
        """Run the selection. `sample` is for SHAP only. Splits are by class, whatever `stratify` says."""
        if not is_instance(X, "pandas", "DataFrame"):
            raise TypeError(f"X must be a pandas data frame, not {type(X).__name__}")
        model = self.model
        if model is None:
            model = RandomForestClassifier() if self.classification else RandomForestRegressor()
        importance = _look_up("importance_measure", self.importance_measure, _MEASURES)
        parameters = {
            "preset": _look_up("train_or_test", train_or_test, _PRESETS),
            "importance": importance,
            "n_trials": n_trials,
            "alpha": self.pvalue,
            "percentile": self.percentile,
            "sample": "isolation" if sample and importance == "shap" else "all",
            "random_state": random_state,
        }
        forest = forest_parameters(model) if self.native_forest else None
        job = set_up(model, X, y, sample_weight, forest, parameters)
        run = job.start()
        shadows: ShadowScores = []
        with progress("auto" if verbose else False) as show:
            found = Found.of(run.select(show.trials, show_shadows=shadows.append), job.problem)
        if normalize:
            found, shadows = as_z_scores(found, shadows)

        self.native_forest_ = forest is not None
        self.starting_X, self.y, self.n_trials = X.copy(), y, n_trials
        self.sample_weight = np.ones(len(X)) if sample_weight is None else sample_weight
        self.random_state, self.sample = random_state, sample
        self.train_or_test, self.stratify = train_or_test, stratify
        self._adopt(found)
        self._adopt_shadows(shadows, list if normalize else np.array)
        self._adopt_course(run.decided_at())
        if verbose:
            print(f"{len(self.accepted)} attributes confirmed important: {self.accepted}")
            print(f"{len(self.rejected)} attributes confirmed unimportant: {self.rejected}")
            print(f"{len(self.tentative)} tentative attributes remains: {self.tentative}")
        return self

    def _adopt(self, found: Found) -> None:
        import pandas as pd

        self._found = found
        self._decide(found.decisions.copy())
        self.all_columns, self.ncols = self.starting_X.columns.to_numpy(), self.starting_X.shape[1]
        self.order = {label: position for position, label in enumerate(found.labels)}
        self.X = self.starting_X.loc[:, found.decisions != "rejected"]
        self.features_to_remove = self.all_columns[found.decisions == "rejected"]
        history, shadows = found.history(), found.shadow_history()
        # Scripts skip BorutaShap's first rows, which are all zeros.
        first_row = ((1, 0), (0, 0))
        hits = history > shadows["threshold"][:, np.newaxis]
        self.history_hits = np.pad(hits, first_row).cumsum(axis=0, dtype=float)
        self.hits = self.history_hits[-1]
        scores = np.column_stack([history, *(shadows[key] for key in _SHADOWS.values())])
        self.history_x = pd.DataFrame(np.pad(scores, first_row), columns=[*found.labels, *_SHADOWS])

    def _adopt_shadows(self, log: ShadowScores, as_original: Callable[[Any], Any]) -> None:
        """Each shadow's score stands in the column of the feature that it copies."""
        self.history_shadow = np.full((len(log) + 1, self.ncols), np.nan)
        self.history_shadow[0] = 0
        for scores, trial in zip(self.history_shadow[1:], log, strict=True):
            for feature, score in trial:
                scores[self._found.tested[feature]] = score
        last_scores = self.history_x.iloc[-1, : self.ncols].to_numpy()
        was_scored = ~np.isnan(last_scores)
        self.columns = self.all_columns[was_scored]
        self.X_feature_import = as_original(last_scores[was_scored])
        self.Shadow_feature_import = as_original(self.history_shadow[-1, was_scored])

    def _adopt_course(self, decided_at: list[int | None]) -> None:
        """Lists, for each trial, the features that had been accepted and rejected by then."""
        trials = np.zeros(self.ncols, int)
        trials[self._found.tested] = [count or 0 for count in decided_at]
        by_then = [trials <= count for count in range(1, len(self.history_x))]
        self.accepted_columns, self.rejected_columns = (
            [self.all_columns[(self._decisions == decision) & is_decided] for is_decided in by_then]
            for decision in ("accepted", "rejected")
        )

    def _decide(self, decisions: Any) -> None:
        self._decisions = decisions
        self.accepted, self.rejected, self.tentative = (
            self.starting_X.columns[decisions == decision].tolist()
            for decision in ("accepted", "rejected", "tentative")
        )

    def TentativeRoughFix(self) -> None:
        """Accept each tentative feature whose median score beats the best shadow's; reject the others."""
        check_is_fitted(self)
        decisions, positions = self._decisions.copy(), np.flatnonzero(self._decisions == "tentative")
        if len(positions):
            medians = np.median(self._found.history()[:, positions], axis=0)
            is_strong = medians > np.median(self._found.shadow_history()["max"])
            decisions[positions] = np.where(is_strong, "accepted", "rejected")
        self._decide(decisions)
        for decision in ("accepted", "rejected"):
            names = [
                self._found.labels[position] for position in positions if decisions[position] == decision
            ]
            print(f"{len(names)} tentative features are now {decision}: {names}")

    def Subset(self, tentative: bool = False) -> Any:
        """The accepted columns of the table that was fitted, with the tentative ones if asked."""
        check_is_fitted(self)
        if self.y is None:
            raise ValueError("a pickle does not hold the table that was fitted; call transform(X) instead")
        return self.starting_X[self.accepted + self.tentative if tentative else self.accepted]

    def __getstate__(self) -> dict[str, Any]:
        """Without the table, so that a pickle can be shared."""
        state = without_fitted_models(super().__getstate__())
        if "starting_X" in state:
            import pandas as pd

            tables = {name: pd.DataFrame(columns=state[name].columns) for name in ("X", "starting_X")}
            state.update(tables, y=None, sample_weight=None, stratify=None)
        return state

    def transform(self, X: Any) -> Any:
        """The accepted columns of a data frame."""
        check_is_fitted(self)
        return X[self.accepted]

    def results_to_csv(self, filename: FilePath = "feature_importance") -> None:
        """Write each feature's mean score, its standard deviation and its decision to `filename.csv`."""
        import pandas as pd

        check_is_fitted(self)
        scores = self.history_x.iloc[1:]
        table = pd.DataFrame(
            {
                "Features": [_as_text(name) for name in scores.columns],
                "Average Feature Importance": scores.mean().to_numpy(),
                "Standard Deviation Importance": scores.std().to_numpy(),
                "Decision": [decision.title() for decision in self._decisions] + ["Shadow"] * len(_SHADOWS),
            }
        )
        table = table.sort_values("Average Feature Importance", ascending=False)
        write_whole(f"{os.fspath(filename)}.csv", table.to_csv(index=False).encode())

    def plot(
        self,
        X_rotation: float = 90,
        X_size: float = 8,
        figsize: tuple[float, float] = (12, 8),
        y_scale: str = "log",
        which_features: str = "all",
        display: bool = True,
    ) -> None:
        """Draw the box plot on a new matplotlib figure, and show it if `display`."""
        import matplotlib.pyplot as plt

        check_is_fitted(self)
        check_which("which_features", which_features.lower())
        boxes, left_out = choose_boxes(self._found, self._decisions, which_features.lower(), _MOST_BOXES)
        _, ax = plt.subplots(figsize=figsize, layout="constrained")
        draw_boxes(ax, boxes, left_out, self._found.threshold(), linear=y_scale != "log", upright=True)
        ax.tick_params(axis="x", labelrotation=X_rotation, labelsize=X_size)
        if display:
            plt.show()

    def create_mapping_of_features_to_attribute(self, maps: Sequence[Any]) -> dict[Any, Any]:
        """For each column of `history_x`, one of four values: tentative, rejected, accepted or shadow."""
        check_is_fitted(self)
        groups = [self.tentative, self.rejected, self.accepted, list(_SHADOWS)]
        return {name: value for names, value in zip(groups, maps, strict=False) for name in names}

    @staticmethod
    def filter_data(data: Any, column: str, value: object) -> Any:
        """The rows of a frame that hold this value or "Shadow" in a column, for a script's own plots."""
        return data[data[column].isin([value, "Shadow"])].copy()

    @staticmethod
    def check_if_which_features_is_correct(my_string: str) -> None:
        """Refuse any word but those that `plot` takes for `which_features`."""
        check_which("which_features", str(my_string).lower())

    @staticmethod
    def flatten_list(array: Iterable[Iterable[Any]]) -> list[Any]:
        """The names in `accepted_columns` or `rejected_columns`, as one list."""
        return list(chain.from_iterable(array))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_found")


def load_data(data_type: str = "classification") -> tuple[Any, Any]:
    """An example table and its target: scikit-learn's breast cancer or diabetes data."""
    load = _look_up(
        "data_type", data_type, {"classification": load_breast_cancer, "regression": load_diabetes}
    )
    return load(return_X_y=True, as_frame=True)


def _look_up(name: str, word: str, meanings: dict[str, Any]) -> Any:
    if str(word).lower() not in meanings:
        raise ValueError(f"{name} is {word!r}, but must be one of {', '.join(meanings)}")
    return meanings[word.lower()]


def _as_text(name: object) -> object:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{name}" if isinstance(name, str) and name.startswith(tuple("=+-@\t\r")) else name
