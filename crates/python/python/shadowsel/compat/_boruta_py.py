"""The interface of the `boruta` package."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .._catboost import is_catboost
from .._optional import is_instance
from .._pickles import without_fitted_models
from .._selection.found import Found
from .._trials.options import count
from ._setup import forest_parameters, set_up

# The depth that `n_estimators="auto"` assumes for trees without a limit.
_USUAL_DEPTH = 10
_CATBOOST_TREES = {"iterations", "n_estimators", "num_boost_round", "num_trees"}


class BorutaPy(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    """BorutaPy's parameters, attributes and decision rule. The estimator is never changed.

    With `native_forest`, a plain scikit-learn random forest or extra trees model is replaced by the
    built-in forest of the same settings, if it has them all. `native_forest_` says whether it was.
    """

    def __init__(
        self,
        estimator: Any,
        n_estimators: int | str = 1000,
        perc: float = 100,
        alpha: float = 0.05,
        two_step: bool = True,
        max_iter: int = 100,
        random_state: Any = None,
        verbose: int = 0,
        early_stopping: bool = False,
        n_iter_no_change: int = 20,
        *,
        native_forest: bool = True,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.perc = perc
        self.alpha = alpha
        self.two_step = two_step
        self.max_iter = max_iter
        self.random_state = random_state
        self.verbose = verbose
        self.early_stopping = early_stopping
        self.n_iter_no_change = n_iter_no_change
        self.native_forest = native_forest

    def fit(self, X: Any, y: Any) -> "BorutaPy":
        """Run at most `max_iter - 1` trials, as BorutaPy does."""
        model = self.estimator if is_catboost(self.estimator) else clone(self.estimator)
        trees = None if self.n_estimators == "auto" else count("n_estimators", self.n_estimators)
        forest = forest_parameters(model) if self.native_forest else None
        forest = forest and {**forest, "trees": trees}
        job = set_up(
            model, X, y, None, forest, self._parameters(), lambda it, width: _set_trees(it, trees, width)
        )
        run = job.start()
        validate_data(self, X, skip_check_array=True)
        found = Found.of(run.select(self._print_counts), job.problem)
        self.native_forest_ = forest is not None
        self.support_ = found.decisions == "accepted"
        self.support_weak_ = found.decisions == "tentative"
        self.n_features_ = int(self.support_.sum())
        self.ranking_ = _ranking(found)
        # Scripts skip BorutaPy's first row, which is all zeros.
        self.importance_history_ = np.pad(found.history(), ((1, 0), (0, 0)))
        if self.verbose > 0:
            print("\n\nBorutaPy finished running.\n")
            counts = (len(found.named(decision)) for decision in ("accepted", "tentative", "rejected"))
            self._print_table(found.result["trials"] + 1, *counts)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return without_fitted_models(super().__getstate__())

    def transform(self, X: Any, weak: bool = False, return_df: bool = False) -> Any:
        """The confirmed columns, with the tentative ones if `weak`; a data frame if `return_df`."""
        check_is_fitted(self)
        mask = self.support_ | self.support_weak_ if weak else self.support_
        is_frame = is_instance(X, "pandas", "DataFrame")
        if return_df and not is_frame:
            raise TypeError(f"return_df needs X to be a pandas data frame, not {type(X).__name__}")
        X = X if is_frame or hasattr(X, "tocsr") else np.asarray(X)
        if X.shape[1:] != mask.shape:
            raise ValueError(f"X has shape {X.shape}, but BorutaPy was fitted on {len(mask)} features")
        if not is_frame:
            return (X.tocsr() if hasattr(X, "tocsr") else X)[:, mask]
        if hasattr(self, "feature_names_in_"):
            validate_data(self, X, reset=False, skip_check_array=True)
        return X.loc[:, mask] if return_df else X.loc[:, mask].to_numpy()

    def fit_transform(self, X: Any, y: Any, weak: bool = False, return_df: bool = False) -> Any:
        """`fit`, then `transform`."""
        return self.fit(X, y).transform(X, weak, return_df)

    def _get_support_mask(self) -> NDArray[np.bool_]:
        check_is_fitted(self)
        return self.support_

    def _parameters(self) -> dict[str, Any]:
        if count("max_iter", self.max_iter) < 2:
            raise ValueError(f"max_iter is {self.max_iter}, but must be at least 2")
        return {
            "preset": "borutapy",
            "importance": "feature_importances_",
            "n_trials": self.max_iter - 1,
            "alpha": self.alpha,
            "percentile": self.perc,
            "correction": "two-step" if self.two_step else "bonferroni",
            "patience": self.n_iter_no_change if self.early_stopping else None,
            "random_state": self.random_state,
        }

    def _print_counts(self, trials: int, _limit: int, *counts: int) -> None:
        if self.verbose > 1:
            self._print_table(trials, *counts)
        elif self.verbose > 0:
            print(f"Iteration: {trials} / {self.max_iter}")

    def _print_table(self, iteration: int, *counts: int) -> None:
        print(f"Iteration: \t{iteration} / {self.max_iter}")
        for word, features in zip(("Confirmed", "Tentative", "Rejected"), counts, strict=True):
            print(f"{word}: \t{features}")


def _set_trees(model: Any, trees: int | None, columns: int) -> None:
    parameters = model.get_params()
    if trees is None:
        depth = parameters.get("max_depth") or parameters.get("depth") or 0
        trees = max(int(100 * np.sqrt(columns) / (depth if depth > 0 else _USUAL_DEPTH)), 1)
    if is_catboost(model):
        # It lists only the parameters that were given, and refuses two names for one.
        model.set_params(**{next(iter(_CATBOOST_TREES & parameters.keys()), "iterations"): trees})
    elif "n_estimators" in parameters:
        model.set_params(n_estimators=trees)


def _ranking(found: Found) -> NDArray[np.int_]:
    """1 for accepted, 2 for tentative, and then the rejected by their median place in a trial."""
    ranking = np.where(found.decisions == "accepted", 1, 2)
    is_rejected = found.decisions == "rejected"
    if not is_rejected.any():
        return ranking
    positions = rankdata(-found.history()[:, is_rejected], axis=1, nan_policy="omit")
    medians, was_scored = np.full(is_rejected.sum(), np.inf), ~np.isnan(positions).all(axis=0)
    if was_scored.any():
        medians[was_scored] = np.nanmedian(positions[:, was_scored], axis=0)
    # Features that tie share their mean rank, which BorutaPy rounds down.
    ranks = rankdata(medians)
    ranking[is_rejected] = ranks - ranks.min() + (3 if found.named("tentative") else 2)
    return ranking
