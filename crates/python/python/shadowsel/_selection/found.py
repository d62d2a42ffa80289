"""A result's answers, laid out by the columns of X."""

import json
import os
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import Results
from .._trials.problem import Problem

FilePath = str | os.PathLike[str]
DECISIONS = ("accepted", "tentative", "rejected")
# For each kind of cell in the flat table, what an array holds where there is none, and its type.
_ABSENT: dict[str, tuple[object, type]] = {
    "text": (None, object),
    "count": (0, int),
    "number": (np.nan, float),
    "flag": (False, bool),
}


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

    @cached_property
    def native(self) -> Results:
        return Results(self.json)

    @property
    def has_sets(self) -> bool:
        return any("columns" in feature for feature in self.result["features"])

    def __getstate__(self) -> dict[str, Any]:
        """Plain values, without what was worked out from them."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _index_of(self) -> dict[str, int]:
        dropped = set(self.dropped)
        return {str(label): index for index, label in enumerate(self.labels) if index not in dropped}

    @cached_property
    def _columns_of(self) -> dict[str, list[int]]:
        """Each feature's columns, in the result's order of features."""
        names = {it["name"]: it.get("columns", [it["name"]]) for it in self.result["features"]}
        return {feature: [self._index_of[name] for name in columns] for feature, columns in names.items()}

    def _indices_of(self, features: Iterable[str]) -> list[int]:
        """These features' columns, in order and each once."""
        return list(dict.fromkeys(index for name in features for index in self._columns_of[name]))

    @cached_property
    def _owners(self) -> dict[int, int]:
        """For each tested column, the number of its feature: of several sets, the best."""
        number_of = {name: number for number, name in enumerate(self._columns_of)}
        worst_first = reversed(self.native.best_first())
        return {index: number_of[name] for name in worst_first for index in self._columns_of[name]}

    def _by_column(self, cells: Sequence[Any], absent: object, dtype: type) -> NDArray[Any]:
        """From a cell for each feature."""
        values: NDArray[Any] = np.full(len(self.labels), absent, dtype)
        for index, number in self._owners.items():
            if cells[number] is not None:
                values[index] = cells[number]
        return values

    def accepted_sets(self) -> list[str]:
        sets = (it for it in self.result["features"] if it.get("columns", [it["name"]]) != [it["name"]])
        return [it["name"] for it in sets if it["decision"] == "accepted"]

    def minimal(self) -> list[Hashable] | None:
        """The columns of the short list from the best down, with sets whole."""
        if self.result["minimal"] is None:
            return None
        names = (step["feature"] for step in self.result["minimal"]["steps"])
        return [self.labels[position] for position in self._indices_of(names)]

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

    def signals(self) -> list[dict[str, Any]] | None:
        if "signals" not in self.result:
            return None
        label = {name: self.labels[index] for name, index in self._index_of.items()}
        return [
            {**signal, "lead": label[signal["lead"]], "stand_ins": [label[it] for it in signal["stand_ins"]]}
            for signal in self.result["signals"]
        ]

    def correlated(self) -> list[list[Hashable]]:
        groups = self.result.get("correlated", [])
        return [[self.labels[position] for position in self._indices_of(group)] for group in groups]

    def subset(self, with_tentative: bool, fewest: int) -> NDArray[np.bool_]:
        """For each column, whether a subset of the table holds it."""
        chosen = [self._index_of[name] for name in self.native.subset(with_tentative, fewest)]
        return np.isin(np.arange(len(self.labels)), chosen)

    def best_of(self, is_wanted: NDArray[np.bool_]) -> NDArray[np.int_]:
        """These columns from the best down. Those set aside come after the tested, and the dropped last."""
        others = np.argsort(self.decisions == "dropped", kind="stable").tolist()
        ranked = np.fromiter(dict.fromkeys([*self._indices_of(self.native.best_first()), *others]), int)
        return ranked[is_wanted[ranked]]

    def threshold(self) -> float | None:
        """The median score that a hit from the model needed."""
        thresholds = self.shadow_history()["threshold"]
        return float(np.nanmedian(thresholds)) if np.isfinite(thresholds).any() else None

    @cached_property
    def decisions(self) -> NDArray[np.object_]:
        # A column that was set aside, such as an ID, is rejected without a trial.
        decisions = self._by_column([it["decision"] for it in self.result["features"]], "rejected", object)
        decisions[self.kept], decisions[self.dropped] = "kept", "dropped"
        return decisions

    def named(self, decision: str) -> list[Hashable]:
        return [self.labels[index] for index in np.flatnonzero(self.decisions == decision)]

    def table(self) -> dict[str, NDArray[Any]]:
        """The flat table, with a row for each column and the caller's own labels, which need not be text."""
        flat = json.loads(self.native.flat_table())
        table = {it["name"]: self._by_column(it["cells"], *_ABSENT[it["kind"]]) for it in flat}
        del table["columns"]
        if self.has_sets:
            table["set"] = table["name"]
        label_of = {str(label): label for label in self.labels}
        return table | {
            "name": np.fromiter(self.labels, object),
            "decision": self.decisions.copy(),
            "found_by": np.fromiter((words or "" for words in table["found_by"]), object),
            "partner": np.fromiter((label_of.get(name, name) for name in table["partner"]), object),
        }

    def accepted_below_line(self) -> NDArray[np.bool_]:
        """For each column, whether it was accepted though the model makes little use of it."""
        return self._by_column(self.native.accepted_below_line(), False, bool)

    def history(self) -> NDArray[np.float64]:
        history = np.full((self.result["trials"], len(self.labels)), np.nan)
        for index, number in self._owners.items():
            scores = self.result["features"][number].get("history", [])
            history[: len(scores), index] = scores
        return history

    def shadow_history(self) -> dict[str, NDArray[np.float64]]:
        keys = ("min", "mean", "median", "max", "threshold")
        return {key: np.array([trial[key] for trial in self.result["shadows"]], float) for key in keys}


def check_which(name: str, which: object) -> None:
    if which not in ("all", *DECISIONS):
        raise ValueError(f"{name} is {which!r}, but must be one of all, {', '.join(DECISIONS)}")


def suffix_of(path: FilePath, *allowed: str) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in allowed:
        raise ValueError(f"{os.fspath(path)!r} must end in {' or '.join(allowed)}")
    return suffix
