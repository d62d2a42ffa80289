"""Times one default LightGBM fit, or our selector, on a table in memory.

Arguments: TOOL THREADS, and then a file with the columns `weight` and `y`, or the ROWS COLUMNS of a sparse
table.
"""

import json
import sys
from typing import Any

import numpy as np

from ..timing import timed

DENSITY = 0.001
RELEVANT = 20


def from_file(path: str) -> tuple[Any, Any, Any]:
    import pandas as pd

    x = pd.read_csv(path, engine="pyarrow")
    y, weights = x.pop("y"), x.pop("weight")
    return x.astype(dict.fromkeys(x.select_dtypes(exclude="number"), "category")), y, weights


def sparse(rows: int, columns: int) -> tuple[Any, Any, None]:
    """Like the weights of words in texts. Twenty words, each in one text of a hundred, move the class."""
    import scipy.sparse

    random = np.random.default_rng(0)
    telling = scipy.sparse.random(rows, RELEVANT, 0.01, rng=random)
    others = scipy.sparse.random(rows, columns - RELEVANT, DENSITY, rng=random)
    score = (telling != 0) @ np.resize([2.0, -2.0], RELEVANT) + random.logistic(size=rows)
    return scipy.sparse.hstack([telling, others], format="csr"), score > 0, None


def main(tool: str, threads: str, *table: str) -> None:
    x, y, weights = from_file(*table) if len(table) == 1 else sparse(*map(int, table))
    if tool == "lightgbm":
        from lightgbm import LGBMClassifier

        model = LGBMClassifier(n_jobs=int(threads), verbose=-1)
    else:
        from shadowsel import BorutaSelector

        model = BorutaSelector(n_jobs=int(threads))
    seconds, _ = timed(lambda: model.fit(x, y, sample_weight=weights))
    chosen = np.flatnonzero([] if tool == "lightgbm" else model.get_support())
    accepted = [f"{'rel' if column < RELEVANT else 'noise'}{column}" for column in chosen]
    print(json.dumps({"accepted": accepted, "fit_seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
