"""What a selection asks of a Dask client: to keep one object on every worker, and to call it there."""

import pickle
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import cloudpickle
import distributed

from .._native import Work
from .._trials.job import Scores

# Dask sends a plugin as one msgpack value, which must be under 2 GiB.
_MOST_BYTES = 2_000_000_000
_SIGNAL_SECONDS = 0.2
_RECOUNT_SECONDS = 2.0


class _Resident(distributed.WorkerPlugin):  # type: ignore[misc]
    """Dask gives a plugin once to each worker, even a later one. Scattered data would be dropped while
    idle, and lost for good with the workers that hold it."""

    def __init__(self, pickled: bytes) -> None:
        self._pickled = pickled

    def setup(self, worker: Any) -> None:
        self._lock = threading.Lock()

    def value(self) -> Any:
        # Unpickled by the first task, since imports would stall the worker's event loop.
        with self._lock:
            if self._pickled:
                self._value, self._pickled = pickle.loads(self._pickled), b""
        return self._value


def call_resident(name: str, method: str, *arguments: Any) -> Any:
    """Runs as a task. One that starts after its selection has ended gives None, and logs no error."""
    plugin = distributed.get_worker().plugins.get(name)
    return None if plugin is None else getattr(plugin.value(), method)(*arguments)


@contextmanager
def resident(client: Any, value: object) -> Iterator[str]:
    """Keeps a copy of `value` on every worker, and gives its name for `call_resident`."""
    pickled = cloudpickle.dumps(value)
    if len(pickled) > _MOST_BYTES:
        raise ValueError(
            f"X takes {len(pickled) / 1e9:.1f} GB, but at most {_MOST_BYTES / 1e9:.0f} GB can be sent to "
            "each worker; pass it as a Dask data frame"
        )
    name = unique("shadowsel")
    try:
        client.register_plugin(_Resident(pickled), name=name)
        del pickled
        yield name
    finally:
        # A failure to tidy up, as when a worker has just died, must not hide the outcome.
        with suppress(Exception):
            client.unregister_worker_plugin(name)


def unique(prefix: str) -> str:
    return f"{prefix}-{uuid.uuid4().hex}"


class Task:
    """A future that answers Ctrl-C while it is awaited. Dask drops its inputs along with it."""

    def __init__(self, future: Any) -> None:
        self._future = future

    def done(self) -> bool:
        return self._future.done()

    def result(self) -> Any:
        # `distributed.wait` would need this to be the default client.
        ended = threading.Event()
        self._future.add_done_callback(lambda _: ended.set())
        while not self._future.done():
            ended.wait(_SIGNAL_SECONDS)
        if (result := self._future.result()) is None:
            raise RuntimeError("a worker no longer has the selection's plugin, which holds its table")
        return result

    def cancel(self) -> None:
        self._future.release()


def results_of(client: Any, delayed: list[Any]) -> list[Any]:
    tasks = [Task(future) for future in client.compute(delayed)]
    try:
        return [task.result() for task in tasks]
    finally:
        for task in tasks:
            task.cancel()


Submit = Callable[[int | None, Work], Task]
"""Starts a trial or a scan, of a half-sample or of the whole table."""


class TrialQueue:
    """The trials and scans that the native driver has sent to the cluster, oldest first."""

    def __init__(self, submit: Submit, client: Any) -> None:
        self._submit, self._client = submit, client
        self._tasks: deque[Task] = deque()
        self._threads, self._expiry = 1, time.monotonic()

    def threads(self) -> int:
        """The threads of all the workers, which may come and go."""
        if time.monotonic() >= self._expiry:
            self._threads = max(sum(self._client.nthreads().values()), 1)
            self._expiry = time.monotonic() + _RECOUNT_SECONDS
        return self._threads

    def submit(self, repeat: int | None, work: Work) -> None:
        self._tasks.append(self._submit(repeat, work))

    def oldest(self, waits: bool) -> Scores | None:
        if not (waits or self._tasks[0].done()):
            return None
        scores = self._tasks[0].result()
        self._tasks.popleft()
        return scores

    def cancel(self) -> None:
        while self._tasks:
            self._tasks.pop().cancel()
