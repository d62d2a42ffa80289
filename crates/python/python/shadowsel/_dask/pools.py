"""Keeps a Dask data frame encoded on the workers, and scores each trial on a pool of rows drawn from it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import dask
import numpy as np
from numpy.typing import NDArray

from .._native import Data, Scorer, Trial
from .._selection.trials import Scores, TrialScorer
from .._table import Column
from .arguments import needs_every_row
from .cluster import Task, call_resident, resident, unique
from .drawn import Drawn
from .draws import Counts, pick, quotas
from .partitions import as_numbers, class_order, role_numbers
from .survey import Sample

Rows = tuple[NDArray[Any], dict[str, NDArray[Any]]]
"""Cells as rows by columns, and the numbers of each role."""

_LEVELS = [f"{code:03}" for code in range(1, 256)]
# Dask never moves a task of this name to an idle worker, where its whole partition would follow.
_STAYS_WITH_ITS_DATA = "split-stage"


@contextmanager
def partitioned(client: Any, scorer: TrialScorer) -> Iterator[Any]:
    """Gives a `running.Submit`."""
    sample = cast(Sample, scorer.problem)
    rows, balanced = _pool_bound(scorer)
    counts = sample.whole.counts
    filled = np.flatnonzero(counts.any(axis=1)).tolist()
    counts = counts[filled] if sample.data.classes else counts[filled].sum(axis=1, keepdims=True)
    pools = _Pools(scorer)

    with resident(client, pools) as name:
        encode = dask.delayed(call_resident, name="shadowsel-encode")
        blocks = client.compute([encode(name, "encode", at, sample.partitions[at]) for at in filled])

        def submit(_half: int | None, trial: Trial) -> Task:
            random = np.random.default_rng([trial.seed, 1])
            drawn, seeds = quotas(counts, rows, balanced, random), random.integers(2**63, size=len(blocks))
            columns = pools.columns_of(trial)
            draws = [
                (blocks[at], columns, counts[at], drawn[at], int(seeds[at]))
                for at in np.flatnonzero(drawn.any(axis=1))
            ]
            keys = [unique(_STAYS_WITH_ITS_DATA) for _ in draws]
            pieces = client.map(_draw, *zip(*draws, strict=True), key=keys, priority=1)
            task = {"key": unique("shadowsel-trial"), "priority": -trial.index}
            return Task(client.submit(call_resident, name, "score", trial, pieces, **task))

        try:
            yield submit
        finally:
            for block in blocks:
                block.release()


def _pool_bound(scorer: TrialScorer) -> tuple[int, bool]:
    bound = Scorer(scorer.problem.data, scorer.options, None).pool_bound
    if bound is None:
        preset, sample = scorer.options.get("preset"), scorer.options.get("sample")
        raise needs_every_row(
            f"preset={preset!r} without counts for tree_rows and sample" if preset else f"sample={sample!r}"
        )
    return bound


def _draw(block: Rows, columns: NDArray[Any], counts: Counts, quota: Counts, seed: int) -> Rows:
    (cells, roles), rows = block, pick(counts, quota, seed)
    return cells.take(rows, axis=0).take(columns, axis=1), {
        role: values[rows] for role, values in roles.items()
    }


class _Pools:
    """What every worker knows: the sample, and the scorer that was made for it."""

    def __init__(self, scorer: TrialScorer) -> None:
        self._scorer, self._sample = scorer, cast(Sample, scorer.problem)
        self._places = [*self._sample.tested, *self._sample.kept]
        # The built-in learners read only codes. The user's own may need the numbers themselves.
        self._keeps_numbers = type(scorer) is not TrialScorer
        self._task = "classification" if self._sample.data.classes else "regression"

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._scorer.use_one_thread()

    def columns_of(self, trial: Trial) -> NDArray[Any]:
        """The ascending columns of the cells that a trial reads."""
        kept = np.arange(len(self._sample.tested), len(self._places), dtype=np.uint32)
        return np.unique(np.concatenate([trial.features, trial.shadow_sources, kept]))

    def encode(self, number: int, parts: list[Any]) -> Rows:
        """A partition with its rows sorted by class, so that a draw costs no more than the rows it takes."""
        sample, whole = self._sample, self._sample.whole
        with sample.source.read(number, parts) as problem:
            roles = role_numbers(problem, whole.labels, whole.counts[number])
            cells = np.empty(
                (len(self._places), problem.table.rows), float if self._keeps_numbers else np.uint8
            )
            for column, place in zip(cells, self._places, strict=True):
                column[:] = self._cells(sample.column(place), problem.column(place))
        order = class_order(roles["y"], whole.labels)
        return np.ascontiguousarray(cells.T[order]), {role: values[order] for role, values in roles.items()}

    def _cells(self, sample: Column, column: Column) -> NDArray[Any] | int:
        if sample.levels is None:
            column = Column(column.name, as_numbers(column))
            if self._keeps_numbers:
                return column.values
        codes = Data.encode(sample, column)
        # Where a column of text is all gaps, it is read as numbers.
        return 0 if codes is None else codes

    def score(self, trial: Trial, pieces: list[Rows]) -> Scores:
        sample = self._sample
        # Some estimators mind the order of rows, which would otherwise follow partitions and classes.
        order = np.random.default_rng([trial.seed, 2]).permutation(sum(len(cells) for cells, _ in pieces))
        cells = np.concatenate([cells for cells, _ in pieces]).take(order, axis=0)
        roles = {role: np.concatenate([part[role] for _, part in pieces])[order] for role in pieces[0][1]}
        if np.ptp(roles["y"]) == 0 or not np.any(roles.get("weights", 1)):
            return self._no_hits(trial)

        drawn = dict(zip((self._places[at] for at in self.columns_of(trial)), cells.T, strict=True))
        unread = np.zeros(len(cells))

        def column(place: int) -> Column:
            like = sample.column(place)
            return self._column(like, drawn[place]) if place in drawn else Column(like.name, unread)

        # Masks, since a number may be a label.
        places = np.arange(sample.table.width)
        masks = {"drop": ~np.isin(places, self._places), "keep": np.isin(places, sample.kept)}
        pool = Drawn(sample.whole, column, roles, sets_aside=False, task=self._task, **masks)
        return self._scorer.on_table(pool)(trial)

    def _column(self, like: Column, cells: NDArray[Any]) -> Column:
        """Codes are few enough to get a bin each, so the learners see the sample's bins."""
        if like.levels is not None:
            return Column(like.name, cells.astype(np.int32) - 1, _LEVELS, is_declared=True)
        numbers = cells.astype(np.float64)
        if not self._keeps_numbers:
            numbers[numbers == 0] = np.nan
        return Column(like.name, numbers)

    def _no_hits(self, trial: Trial) -> Scores:
        """A pool of one target value or no weight teaches nothing."""
        if len(self._sample.data.classes) > 2:
            raise ValueError("sample_weight is 0 for every row that a trial drew; drop the rows of weight 0")
        return Scores([0.0] * len(trial.features), [0.0] * len(trial.shadow_sources), [])
