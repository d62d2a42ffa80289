"""Measures Dask's cost for a trial and the share of trials redone, and projects the speed-up from them.

Local runs are recorded, then replayed through the product's own loop and state machine: on a real cluster
whose trials sleep, and on a simulated clock.
"""

import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from distributed import Client, LocalCluster
from sklearn.datasets import make_classification

from shadowsel import BorutaSelector
from shadowsel._dask.cluster import Task, TrialQueue, call_resident, resident, unique
from shadowsel._native import Work
from shadowsel._selection.selector import PARAMETER_TYPES
from shadowsel._trials.job import Job, Scores
from shadowsel._trials.options import native_options
from shadowsel._trials.problem import Problem

WORKERS = (8, 32, 128)
PROCESSES, THREADS = 2, 4
SHORT, LONG = 0.2, 10.0


@dataclass
class Recording:
    """Each trial and scan of a local run, what came of it, and its processor time in mean trials."""

    job: Job
    work: list[Work]
    scores: list[Scores]
    lengths: list[float]

    @property
    def trials(self) -> list[Work]:
        return [work for work in self.work if work.scan is None]

    def place(self, work: Work) -> int:
        """A trial that is to be outdated stands for the last real one with its features."""
        alike = [at for at, real in enumerate(self.work) if (real.scan, real.live) == (work.scan, work.live)]
        return next((at for at in alike if self.work[at].index == work.index), alike[-1])

    def length(self, work: Work) -> float:
        return self.lengths[self.place(work)]

    def score(self, work: Work) -> Scores:
        return self.scores[self.place(work)]

    def replay(self, submit: Callable[[Work], Any], workers: int) -> None:
        assert drive(self.job, submit, workers) == len(self.trials)


def drive(job: Job, submit: Callable[[Work], Any], workers: int) -> int:
    """Runs a selection by the real driver, with stand-ins for its tasks, and returns its trials."""
    client = SimpleNamespace(nthreads=lambda: {"all": workers})
    run = job.start()
    run.select(lambda *_: None, TrialQueue(lambda _, trial: submit(trial), client))
    return run.counts[0]


def record(features: int, **options: Any) -> Recording:
    X, y = make_classification(500, features, n_informative=8, n_redundant=4, flip_y=0.1, random_state=0)
    job = Job(Problem(X, y), native_options(vars(BorutaSelector(n_jobs=1, **options)), PARAMETER_TYPES))
    scorer, trials, scores, seconds = job.scorer(), [], [], []

    def score(trial: Work) -> Scores:
        began = time.process_time()
        scores.append(scorer.run(None, trial))
        seconds.append(time.process_time() - began)
        trials.append(trial)
        return scores[-1]

    # A trial is scored only when it is waited for, so none is scored in vain.
    drive(
        job,
        lambda trial: SimpleNamespace(done=lambda: False, result=lambda: score(trial), cancel=lambda: None),
        1,
    )
    # The scans count towards the mean trial.
    mean = sum(seconds) / sum(work.scan is None for work in trials)
    return Recording(job, trials, scores, [each / mean for each in seconds])


@dataclass
class Sleeper:
    """Stands in for a worker's scorer, so that eight trials can run at once on fewer cores."""

    recording: Recording
    started: int = 0

    def score(self, trial: Work, seconds: float) -> Scores:
        self.started += 1
        time.sleep(seconds)
        return self.recording.score(trial)


def submitter(client: Any, name: str, seconds: Callable[[Work], float]) -> Callable[[Work], Task]:
    return lambda trial: Task(
        client.submit(
            call_resident, name, "score", trial, seconds(trial), key=unique("trial"), priority=-trial.index
        )
    )


def overheads(client: Any, recording: Recording) -> tuple[float, float]:
    """Seconds for a trial that takes no time: there and back alone, and for each of many sent together."""
    with resident(client, Sleeper(recording)) as name:
        submit = submitter(client, name, lambda _: 0.0)

        def each(trials: list[Work]) -> float:
            began = time.perf_counter()
            for task in [submit(trial) for trial in trials]:
                task.result()
            return (time.perf_counter() - began) / len(trials)

        each(recording.trials)
        alone = statistics.median(each([trial]) for trial in recording.trials)
        return alone, statistics.median(each(recording.trials) for _ in range(3))


def measured(client: Any, recording: Recording) -> tuple[float, int]:
    """The seconds that a replay takes on the cluster, and the trials that its workers start."""
    with resident(client, Sleeper(recording)) as name:
        submit = submitter(client, name, lambda trial: SHORT * recording.length(trial))
        began = time.perf_counter()
        recording.replay(submit, PROCESSES * THREADS)
        seconds = time.perf_counter() - began
        started = client.run(lambda dask_worker: dask_worker.plugins[name].value().started)
    return seconds, sum(started.values())


class Simulation:
    """Workers that take trials in turn, behind one client that pays for each trial that it sends."""

    def __init__(
        self, recording: Recording, workers: int, seconds: float, costs: tuple[float, float]
    ) -> None:
        self.recording, self.seconds, (self.round_trip, self.sending) = recording, seconds, costs
        self.now, self.started, self.free_at = 0.0, 0, [0.0] * workers
        recording.replay(lambda trial: Simulated(self, trial), workers)


class Simulated:
    def __init__(self, cluster: Simulation, trial: Work) -> None:
        cluster.now += cluster.sending
        cluster.started += 1
        self.cluster, self.trial, self.was_free_at = cluster, trial, min(cluster.free_at)
        self.worker = cluster.free_at.index(self.was_free_at)
        self.start = max(cluster.now, self.was_free_at)
        end = cluster.free_at[self.worker] = self.start + cluster.seconds * cluster.recording.length(trial)
        self.arrival = end + cluster.round_trip

    def done(self) -> bool:
        return self.arrival <= self.cluster.now

    def result(self) -> Scores:
        self.cluster.now = max(self.cluster.now, self.arrival)
        return self.cluster.recording.score(self.trial)

    def cancel(self) -> None:
        """As in Dask, a trial that has started holds its worker to the end."""
        if self.start > self.cluster.now:
            self.cluster.free_at[self.worker] = self.was_free_at
            self.cluster.started -= 1


def cell(recording: Recording, trial_seconds: float, seconds: float, started: int) -> str:
    return f"{len(recording.trials) * trial_seconds / seconds:.1f}× ({1 - len(recording.work) / started:.0%})"


def main() -> None:
    recordings = {
        "30 columns": record(30),
        "200 columns": record(200),
        "30 columns, strict": record(30, strict=True),
        "30 columns, classic": record(30, importance="shap"),
    }
    cluster = LocalCluster(
        n_workers=PROCESSES,
        threads_per_worker=THREADS,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client:
        costs = overheads(client, recordings["200 columns"])
        replays = {name: measured(client, recording) for name, recording in recordings.items()}

    for name, recording in recordings.items():
        scans = [f"{recording.length(work):.1f}" for work in recording.work if work.scan is not None]
        print(f"{name}: the scans take {', '.join(scans) or 'no'} mean trials.")
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")
    alone, among_many = (f"{1e3 * cost:.1f} ms" for cost in costs)
    print(f"A trial costs {alone} there and back alone, and {among_many} among many.\n")
    projected = " | ".join(f"Projected, {workers}" for workers in WORKERS)
    print(f"| Run | Trials | Mean trial | Measured, {PROCESSES * THREADS} | {projected} |")
    print("|---" * (4 + len(WORKERS)) + "|")
    for name, recording in recordings.items():
        for seconds in (SHORT, LONG):
            runs = [Simulation(recording, workers, seconds, costs) for workers in WORKERS]
            cells = [cell(recording, SHORT, *replays[name]) if seconds == SHORT else ""]
            cells += [cell(recording, seconds, run.now, run.started) for run in runs]
            print(f"| {name} | {len(recording.trials)} | {seconds:g} s | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
