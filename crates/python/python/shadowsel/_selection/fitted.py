"""The half of `BorutaSelector` that comes after `fit`: its attributes, transform, plots and files."""

import inspect
import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from .._dask.arguments import choose_columns, is_dask_frame
from .._files import write_whole
from .._pickles import without_fitted_models
from .._trials.options import count
from .box_plot import choose_boxes, draw_boxes
from .found import FilePath, Found, check_which, suffix_of
from .frame import as_frame

_PICKLE_VERSION = 1


class SelectionWarning(UserWarning):
    """Something about the table or the settings that the reader of a selection should know."""


class FittedSelector(SelectorMixin, BaseEstimator):  # type: ignore[misc]
    include_tentative: bool
    min_features: int | None

    def _adopt(self, found: Found) -> None:
        result = found.result
        self._found = found
        self.accepted_: list[Hashable] = found.named("accepted")
        self.tentative_: list[Hashable] = found.named("tentative")
        self.rejected_: list[Hashable] = found.named("rejected")
        self.kept_: list[Hashable] = found.named("kept")
        self.accepted_sets_: list[str] = found.accepted_sets()
        self.results_: dict[str, NDArray[Any]] = found.table()
        self.history_: NDArray[np.float64] = found.history()
        self.shadow_history_: dict[str, NDArray[np.float64]] = found.shadow_history()
        self.n_trials_: int = result["trials"]
        self.stopped_: str = result["stopped"]
        self.settings_: dict[str, Any] = result["settings"]
        self.stability_: float | None = (result["stability"] or {}).get("index")
        self.minimal_: list[Hashable] | None = found.minimal()
        self.curve_: dict[str, NDArray[Any]] | None = found.curve()
        self.dependence_: list[dict[str, Any]] = result.get("dependence", [])
        self.signals_: list[dict[str, Any]] | None = found.signals()
        self.correlated_: list[list[Hashable]] = found.correlated()
        self.feature_importances_: NDArray[np.float64] = np.nan_to_num(self.results_["median_importance"])

    @property
    def ranking_(self) -> NDArray[np.int_]:
        """As for scikit-learn's RFE. Like `transform`, it follows `include_tentative` and `min_features`."""
        is_left = ~self._get_support_mask()
        ranking = np.ones(len(is_left), int)
        ranking[self._found.best_of(is_left)] = 2 + np.arange(np.count_nonzero(is_left))
        return ranking

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_found")

    def _fitted(self) -> Found:
        check_is_fitted(self)
        return self._found

    def _get_support_mask(self) -> NDArray[np.bool_]:
        return self._fitted().subset(bool(self.include_tentative), self._fewest_columns())

    def _fewest_columns(self) -> int:
        return 0 if self.min_features is None else count("min_features", self.min_features)

    def transform(self, X: Any) -> Any:
        """The selected columns of `X`. A data frame needs only those, by name and in any order.

        It gives an array, unless `set_output` asks for a frame, or a frame's chosen columns hold categories
        or text, which an array would lose. A Dask data frame gives another, and nothing is computed.
        """
        indices = self.get_support(indices=True).tolist()
        if not indices:
            message = "No column was selected. To keep a pipeline working, set min_features=1 or more."
            warnings.warn(message, SelectionWarning, stacklevel=3)
        labels = [self._found.labels[index] for index in indices]
        output = getattr(self, "_sklearn_output_config", {}).get(
            "transform", get_config()["transform_output"]
        )
        if is_dask_frame(X):
            return choose_columns(X, labels, output)
        frame = as_frame(X)
        if frame is None:
            return super().transform(X)
        if hasattr(self, "feature_names_in_") and all(isinstance(label, str) for label in frame.labels):
            indices = frame.indices_of(labels)
        else:
            # scikit-learn would convert the whole frame first, and fail on a column that is not even chosen.
            validate_data(self, X, reset=False, skip_check_array=True)
        if not indices and (output, frame.library) != ("pandas", "pandas"):
            return np.empty((len(X), 0))
        if output == "default" and not frame.has_categories(indices):
            return np.asarray(frame.select(indices))
        return frame.select_as(indices, output)

    def summary(self) -> str:
        """The ranked table that `shadowsel select` prints."""
        return self._fitted().native.to_table()

    def methods(self) -> str:
        """A paragraph for a paper: the rule, its error rate, the design, the version and the seed."""
        return self._fitted().native.methods()

    def to_json(self) -> str:
        """The result as `shadowsel select --format json` prints it."""
        return self._fitted().json

    def save(self, path: FilePath) -> None:
        """Write the result as `.json`, which the command line reads, or the ranked table as `.csv`."""
        is_csv = suffix_of(path, ".json", ".csv") == ".csv"
        write_whole(path, (self._fitted().native.to_csv() if is_csv else self.to_json()).encode())

    def save_plot(
        self,
        path: FilePath,
        which: str = "all",
        *,
        linear: bool = False,
        max_features: int | None = None,
        title: str | None = None,
        size: tuple[float, float] | str | None = None,
    ) -> None:
        """Write the command line's box plot as `.svg`, `.png` or `.pdf`. This does not need matplotlib.

        `size` is the width and height in inches, or text with a unit, such as "120x80mm".
        """
        check_which("which", which)
        if max_features is not None and count("max_features", max_features) == 0:
            raise ValueError("max_features is 0, but must be at least 1")
        size = size if size is None or isinstance(size, str) else "x".join(map(str, size)) + "in"
        choices = {"which": which, "linear": bool(linear), "top": max_features, "title": title, "size": size}
        write_whole(path, self._fitted().native.to_plot(suffix_of(path, ".svg", ".png", ".pdf"), choices))

    def plot(
        self,
        which: str = "all",
        *,
        linear: bool = False,
        max_features: int = 60,
        title: str | None = None,
        size: tuple[float, float] | None = None,
        ax: Any = None,
    ) -> Any:
        """Draw each feature's scores over the trials beside the shadows', and return the matplotlib axes.

        `which` is "all", "accepted", "tentative" or "rejected". Beyond `max_features`, the rejected and
        weaker features are left out. `size` is the width and height of a new figure, in inches.
        """
        import matplotlib.pyplot as plt

        check_which("which", which)
        found = self._fitted()
        boxes, left_out = choose_boxes(found, found.decisions, which, count("max_features", max_features))
        if ax is None:
            _, ax = plt.subplots(figsize=size or (8, 1.2 + 0.22 * len(boxes)), layout="constrained")
        draw_boxes(ax, boxes, left_out, found.threshold(), linear=linear, upright=False)
        if title is not None:
            ax.set_title(title, parse_math=False)
        return ax

    def _repr_mimebundle_(self, **options: Any) -> dict[str, str]:
        if not self.__sklearn_is_fitted__():
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _repr_html_(self) -> str:
        return (
            self._found.native.to_html_fragment() if self.__sklearn_is_fitted__() else super()._repr_html_()
        )

    def __getstate__(self) -> dict[str, Any]:
        """Plain values only, so that a later version opens it. The other fitted attributes are derived."""
        kept = ("n_features_in_", "feature_names_in_")
        state = {name: value for name, value in vars(self).items() if name[-1] != "_" or name in kept}
        if self.__sklearn_is_fitted__():
            state["_found"] = self._found.__getstate__()
        # A connection belongs to this process.
        return {**without_fitted_models(state), "client": None, "_format_version": _PICKLE_VERSION}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        if (version := state.pop("_format_version")) > _PICKLE_VERSION:
            raise ValueError(f"this pickle has format version {version}; upgrade shadowsel to open it")
        found = state.pop("_found", None)
        # Parameters that are newer than the pickle get their defaults.
        parameters = inspect.signature(type(self)).parameters.values()
        self.__dict__.update({parameter.name: parameter.default for parameter in parameters}, **state)
        if found is not None:
            self._adopt(Found(**found))
