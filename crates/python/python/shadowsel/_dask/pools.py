"""Keeps a Dask data frame encoded on the workers, and gathers the rows that each trial asks for."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import dask
import numpy as np
from numpy.typing import NDArray

from .._native import Data, PartitionedScorer, Work, add_sums, hashed_rows
from .._table import Column
from .._trials.job import Job
from .arguments import needs_every_row
from .cluster import Submit, Task, call_resident, resident, unique
from .partitions import Draw, Rows, as_numbers, counted_rows, role_numbers
from .survey import Sample

# Dask never moves a task of this name to an idle worker, where its whole partition would follow.
_STAYS_WITH_ITS_DATA = "split-stage"
_SUMS_AT_ONCE = 8


@contextmanager
def partitioned(client: Any, job: Job) -> Iterator[Submit]:
    sample, pools = cast(Sample, job.problem), _Pools(job)
    with resident(client, pools) as name:
        encode = dask.delayed(call_resident, name="shadowsel-encode")
        blocks = client.compute([encode(name, "encode", at, sample.partitions[at]) for at in pools.filled])

        def on_rows(
            method: str, work: Work, columns: list[int], draws: list[Draw], *more: Any, after: Any = None
        ) -> Any:
            """Starts a task that gathers the drawn rows, `after` another, for a method of the scorer."""
            asked, wanted = zip(
                *(pair for pair in zip(blocks, draws, strict=True) if len(pair[1])), strict=True
            )
            keys = [unique(_STAYS_WITH_ITS_DATA) for _ in asked]
            numbers = np.array(columns)
            shared = ([numbers] * len(asked), [after] * len(asked))
            pieces = client.map(_take, asked, wanted, *shared, key=keys, priority=1)
            task = {"key": unique("shadowsel-trial"), "priority": -work.index}
            return client.submit(call_resident, name, "on_rows", method, work, numbers, pieces, *more, **task)

        def submit(_repeat: int | None, work: Work) -> Task:
            columns, parts = pools.scorer.draw(work)
            # Parts wait their turn, or the workers would hold a second copy of the whole table.
            sums: list[Any] = []
            at_once = max(sum(client.nthreads().values()), 1) if len(parts) > 1 else 1
            for part in range(1, len(parts)):
                earlier = sums[-at_once] if len(sums) >= at_once else None
                sums.append(on_rows("sums", work, columns, parts[part], part, after=earlier))
            total = _total(client, sums)
            return Task(on_rows("run", work, columns, parts[0], total, after=total))

        try:
            yield submit
        finally:
            for block in blocks:
                block.release()


def _take(block: Rows, draw: Draw, columns: NDArray[Any], _after: object) -> Rows:
    if isinstance(draw, np.ndarray):
        return block.take(draw, columns)
    role, low, high, seed = draw
    units = np.arange(len(block.y), dtype=np.uint64) if role is None else getattr(block, role)
    return block.take(hashed_rows(units, low, high, seed), columns)


def _total(client: Any, sums: list[Any]) -> Any:
    """Adds a few at a time, so that no worker holds them all."""
    while len(sums) > 1:
        few = [sums[first : first + _SUMS_AT_ONCE] for first in range(0, len(sums), _SUMS_AT_ONCE)]
        sums = [client.submit(add_sums, some, key=unique("shadowsel-sums")) for some in few]
    return sums[0] if sums else None


class _Pools:
    """What the client and every worker know: the job on the sample, and where each class's rows lie."""

    def __init__(self, job: Job) -> None:
        self._job, self._sample = job, cast(Sample, job.problem)
        whole = self._sample.whole
        self.filled: list[int] = np.flatnonzero(whole.counts.any(axis=1)).tolist()
        counts = whole.counts[self.filled]
        # Partitions know a target of few values by its index in a list, and the sample tells what each means.
        self._meanings = None
        if whole.labels is not None:
            self._meanings = np.zeros(len(whole.labels))
            self._meanings[self._sample.label_indices] = self._sample.data.target()[1]
        if self._sample.data.classes:
            classes = cast(NDArray[Any], self._meanings)
            counts = np.stack([counts[:, classes == it].sum(axis=1) for it in np.unique(classes)], axis=1)
        else:
            counts = counts.sum(axis=1, keepdims=True)
        self._counts: list[list[int]] = counts.tolist()
        self.scorer = self._scorer_of(job)

    def _scorer_of(self, job: Job) -> PartitionedScorer:
        scorer = PartitionedScorer.of(job.scorer(), self._counts)
        if scorer is None:
            preset, sample = job.options.get("preset"), job.options.get("sample")
            raise needs_every_row(
                f"preset={preset!r} without counts for tree_rows and sample"
                if preset
                else f"sample={sample!r}"
            )
        return scorer

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "scorer"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.scorer = self._scorer_of(self._job.on_one_thread())

    def encode(self, number: int, parts: list[Any]) -> Rows:
        """A partition's rows with weight, sorted by class, so that a draw reads only the rows it takes."""
        sample, whole = self._sample, self._sample.whole
        with sample.source.read(number, parts) as problem:
            rows = counted_rows(problem)
            roles = role_numbers(problem, rows, whole.labels, whole.counts[number])
            # The built-in learners read only codes. The user's own may need the numbers themselves.
            kind = np.uint8 if self._job.estimator is None else np.float64
            cells = np.empty((len(sample.model_columns), len(rows)), kind)
            for column, index in zip(cells, sample.model_columns, strict=True):
                column[:] = self._cells(index, problem.column(index))[rows]
        if self._meanings is not None:
            roles["y"] = self._meanings[roles["y"]]
        order = np.argsort(roles["y"], kind="stable") if sample.data.classes else np.arange(len(rows))
        return Rows(cells, **roles).take(order)

    def _cells(self, index: int, column: Column) -> NDArray[Any]:
        sample = self._sample.column(index)
        if sample.levels is None:
            column = Column(column.name, as_numbers(column))
        if self._job.estimator is not None:
            return self._job.estimator.numbers(index, column)
        codes = Data.encode(sample, column)
        # Where a column of text has no value at all, it is read as numbers.
        return np.zeros(len(column.values), np.uint8) if codes is None else codes

    def on_rows(self, method: str, work: Work, columns: NDArray[Any], pieces: list[Rows], *more: Any) -> Any:
        return getattr(self.scorer, method)(work, columns.tolist(), Rows.joined(pieces), *more)
