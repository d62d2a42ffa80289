"""Times a peer's forest of full trees. Arguments: TOOL TABLE TREES THREADS REPEATS."""

import json
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.metadata import version
from typing import Any

import numpy as np
import polars as pl

from ..timing import repeat, timed
from .tables import as_categories, read

PACKAGES = {"onedal": "scikit-learn-intelex", "sklearn": "scikit-learn", "pyfru": "pyfru"}
WARM_UP_ROWS = 100

Layout = Callable[[Any], Any]
ARRAYS: list[Layout] = [lambda x: x.to_numpy(order="c"), lambda x: x.to_numpy(order="fortran")]
FRAMES: list[Layout] = [lambda x: x.rechunk(), lambda x: x.cast(pl.Float64).rechunk()]


def fit(tool: str, trees: int, threads: int, x: Any, y: Any) -> Any:
    if tool == "pyfru":
        forest = import_module(tool).RandomForestClassifier(
            trees, calculate_importance=True, seed=0, threads=threads
        )
        forest.fit(x, y)
        forest.importance()
        return forest
    module = import_module("sklearnex.ensemble" if tool == "onedal" else "sklearn.ensemble")
    forest = module.RandomForestClassifier(trees, random_state=0, n_jobs=threads).fit(x, y)
    if tool == "onedal" and not hasattr(forest, "_onedal_estimator"):
        raise RuntimeError("oneDAL left the fit to scikit-learn")
    return forest


def main(tool: str, table: str, trees: str, threads: str, repeats: str) -> None:
    x, classes = read(table)
    layouts, y = (
        (FRAMES, as_categories(classes).rechunk()) if tool == "pyfru" else (ARRAYS, classes.to_numpy())
    )
    fit_to = partial(fit, tool, int(trees), int(threads))
    held_out, seen = (np.flatnonzero((np.arange(len(y)) % 4 == 3) == side) for side in (True, False))

    # The fits that measure accuracy also find the layout that the peer likes best.
    fit_to(layouts[0](x[:WARM_UP_ROWS]), y[:WARM_UP_ROWS])
    tries = [(*timed(partial(fit_to, layout(x[seen]), y[seen])), layout) for layout in layouts]
    _, forest, layout = min(tries, key=lambda attempt: attempt[0])
    predicted = np.asarray(forest.predict(layout(x[held_out]))).astype(int)

    fit_all = partial(fit_to, layout(x), y)
    figures, forests = repeat(lambda _: timed(fit_all), int(repeats))
    leaves = [tree.get_n_leaves() for tree in getattr(forests[0], "estimators_", [])]
    figures["leaves_a_tree"] = float(np.mean(leaves)) if leaves else None
    figures["accuracy"] = float(np.mean(predicted == classes.to_numpy()[held_out]))
    print(json.dumps(figures | {"version": version(PACKAGES[tool])}))


if __name__ == "__main__":
    main(*sys.argv[1:])
