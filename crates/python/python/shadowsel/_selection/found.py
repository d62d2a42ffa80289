"""What a fitted selector shows and saves. All of it derives from the result's JSON."""

import json
import os
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import Results
from .._trials.problem import Problem

FilePath = str | os.PathLike[str]
DECISIONS = ("accepted", "tentative", "rejected")


@dataclass(frozen=True)
class Found:
    """A result, and where its features lie among the columns of X."""

    json: str
    labels: list[Hashable]
    tested: list[int]
    kept: list[int]
    dropped: list[int]

    @classmethod
    def of(cls, results: Results, problem: Problem) -> "Found":
        labels = list(problem.table.labels or problem.table.names)
        return cls(results.to_json(), labels, problem.tested, problem.kept, problem.dropped)

    @cached_property
    def result(self) -> dict[str, Any]:
        return json.loads(self.json)

    @property
    def native(self) -> Results:
        return Results(self.json)

    @property
    def has_sets(self) -> bool:
        return any("columns" in feature for feature in self.result["features"])

    @cached_property
    def _label_places(self) -> dict[str, int]:
        if not self.has_sets:
            return {feature["name"]: place for place, feature in self._placed_features()}
        return {str(self.labels[place]): place for place in self.tested}

    @cached_property
    def _owners(self) -> dict[int, int]:
        """For the place of each tested column, the number of its feature: of several sets, the best."""
        features = self.result["features"]
        if not self.has_sets:
            return dict(zip(self.tested, range(len(features)), strict=True))
        worst_first = sorted(
            range(len(features)),
            key=lambda it: (
                -DECISIONS.index(features[it]["decision"]),
                features[it]["median_importance"] or 0,
            ),
        )
        return {
            self._label_places[name]: number for number in worst_first for name in features[number]["columns"]
        }

    def _placed_features(self) -> list[tuple[int, dict[str, Any]]]:
        return [(place, self.result["features"][number]) for place, number in self._owners.items()]

    def accepted_sets(self) -> list[str]:
        sets = (it for it in self.result["features"] if it.get("columns", [it["name"]]) != [it["name"]])
        return [it["name"] for it in sets if it["decision"] == "accepted"]

    def _places_of(self, names: Iterable[str]) -> list[int]:
        """The places of these features' columns, in order and each once."""
        columns_of = {it["name"]: it.get("columns", [it["name"]]) for it in self.result["features"]}
        return list(
            dict.fromkeys(self._label_places[column] for name in names for column in columns_of[name])
        )

    def minimal(self) -> list[Hashable] | None:
        """The columns of the short list from the best down, with sets whole."""
        if self.result["minimal"] is None:
            return None
        names = (step["feature"] for step in self.result["minimal"]["steps"])
        return [self.labels[place] for place in self._places_of(names)]

    def curve(self) -> dict[str, NDArray[Any]] | None:
        """The lengths of list that were scored."""
        if (minimal := self.result["minimal"]) is None:
            return None
        steps = enumerate(minimal["steps"] + minimal.get("further_steps", []), start=1)
        scored = {length: step for length, step in steps if step["score"] is not None}
        return {
            "length": np.fromiter(scored, int),
            "added": np.array([step["feature"] for step in scored.values()], object),
            "score": np.array([step["score"] for step in scored.values()], float),
            "standard_error": np.array([step.get("standard_error") for step in scored.values()], float),
        }

    def room_in_short_list(self) -> int | None:
        """How many more features `max_features` allows, if it was set."""
        minimal = self.result["minimal"] or {}
        return minimal["top"] - len(minimal["steps"]) if "top" in minimal else None

    def correlated(self) -> list[list[Hashable]]:
        groups = self.result.get("correlated", [])
        return [[self.labels[place] for place in self._places_of(group)] for group in groups]

    @cached_property
    def is_chosen(self) -> NDArray[np.bool_]:
        """For each column, whether it is accepted and, under `max_features`, in the short list."""
        return np.isin(np.arange(len(self.labels)), self._places_of(self.native.chosen()))

    @cached_property
    def best_first(self) -> NDArray[np.int_]:
        """Every column's rank. Those set aside come after the tested, and the dropped last."""
        tested = self._places_of(self.native.best_first())
        others = np.argsort(self.decisions == "dropped", kind="stable").tolist()
        return np.fromiter(dict.fromkeys([*tested, *others]), int)

    def best_of(self, is_wanted: NDArray[np.bool_]) -> NDArray[np.int_]:
        return self.best_first[is_wanted[self.best_first]]

    def threshold(self) -> float | None:
        """The median score that a hit from the model needed."""
        thresholds = self.shadow_history()["threshold"]
        return float(np.nanmedian(thresholds)) if np.isfinite(thresholds).any() else None

    @cached_property
    def decisions(self) -> NDArray[np.object_]:
        # A column that was set aside, such as an ID, is rejected without a trial.
        decisions = self.by_column("decision", "rejected", object)
        decisions[self.kept], decisions[self.dropped] = "kept", "dropped"
        return decisions

    def named(self, decision: str) -> list[Hashable]:
        return [self.labels[place] for place in np.flatnonzero(self.decisions == decision)]

    def by_column(self, key: str, untested: object, dtype: type) -> NDArray[Any]:
        values: NDArray[Any] = np.full(len(self.labels), untested, dtype)
        for place, feature in self._placed_features():
            if feature.get(key) is not None:
                values[place] = feature[key]
        return values

    def table(self) -> dict[str, NDArray[Any]]:
        table = {
            "name": np.fromiter(self.labels, object),
            "decision": self.decisions.copy(),
            "hits": self.by_column("hits", 0, int),
            "trials": self.by_column("trials", 0, int),
            "median_importance": self.by_column("median_importance", np.nan, float),
            "hit_p_value": self.by_column("hit_p_value", np.nan, float),
            "adjusted_p_value": self.by_column("adjusted_p_value", np.nan, float),
            "rough_fixed": self.by_column("rough_fixed", False, bool),
            "q_value": self.by_column("q_value", np.nan, float),
            "found_by": self.found_by(),
            "partner": self._partners(),
            "direction": self.by_column("direction", None, object),
            "marks": self.by_column("marks", None, object),
            "level": self.by_column("level", None, object),
        }
        table["correlated_group"] = np.zeros(len(self.labels), int)
        for number, group in enumerate(self.result.get("correlated", []), start=1):
            table["correlated_group"][self._places_of(group)] = number
        if self.has_sets:
            table["set"] = self.by_column("name", None, object)
        if targets := self.result.get("targets"):
            table["target"] = self.by_column("target", None, object)
            by_target = self._padded("target_importance", len(targets))
            table.update(zip((f"importance_{it['name']}" for it in targets), by_target, strict=True))
        if self.result["stability"] is not None:
            table["stability"] = self.by_column("stability", np.nan, float)
        if any("class_importance" in feature for feature in self.result["features"]):
            by_class = self._padded("class_importance", len(self.result["classes"]))
            table.update(
                zip((f"importance_{name}" for name in self.result["classes"]), by_class, strict=True)
            )
        return table

    def found_by(self) -> NDArray[np.object_]:
        """For each column, the kinds of evidence that speak for it, as in the CSV: "model alone", or ""."""
        words = np.full(len(self.labels), "", object)
        for place, feature in self._placed_features():
            words[place] = " ".join(feature.get("found_by", []))
        return words

    def _partners(self) -> NDArray[np.object_]:
        """For each column found in a pair, the other column's label, which need not be text."""
        label_of = {str(label): label for label in self.labels}
        names = self.by_column("partner", None, object)
        return np.fromiter((None if name is None else label_of.get(name, name) for name in names), object)

    def accepted_below_line(self) -> NDArray[np.bool_]:
        """For each column, whether it was accepted though the model makes little use of it."""
        is_below = np.zeros(len(self.labels), bool)
        is_below[list(self._owners)] = np.array(self.native.accepted_below_line())[
            list(self._owners.values())
        ]
        return is_below

    def history(self) -> NDArray[np.float64]:
        return self._padded("history", self.result["trials"])

    def shadow_history(self) -> dict[str, NDArray[np.float64]]:
        keys = ("min", "mean", "median", "max", "threshold")
        return {key: np.array([trial[key] for trial in self.result["shadows"]], float) for key in keys}

    def _padded(self, key: str, length: int) -> NDArray[np.float64]:
        values = np.full((length, len(self.labels)), np.nan)
        for place, feature in self._placed_features():
            entries = feature.get(key, [])
            values[: len(entries), place] = entries
        return values


def check_which(name: str, which: object) -> None:
    if which not in ("all", *DECISIONS):
        raise ValueError(f"{name} is {which!r}, but must be one of all, {', '.join(DECISIONS)}")


def suffix_of(path: FilePath, *allowed: str) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in allowed:
        raise ValueError(f"{os.fspath(path)!r} must end in {' or '.join(allowed)}")
    return suffix
