"""Writes scores.json: held-out scores of scikit-learn and LightGBM, at the settings of our learners.

Run it from the repository's root. For another table, give `FILE TARGET OUTPUT`, and name that output in
PEER_SCORES when running the test.
"""

import json
import sys
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import sklearn
from sklearn import ensemble

FOLDS = 5


def peers(has_classes: bool, seed: int) -> dict[str, sklearn.base.BaseEstimator]:
    kind = "Classifier" if has_classes else "Regressor"
    shared = {"max_depth": 6, "learning_rate": 0.1, "min_samples_leaf": 20}
    return {
        "scikit-learn forest": getattr(ensemble, f"RandomForest{kind}")(
            max_features="sqrt", random_state=seed
        ),
        "scikit-learn boosting": getattr(ensemble, f"HistGradientBoosting{kind}")(
            **shared, max_leaf_nodes=64, l2_regularization=1, early_stopping=False
        ),
        "LightGBM boosting": getattr(lightgbm, f"LGBM{kind}")(
            max_depth=6,
            learning_rate=0.1,
            min_child_samples=20,
            num_leaves=64,
            reg_lambda=1,
            n_jobs=1,
            verbose=-1,
        ),
    }


def case(file: str, target: str, repeats: int) -> dict[str, object]:
    table = pd.read_csv(file).dropna(subset=target)
    x, y = table.drop(columns=target).to_numpy(np.float32), table[target].to_numpy()
    has_classes = len(set(y)) == 2
    scores: dict[str, list[float]] = {}
    for repeat in range(repeats):
        # The test deals rows into folds by the same formula.
        folds = np.array([(row + 1) ** 2 * (2 * repeat + 1) * 2654435761 % 2**32 for row in range(len(y))])
        folds = folds * FOLDS >> 32
        for fold in range(FOLDS):
            for name, model in peers(has_classes, repeat * FOLDS + fold).items():
                model.fit(x[folds != fold], y[folds != fold])
                scores.setdefault(name, []).append(100 * model.score(x[folds == fold], y[folds == fold]))
    means = {name: round(float(np.mean(values)), 2) for name, values in scores.items()}
    return {"file": file, "target": target, "repeats": repeats, "scores": means}


if len(sys.argv) > 1:
    cases, output = [case(sys.argv[1], sys.argv[2], 2)], Path(sys.argv[3])
else:
    tables = {"ozone": "V4", "boston": "medv", "cancer": "diagnosis"}
    cases = [case(f"datasets/{name}.csv", target, 4) for name, target in tables.items()]
    output = Path(__file__).with_suffix(".json")
versions = {"scikit-learn": sklearn.__version__, "LightGBM": lightgbm.__version__}
output.write_text(json.dumps({"versions": versions, "cases": cases}, indent=2) + "\n")
