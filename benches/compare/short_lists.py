"""Sets `--minimal` and `--top 10` beside other ways to choose ten columns, on tables of two classes.

Run it in benches/, as `python -m compare.short_lists churn.csv:churn spam.csv:type`, with a Python that has
LightGBM, pandas and scikit-learn. Every list is chosen on a fold's training rows, and is scored by the AUC
of a default LightGBM model on the fold's other rows.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from sklearn.feature_selection import f_classif
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import RepeatedStratifiedKFold

from .bench import ROOT
from .process import execute

TOP = 10
FOLDS = 5


@dataclass(frozen=True)
class Rows:
    X: pd.DataFrame
    y: pd.Series

    @classmethod
    def read(cls, path: Path, target: str) -> "Rows":
        X = pd.read_csv(path)
        y = X.pop(target)
        text = X.select_dtypes(exclude="number").columns
        return cls(X.astype(dict.fromkeys(text, "category")), (y == y.max()).astype(int).rename("y"))

    def folds(self, repeats: int) -> Iterator[tuple["Rows", "Rows"]]:
        splitter = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=0)
        for train, test in splitter.split(self.X, self.y):
            yield Rows(self.X.iloc[train], self.y.iloc[train]), Rows(self.X.iloc[test], self.y.iloc[test])

    def fit(self, columns: list[str], threads: int) -> Any:
        model = lightgbm.LGBMClassifier(importance_type="gain", n_jobs=threads, verbose=-1)
        return model.fit(self.X[columns], self.y)

    def by_gain(self, columns: list[str], threads: int) -> list[str]:
        return [columns[place] for place in np.argsort(-self.fit(columns, threads).feature_importances_)]


def top_by_gain(rows: Rows, threads: int) -> list[str]:
    return rows.by_gain(list(rows.X), threads)[:TOP]


def recursive_elimination(rows: Rows, threads: int) -> list[str]:
    """Drops the tenth of the columns with the least gain, or one, until ten are left."""
    columns = list(rows.X)
    while len(columns) > TOP:
        columns = rows.by_gain(columns, threads)[: -max(len(columns) // 10, 1)]
    return columns


def mrmr(rows: Rows, _threads: int) -> list[str]:
    """Ding and Peng's quotient of the F statistic and the mean correlation with the columns chosen so far."""
    numbers = rows.X.copy()
    for name in numbers.select_dtypes("category"):
        numbers[name] = rows.y.groupby(numbers[name], observed=True).transform("mean")
    numbers = numbers.fillna(numbers.mean()).loc[:, numbers.std() > 0]
    relevance = pd.Series(f_classif(numbers, rows.y)[0], numbers.columns)
    correlation = pd.DataFrame(np.abs(np.corrcoef(numbers.T)), numbers.columns, numbers.columns)
    chosen = [relevance.idxmax()]
    while len(chosen) < min(TOP, len(relevance)):
        chosen.append((relevance / correlation[chosen].mean(axis=1).clip(0.001)).drop(chosen).idxmax())
    return chosen


PEERS: dict[str, Callable[[Rows, int], list[str]]] = {
    "LightGBM's ten": top_by_gain,
    "mRMR": mrmr,
    "Recursive elimination": recursive_elimination,
}


def ours(rows: Rows, seed: int, options: argparse.Namespace) -> tuple[dict[str, list[str]], dict[str, float]]:
    """Our three lists, and the seconds that a selection takes without a short list and with each."""
    flags: dict[str, list[object]] = {"All accepted": [], "Minimal": ["--minimal"], "Top ten": ["--top", TOP]}
    lists, seconds = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "train.csv"
        pd.concat([rows.X, rows.y], axis=1).to_csv(path, index=False)
        command = [options.shadowsel, "select", path, "--target", "y", "--format", "json", "--seed", seed]
        for name, more in flags.items():
            seconds[name], result = execute(
                [*command, "--threads", options.threads, *more], options.threads, 600
            )
            accepted = [each["name"] for each in result["features"] if each["decision"] == "accepted"]
            lists[name] = [step["feature"] for step in result["minimal"]["steps"]] if more else accepted
    return lists, seconds


def peers_lists(rows: Rows, name: str, options: argparse.Namespace) -> dict[str, list[str]]:
    path = None if options.keep is None else options.keep / f"{name}.json"
    if path is not None and path.exists():
        return dict(json.loads(path.read_text()))
    lists = {peer: choose(rows, options.threads) for peer, choose in PEERS.items()}
    if path is not None:
        path.write_text(json.dumps(lists))
    return lists


def measure(path: Path, target: str, options: argparse.Namespace) -> pd.DataFrame:
    """A row of figures for each fold."""
    figures = []
    for fold, (train, test) in enumerate(Rows.read(path, target).folds(options.repeats)):
        lists, seconds = ours(train, fold, options)
        lists |= peers_lists(train, f"{path.stem}-{fold}", options)
        start = time.perf_counter()
        train.fit(list(train.X), options.threads)
        one_fit = time.perf_counter() - start
        added = max(seconds["Minimal"], seconds["Top ten"]) - seconds["All accepted"]
        row = {
            name: roc_auc_score(
                test.y, train.fit(columns, options.threads).predict_proba(test.X[columns])[:, 1]
            )
            for name, columns in lists.items()
        }
        row |= {"accepted": len(lists["All accepted"]), "minimal": len(lists["Minimal"])}
        figures.append(row | {"selections": added / seconds["All accepted"], "fits": added / one_fit})
    return pd.DataFrame(figures)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m compare.short_lists", description=__doc__)
    add = parser.add_argument
    add("tables", nargs="+", help="each as FILE:TARGET")
    add("--repeats", type=int, default=3, help="how often the rows are dealt into five folds")
    add("--shadowsel", type=Path, default=ROOT / "target/release/shadowsel", help="our program")
    add("--keep", type=Path, help="a folder in which the peers' lists are kept for the next run")
    add("--threads", type=int, default=2)
    options = parser.parse_args()

    methods = ["All accepted", "Minimal", "Top ten", *PEERS]
    print(f"| Table | Accepted | In the minimal list | {' | '.join(methods)} | Selections | LightGBM fits |")
    print("|---" + "|--:" * (len(methods) + 4) + "|")
    for path, _, target in (table.rpartition(":") for table in options.tables):
        figures = measure(Path(path), target, options)
        means, lengths = figures.mean(), figures["minimal"]
        cells = [f"{means['accepted']:.0f}", f"{lengths.median():.0f} ({lengths.min()} to {lengths.max()})"]
        cells += [f"{means[method]:.4f}" for method in methods]
        cells += [f"{means['selections']:.1f}", f"{means['fits']:.1f}"]
        print(f"| {Path(path).stem} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
