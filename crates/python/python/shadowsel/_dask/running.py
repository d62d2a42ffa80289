"""Puts a selection's table on the workers, and runs its trials there."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .._native import Scorer, Work
from .._trials.job import Job, Scores
from .cluster import Submit, Task, TrialQueue, call_resident, resident, unique


@contextmanager
def on_cluster(client: Any, job: Job) -> Iterator[TrialQueue]:
    """Gives the queue through which a run sends the job's trials."""
    with (_copied if job.problem.roles.whole_rows is None else _partitioned)(client, job) as submit:
        yield TrialQueue(submit, client)


def _partitioned(client: Any, job: Job) -> Any:
    # Only this needs pandas.
    from .pools import partitioned

    return partitioned(client, job)


@contextmanager
def _copied(client: Any, job: Job) -> Iterator[Submit]:
    with resident(client, _Copy(job)) as name:

        def submit(repeat: int | None, work: Work) -> Task:
            task = {"key": unique("shadowsel-trial"), "priority": -work.index}
            return Task(client.submit(call_resident, name, "run", repeat, work, **task))

        yield submit


class _Copy:
    """A worker's copy of the table, binned once for all of its threads."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._scorer: Scorer = state["_job"].on_one_thread().scorer()

    def run(self, repeat: int | None, work: Work) -> Scores:
        return self._scorer.run(repeat, work)
