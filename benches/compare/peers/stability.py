"""Runs integrated path stability selection at its defaults. Arguments: TABLE RATE THREADS SEED."""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from ipss import ipss


def select(table: Path, rate: float, threads: int, seed: int) -> list[str]:
    """The table holds numbers without gaps, and then a target that is a number or has two classes."""
    with table.open(newline="") as file:
        names, *rows = csv.reader(file)
    x = np.array([row[:-1] for row in rows], dtype=float)
    classes, codes = np.unique([row[-1] for row in rows], return_inverse=True)
    y = codes if len(classes) == 2 else classes.astype(float)[codes]
    # ipss takes no seed, and draws its subsamples from numpy's global generator.
    np.random.seed(seed)  # noqa: NPY002
    return [names[column] for column in ipss(x, y, target_fdr=rate, n_jobs=threads)["selected_features"]]


if __name__ == "__main__":
    table, rate, threads, seed = sys.argv[1:]
    print(json.dumps({"accepted": select(Path(table), float(rate), int(threads), int(seed))}))
