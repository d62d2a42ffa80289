"""What scores a trial, and the loop that feeds the scores to a run."""

import copy
from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from .._native import Run, Scorer, Trial
from .options import Options
from .problem import Problem


class Scores(NamedTuple):
    """In the order of the trial's features and shadows. `by_class` has the features' scores for each."""

    real: list[float]
    shadows: list[float]
    by_class: list[list[float]]


ShowCounts = Callable[[int, int, int, int, int], None]
"""Takes the trials run, the most that will run, and the features accepted, tentative and rejected."""


class TrialScorer:
    """Scores a trial with the built-in learners.

    A scorer and its subclasses pickle, as do trials and scores, and give the same scores in any process.
    """

    def __init__(self, problem: Problem, options: Options) -> None:
        self.problem, self.options = problem, options
        self.half: int | None = None

    def __call__(self, trial: Trial) -> Scores:
        return Scores(*self._native.score(trial, self.problem.threads))

    def on_half(self, repeat: int) -> "TrialScorer":
        """The scorer for the trials of `Run.half_sample(repeat)`."""
        scorer = copy.copy(self)
        scorer.half = repeat
        return scorer

    def on_table(self, problem: Problem) -> "TrialScorer":
        """The same scorer for other rows of the same columns."""
        return TrialScorer(problem, self.options)

    def use_one_thread(self) -> None:
        """For a copy in a process that runs a trial on each of its threads."""
        self.problem.threads = 1

    def prepare(self) -> None:
        """Makes what all trials share, so that threads do not each make it."""
        _ = self._native

    def settings(self) -> dict[str, Any]:
        """Entries of the result's settings that differ from what the options say."""
        return {}

    @cached_property
    def _native(self) -> Scorer:
        return Scorer(self.problem.data, self.options, self.half)

    def __getstate__(self) -> dict[str, Any]:
        """Leaves out what is made on first use."""
        is_cached = [isinstance(getattr(type(self), name, None), cached_property) for name in vars(self)]
        return dict(item for item, skip in zip(vars(self).items(), is_cached, strict=True) if not skip)


RunTrials = Callable[[Run, TrialScorer, ShowCounts], None]


def run_trials(run: Run, score: Callable[[Trial], Scores], show: ShowCounts) -> None:
    """Score the run's remaining trials one after another."""
    while not run.is_done:
        (trial,) = run.ask(1)
        run.tell(trial, score(trial))
        show(*run.counts)
