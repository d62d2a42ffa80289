"""Small tables whose relevant columns are known."""

from pathlib import Path

import numpy as np
import pandas as pd

DATASETS = Path(__file__).parents[3] / "datasets"
QUICK = {"trees": 20, "n_trials": 15, "n_jobs": 1}


def planted(rows=200, noise=4, seed=0):
    """y is a + b and a little noise; the other columns, which come first, play no part."""
    random = np.random.default_rng(seed)
    names = [*(f"n{place}" for place in range(noise)), "a", "b"]
    X = pd.DataFrame(random.normal(size=(rows, len(names))), columns=names)
    return X, (X.a + X.b + random.normal(scale=0.1, size=rows)).rename("y")


def mixed(rows=240, seed=0):
    """y depends on two of four text levels, and on whether a number is missing."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "noise": random.normal(size=rows),
            "level": random.choice(list("abcd"), rows),
            "colour": pd.Categorical(random.choice(["red", "green", "blue"], rows)),
            "count": pd.array(
                np.where(random.random(rows) < 0.5, None, random.integers(9, size=rows)), "Int64"
            ),
        }
    )
    return X, (X.level.isin(["a", "c"]) * 1.0 + X["count"].isna() * 1.25).rename("y")
