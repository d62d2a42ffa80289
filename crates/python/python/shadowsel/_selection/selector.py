"""Boruta as a scikit-learn feature selector."""

import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, ClassVar, get_type_hints

from sklearn.utils.validation import validate_data

from .._dask.arguments import check_arguments, check_question, is_dask_frame, needs_every_row
from .._files import write_whole
from .._native import Results, Run
from .._threads import thread_count
from .._trials.estimator import REPORTED, TREE_OPTIONS, OwnEstimator
from .._trials.fitting import has_offset, task_of
from .._trials.job import Job
from .._trials.options import Options, count, native_options
from .._trials.problem import Problem
from .._trials.suitability import check_has_classes, obstacle_to_judging
from .._trials.targets import is_survival_array
from .fitted import FittedSelector, SelectionWarning
from .found import FilePath, Found
from .progress import Progress, progress
from .validation import Validation, is_foreign


class BorutaSelector(FittedSelector):
    """Finds all the columns that matter, by comparing each with shuffled copies over many trials.

    Parameters are the options of `shadowsel select`, and one seed gives the same result in both.
    None leaves the choice to the preset or to the table's shape; `settings_` holds the values used.

    Parameters
    ----------
    estimator
        Your own model, of which each trial fits a copy. By default, the built-in `learner`.
    importance
        "auto" joins the model's evidence with tests of columns alone, on residuals, in pairs and triples, and
        gives the list an error rate. "shap", "oob-shap", "gain", "split-count" and "permutation" are Boruta's
        classic contest on that one metric. With an `estimator`, so are "feature_importances_" and a callable
        `(model, X, y)` that gives a score for each column.
    n_trials
        The most trials to run; 100 by default.
    alpha
        The level of each one-sided test, or the error rate under `strict`; 0.05 by default. A lower one
        limits the q-values too.
    percentile
        The percentile of the shadows' scores that a hit must beat.
    strict
        Decide by the max-T rule, which holds the chance of any false acceptance to `alpha`.
    fdr
        Accept every column whose q-value is at most this. Like that of `strict`, the rate is measured and
        not proved.
    independent
        The rows are independent: look for no copies, synthetic rows, subjects or order among them.
    random_state
        The seed, a NumPy generator, or None for a seed from NumPy's global generator.
    n_jobs
        Threads to use; -1 is one for each core. The result does not depend on it.
    client
        A `dask.distributed.Client` whose workers run the trials, with the same result. A clone shares it,
        and a pickle leaves it out.
    task
        "auto", "classification" or "regression". "auto" follows the estimator, or else takes text, two
        values, or up to 10 whole numbers as classes.
    keep, drop, categorical
        Columns, by label or position, that are fitted but never tested; ignored; or read as categories.
    adjust
        Covariates, given like `keep`. They are kept too, and a column is accepted only for what it adds to
        them. With `keep` alone, a column that merely follows a kept one is accepted. Rows that lack a
        covariate are left out.
    sets
        Columns that get one decision together, as `{"name": [columns]}`. Sets may overlap.
    event_value
        The value of `fit`'s `event` that counts as the event, if it is not 1, True, or 2 beside 1.
    block
        Rows are in time order; keep runs of this many together.
    preset
        "r", "borutapy", "borutashap" or "borutashap-train": that tool's rule, metric and forest.
    learner
        "forest", "extra-trees", "tree", "boosting" or "smartcore".
    trees, max_depth, min_leaf, mtry, cuts, tree_rows
        The learner's trees, their depth, the fewest rows in a leaf, the columns tried at a split (a
        count, a share or "sqrt"), the thresholds tried for each (a count or "all"), and the rows drawn
        for a tree.
    sample
        The rows scored in a trial: "auto", "all", a count, "isolation", "isolation-weighted" or "kmeans".
    correction
        "bonferroni", "two-step" or "none".
    min_shadows
        The fewest shadows in a trial.
    rough_fix
        Settle tentative features by their medians at the end.
    patience
        Stop when this many trials in a row decide nothing, once a decision is possible.
    repeats
        Repeat the selection on this many half-samples, to measure its stability.
    signals
        Also find the separate signals among the accepted columns.
    minimal
        Also seek the shortest list of accepted features that predicts about as well as all of them.
    max_features
        Seek this many accepted features that predict best together, and have `transform` take only those and
        the kept columns. With `minimal`, it is the most that the list may hold.
    min_features
        Have `transform` fill up to this many columns with the best of the rest, so that a pipeline survives
        an empty selection.
    judge
        The estimator whose cross-validated scores decide a short list's length, or "built-in". By default,
        `estimator` if it can, and otherwise the built-in model.
    scoring
        The measure in cross-validation: "log-loss", "auc", "accuracy", "average-precision", "rmse", "r2",
        "mae" or "c-index". A short list also takes any of scikit-learn's names or scorers.
    cv
        A short list's folds, as for scikit-learn: a count, a splitter, or pairs of training and test rows.
    checkpoint
        A file that records each trial, and from which a run of the same data and settings carries on.
    include_tentative
        Whether `transform` and `get_support` take the tentative features too.
    verbose
        Whether to show progress. "auto" does in a terminal or a notebook.

    Attributes
    ----------
    accepted_, tentative_, rejected_, kept_
        Lists of column labels, in column order. An array's columns are "x0", "x1" and so on.
    accepted_sets_
        The names of the accepted `sets`. A column is accepted if any set that holds it is.
    results_
        A dictionary of arrays with an entry for each column, ready for `pandas.DataFrame`.
    history_
        Scores, trials by columns; NaN once a column is rejected.
    shadow_history_
        The "min", "mean", "median" and "max" of the shadows' scores, and the "threshold", in each trial.
    n_trials_, stopped_, settings_
        The trials that ran, why they ended, and the value used for each option.
    ranking_
        For each column, 1 if `transform` takes it, and then 2, 3 and so on from the best of the rest.
    feature_importances_
        For each column, its median score over the trials; 0 if it was not tested.
    dependence_
        What was found among the rows: dictionaries with a "kind", and a "column" or a count of "rows".
    signals_
        With `signals`, dictionaries of a "lead", its "stand_ins" and a "p_value"; or else None.
    correlated_
        Lists of accepted columns that can stand in for one another, each with its best first.
    stability_
        Nogueira's index over the `repeats`, or None.
    minimal_, curve_
        With `minimal` or `max_features`, the short list from its best column down, and a dictionary of arrays
        with the held-out "score" and its "standard_error" for each "length"; or else None.
    """

    # With metadata routing, it asks for the groups as scikit-learn's splitters do.
    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        estimator: Any = None,
        *,
        importance: str | Callable[[Any, Any, Any], Any] = "auto",
        n_trials: int | None = None,
        alpha: float | None = None,
        percentile: float = 100,
        strict: bool = False,
        fdr: float | None = None,
        independent: bool = False,
        random_state: Any = 0,
        n_jobs: int | None = -1,
        client: Any = None,
        task: str = "auto",
        keep: Any = None,
        drop: Any = None,
        categorical: Any = None,
        adjust: Any = None,
        sets: Mapping[Any, Any] | None = None,
        event_value: Any = None,
        block: int | None = None,
        preset: str | None = None,
        learner: str | None = None,
        trees: int | None = None,
        max_depth: int | None = None,
        min_leaf: int | None = None,
        mtry: int | float | str | None = None,
        cuts: int | str | None = None,
        tree_rows: int | None = None,
        sample: int | str = "auto",
        correction: str | None = None,
        min_shadows: int | None = None,
        rough_fix: bool = False,
        patience: int | None = None,
        repeats: int | None = None,
        signals: bool = False,
        minimal: bool = False,
        max_features: int | None = None,
        min_features: int | None = None,
        judge: Any = None,
        scoring: str | Callable[[Any, Any, Any], float] | None = None,
        cv: Any = None,
        checkpoint: FilePath | None = None,
        include_tentative: bool = False,
        verbose: bool | str = "auto",
    ) -> None:
        self.estimator = estimator
        self.importance = importance
        self.n_trials = n_trials
        self.alpha = alpha
        self.percentile = percentile
        self.strict = strict
        self.fdr = fdr
        self.independent = independent
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.client = client
        self.task = task
        self.keep = keep
        self.drop = drop
        self.categorical = categorical
        self.adjust = adjust
        self.sets = sets
        self.event_value = event_value
        self.block = block
        self.preset = preset
        self.learner = learner
        self.trees = trees
        self.max_depth = max_depth
        self.min_leaf = min_leaf
        self.mtry = mtry
        self.cuts = cuts
        self.tree_rows = tree_rows
        self.sample = sample
        self.correction = correction
        self.min_shadows = min_shadows
        self.rough_fix = rough_fix
        self.patience = patience
        self.repeats = repeats
        self.signals = signals
        self.minimal = minimal
        self.max_features = max_features
        self.min_features = min_features
        self.judge = judge
        self.scoring = scoring
        self.cv = cv
        self.checkpoint = checkpoint
        self.include_tentative = include_tentative
        self.verbose = verbose

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        strata: Any = None,
        event: Any = None,
        time: Any = None,
        counts: Any = None,
        entry: Any = None,
        **fit_params: Any,
    ) -> "BorutaSelector":
        """Run the selection. After Ctrl-C, the attributes hold what was decided so far.

        `y` may have several columns. With `event`, it is a survival time; so is scikit-survival's array.
        Rows of one of the `groups` (subjects) may depend on each other, and rows are compared only within
        `strata` (batches). Several columns of strata, as a list or a table, give one for each combination.
        `time` says when each row was observed, as dates or numbers in any order.
        Each row stands for as many independent ones as `counts` says, and is at risk only after its `entry`.
        Any argument from `sample_weight` to `entry` may also name a column of `X`, which is then not tested.
        Values go by position, whatever their index. `fit_params` go to the estimator.
        With a Dask data frame, `y` and each of those is a Dask series or the name of a column.
        """
        self.__dict__.pop("_found", None)
        check_arguments(vars(self), X, fit_params)
        options = self._options(fit_params)
        problem = self._problem(
            X, y, options["threads"], sample_weight, groups, strata, event, time, counts, entry
        )
        job = Job(problem, options, self._own_estimator(problem, fit_params))
        judge = self._judge(job)
        validation = Validation(problem, self.scoring, self.cv, groups)
        validate_data(self, problem.X, skip_check_array=True)
        run = job.start(self.checkpoint)
        try:
            if judge is not None:
                run.set_judge(judge)
            run.set_validation(validation.folds, validation.name, validation)
            for warning in run.warnings():
                warnings.warn(warning, SelectionWarning, stacklevel=2)
            with progress(self.verbose) as show:
                results = self._select(run, job, show)
        except KeyboardInterrupt:
            self._adopt(Found.of(run.results(), problem))
            raise
        finally:
            # A traceback keeps the run alive, and with it the lock.
            run.close_checkpoint()
        validation.raise_any_failure()
        self._adopt(Found.of(results, problem))
        for warning in self._found.result["warnings"]:
            if warning not in run.warnings():
                warnings.warn(warning, SelectionWarning, stacklevel=2)
        return self

    def save_report(self, path: FilePath, X: Any = None, y: Any = None, **rows: Any) -> None:
        """Write the report, as one self-contained HTML file that holds no row of the data.

        Given the arguments of `fit` (`X`, `y`, and any that have a value for each row), it
        adds correlated features, cross-validated scores and SHAP curves, all from the built-in model.
        """
        if is_dask_frame(X):
            raise needs_every_row("save_report's X")
        results, threads = self._fitted().native, thread_count(self.n_jobs)
        data = None if X is None else self._problem(X, y, threads, **rows).data
        write_whole(path, results.to_html(data, threads).encode())

    def _options(self, fit_params: Mapping[str, Any]) -> Options:
        parameters = {**vars(self), "scoring": None if is_foreign(self.scoring) else self.scoring}
        fewest = self._fewest_columns()
        if self.max_features is not None and 0 < count("max_features", self.max_features) < fewest:
            raise ValueError(
                f"min_features is {fewest}, but must be at most max_features, {self.max_features}"
            )
        if self.estimator is not None:
            if clash := [name for name in TREE_OPTIONS if parameters[name] is not None]:
                raise ValueError(f"{clash[0]} is for the built-in learners; set the estimator's own instead")
            # Any other metric goes with the estimator.
            # Nor do the scans run beside an offset, which they cannot allow for.
            has_scans = self.importance == "auto" and not has_offset(fit_params)
            parameters["importance"] = "auto" if has_scans else None
        elif fit_params:
            raise TypeError(f"fit got {min(fit_params)!r}, but there is no estimator to pass it to")
        elif callable(self.importance) or self.importance == "feature_importances_":
            raise ValueError(f"importance={self.importance!r} needs an estimator")
        return native_options(parameters, PARAMETER_TYPES)

    def _problem(
        self,
        X: Any,
        y: Any,
        threads: int,
        sample_weight: Any = None,
        groups: Any = None,
        strata: Any = None,
        event: Any = None,
        time: Any = None,
        counts: Any = None,
        entry: Any = None,
    ) -> Problem:
        is_survival = event is not None or is_survival_array(y)
        task = "auto" if self.estimator is None or is_survival else task_of(self.estimator)
        if "auto" not in (task, self.task) and task != self.task:
            raise ValueError(f"task is {self.task!r}, but {type(self.estimator).__name__} is for {task}")
        if task == "classification":
            check_has_classes(self.estimator, y)
        question = {
            "event": event,
            "time": time,
            "counts": counts,
            "entry": entry,
            "event_value": self.event_value,
            "adjust": self.adjust,
            "sets": self.sets,
        }
        read: Callable[..., Problem] = partial(Problem, **question)
        if is_dask_frame(X):
            from .._dask.survey import survey

            check_question(y, **question)
            read = partial(survey, self.client)
        return read(
            X,
            y,
            task=str(self.task) if task == "auto" else task,
            drop=self.drop,
            keep=self.keep,
            categorical=self.categorical,
            block=None if self.block is None else count("block", self.block),
            threads=threads,
            weights=sample_weight,
            groups=groups,
            strata=strata,
        )

    def _own_estimator(self, problem: Problem, fit_params: Mapping[str, Any]) -> OwnEstimator | None:
        if self.estimator is None:
            return None
        is_recorded = self.checkpoint is not None
        return OwnEstimator(
            problem, self.estimator, self.importance, self.preset, fit_params, is_recorded=is_recorded
        )

    def _judge(self, job: Job) -> OwnEstimator | None:
        if isinstance(self.judge, str) and self.judge != "built-in":
            raise ValueError(f"judge is {self.judge!r}, but must be an estimator or 'built-in'")
        if isinstance(self.judge, str) or not (self.minimal or self.max_features):
            return None
        problem = job.problem
        if self.judge is None:
            if self.estimator is None or obstacle_to_judging(self.estimator, problem.roles, self.scoring):
                return None
            return job.estimator
        task = "classification" if problem.data.classes else "regression"
        obstacle = obstacle_to_judging(self.judge, problem.roles, self.scoring)
        if obstacle is None and task_of(self.judge) not in ("auto", task):
            obstacle = f"the task is {task}"
        if obstacle is not None:
            raise ValueError(f"judge is {type(self.judge).__name__}, which cannot score the list: {obstacle}")
        return OwnEstimator(problem, self.judge, REPORTED)

    def _select(self, run: Run, job: Job, show: Progress) -> Results:
        show.trials(*run.counts)
        if self.client is None:
            return run.select(show.trials, None, show.short_list)
        from .._dask.running import on_cluster

        with on_cluster(self.client, job) as queue:
            return run.select(show.trials, queue, show.short_list)

    def __sklearn_clone__(self) -> "BorutaSelector":
        """A clone shares the client, which cannot be copied."""
        unconnected = object.__new__(type(self))
        unconnected.__dict__.update(vars(self), client=None)
        twin = FittedSelector.__sklearn_clone__(unconnected)
        twin.client = self.client
        return twin

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


PARAMETER_TYPES = get_type_hints(BorutaSelector.__init__)
