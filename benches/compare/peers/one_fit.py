"""Times one default LightGBM fit, or our selector, on a table in memory.

Arguments: TOOL THREADS, and then a file with the columns `weight` and `y`, or KIND ROWS COLUMNS. As the TOOL,
a path that ends in .parquet or .feather saves the table there.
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


def dense(rows: int, columns: int) -> tuple[Any, Any, None]:
    """In float32: one strong column, a pair, a periodic one and sixteen weak ones."""
    random = np.random.default_rng(0)
    x = random.standard_normal((rows, columns), dtype=np.float32)
    score = x[:, 0] + x[:, 1] * x[:, 2] + np.sin(2 * x[:, 3]) + 0.3 * x[:, 4:RELEVANT].sum(axis=1)
    return x, score + random.standard_normal(rows) > 0, None


def name(column: int) -> str:
    return f"{'rel' if column < RELEVANT else 'noise'}{column}"


def save(x: Any, y: Any, path: str) -> None:
    import polars as pl

    table = pl.DataFrame(x, schema=[name(column) for column in range(x.shape[1])]).with_columns(y=y)
    (table.write_parquet if path.endswith(".parquet") else table.write_ipc)(path)


def main(tool: str, threads: str, table: str, *shape: str) -> None:
    x, y, weights = {"sparse": sparse, "dense": dense}[table](*map(int, shape)) if shape else from_file(table)
    if tool.endswith((".parquet", ".feather")):
        return save(x, y, tool)
    if tool == "lightgbm":
        from lightgbm import LGBMClassifier

        model = LGBMClassifier(n_jobs=int(threads), verbose=-1)
    else:
        from shadowsel import BorutaSelector

        model = BorutaSelector(n_jobs=int(threads))
    seconds, _ = timed(lambda: model.fit(x, y, sample_weight=weights))
    chosen = np.flatnonzero([] if tool == "lightgbm" else model.get_support())
    print(json.dumps({"accepted": [name(column) for column in chosen], "fit_seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
