"""All that describes a run. It pickles, and gives the same scores in any process."""

import json
import os
from dataclasses import dataclass, replace

from .._native import Run, Scorer
from .estimator import OwnEstimator
from .options import Options
from .problem import Problem

Scores = str
"""A trial's scores or a scan's evidence, which only native code reads."""


@dataclass(frozen=True)
class Job:
    problem: Problem
    options: Options
    estimator: OwnEstimator | None = None
    """None stands for the built-in learners."""

    def start(self, checkpoint: str | os.PathLike[str] | None = None) -> Run:
        return Run(self.problem.data, json.dumps(self.options), self.estimator, checkpoint)

    def scorer(self) -> Scorer:
        return Scorer(self.problem.data, json.dumps(self.options), self.estimator)

    def on_one_thread(self) -> "Job":
        """For a copy in a process that runs a trial on each of its threads. It changes the estimator."""
        self.problem.threads = 1
        if self.estimator is not None:
            self.estimator.use_one_thread()
        return replace(self, options={**self.options, "threads": 1})
