"""Puts a selection's table on the workers, and runs its trials there."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from .._native import Trial
from .._selection.trials import RunTrials, Scores, TrialScorer
from .ahead import run_ahead
from .cluster import Task, ThreadCount, call_resident, resident, unique

Submit = Callable[[int | None, Trial], Task]
"""Starts a trial of a half-sample, or of the whole table."""


@contextmanager
def on_cluster(client: Any, scorer: TrialScorer) -> Iterator[RunTrials]:
    """Gives a function that runs the trials of this scorer, or of one of its half-samples."""
    threads = ThreadCount(client)
    with (_copied if scorer.problem.roles.whole is None else _partitioned)(client, scorer) as submit:
        yield lambda run, scorer, show: run_ahead(run, partial(submit, scorer.half), threads, show)


def _partitioned(client: Any, scorer: TrialScorer) -> Any:
    # Only this needs pandas.
    from .pools import partitioned

    return partitioned(client, scorer)


@contextmanager
def _copied(client: Any, scorer: TrialScorer) -> Iterator[Submit]:
    with resident(client, _Copy(scorer)) as name:

        def submit(half: int | None, trial: Trial) -> Task:
            task = {"key": unique("shadowsel-trial"), "priority": -trial.index}
            return Task(client.submit(call_resident, name, "score", half, trial, **task))

        yield submit


class _Copy:
    """A worker's copy of the table, binned once for all of its threads."""

    def __init__(self, scorer: TrialScorer) -> None:
        self._whole = scorer

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._latest = self._whole = state["_whole"]
        self._whole.use_one_thread()
        self._lock = threading.Lock()

    def score(self, half: int | None, trial: Trial) -> Scores:
        with self._lock:
            if self._latest.half != half:
                self._latest = self._whole if half is None else self._whole.on_half(half)
            scorer = self._latest
            scorer.prepare()
        return scorer(trial)
