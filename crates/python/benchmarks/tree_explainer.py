"""Time TreeExplainer against shap's on 100 full scikit-learn trees, conversion included.

Usage: python tree_explainer.py TABLE.csv [THREADS]. The table's last column holds the classes.
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import shap
from sklearn.ensemble import RandomForestClassifier

from shadowsel import TreeExplainer


def timed(work: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    """The median seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def main(path: str, threads: str = "2") -> None:
    table = pd.read_csv(path)
    rows = table.iloc[:, :-1]
    forest = RandomForestClassifier(100, random_state=0).fit(rows, table.iloc[:, -1])
    baseline, expected = timed(lambda: shap.TreeExplainer(forest).shap_values(rows), 1)
    print(f"shap: {baseline:.2f} s")
    for dtype in ("float64", "float32"):
        build = partial(TreeExplainer, forest, n_jobs=int(threads), dtype=dtype)
        seconds, values = timed(lambda build=build: build().shap_values(rows), 5)
        setup, explainer = timed(build, 5)
        one_row, _ = timed(partial(explainer.shap_values, rows.to_numpy()[:1]), 51)
        print(
            f"{dtype}: {seconds:.3f} s ({baseline / seconds:.0f} times as fast), of which {setup:.3f} s to "
            f"convert; largest difference {np.abs(values - expected).max():.0e}; "
            f"one row {one_row * 1e3:.1f} ms"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
