"""Times both `TreeExplainer`s on 100 full scikit-learn trees. Arguments: TABLE THREADS REPEATS."""

import json
import sys

import numpy as np
import shap
from sklearn.ensemble import RandomForestClassifier

import shadowsel

from ..timing import repeat, timed
from .tables import read


def main(table: str, threads: str, repeats: str) -> None:
    x, y = read(table)
    rows = x.to_pandas()
    forest = RandomForestClassifier(100, random_state=0).fit(rows, y.to_numpy())
    theirs, expected = repeat(
        lambda _: timed(lambda: shap.TreeExplainer(forest).shap_values(rows)), int(repeats)
    )
    ours, values = repeat(
        lambda _: timed(lambda: shadowsel.TreeExplainer(forest, n_jobs=int(threads)).shap_values(rows)),
        int(repeats),
    )
    gap = float(np.abs(values[0] - expected[0]).max())
    print(json.dumps({"ours": ours, "theirs": theirs | {"version": shap.__version__}, "gap": gap}))


if __name__ == "__main__":
    main(*sys.argv[1:])
