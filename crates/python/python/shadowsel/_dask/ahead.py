"""The loop that keeps a cluster busy with the trials that a run will probably need."""

from collections import deque
from collections.abc import Callable
from typing import Protocol

from .._native import Run, Trial
from .._selection.trials import Scores, ShowCounts


class Pending(Protocol):
    """A trial's scores to come."""

    def done(self) -> bool: ...
    def result(self) -> Scores: ...
    def cancel(self) -> None: ...


def run_ahead(
    run: Run, submit: Callable[[Trial], Pending], threads: Callable[[], int], show: ShowCounts
) -> None:
    """Score the run's remaining trials, as many at a time as the cluster has threads.

    Results are read in trial order, so an error surfaces only from a trial that a local run would score.
    """
    ahead: deque[tuple[Trial, Pending]] = deque()

    def cancel() -> None:
        while ahead:
            ahead.pop()[1].cancel()

    try:
        while not run.is_done:
            # A result that is in may outdate a new trial, and Dask cannot stop one that has started.
            if not (ahead and ahead[0][1].done()):
                busy = threads()
                window = max(busy, min(run.certain, 2 * busy))
                ahead.extend((trial, submit(trial)) for trial in run.ask(max(window - len(ahead), 0)))
            (trial, pending), rejected = ahead[0], run.counts[-1]
            run.tell(trial, pending.result())
            ahead.popleft()
            if run.counts[-1] > rejected:
                cancel()
            show(*run.counts)
    finally:
        cancel()
