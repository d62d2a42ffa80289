"""The runs and models behind a release's stored files."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import HistGradientBoostingClassifier
from tables import select, table

from shadowsel import BorutaSelector

# This fills the optional parts of a result, and its few trials leave a feature tentative.
RESULT_RUN = (
    "classes-groups --importance shap --groups subject --keep noise3 --trials 8 --repeats 2 --minimal"
)
MODEL_TABLE = "classes-categories-missing"
STORED_TRIALS = 4


class LeastSquares(RegressorMixin, BaseEstimator):
    """A user's estimator. A checkpoint holds a digest of the parameters, and a library's would change."""

    fits = 0

    def fit(self, X: Any, y: Any) -> "LeastSquares":
        LeastSquares.fits += 1
        self.slopes_ = np.linalg.lstsq(np.c_[X, np.ones(len(X))], y, rcond=None)[0]
        return self

    def predict(self, X: Any) -> Any:
        return np.c_[X, np.ones(len(X))] @ self.slopes_


def features_and_target(name: str) -> tuple[pd.DataFrame, pd.Series]:
    X = table(name)
    y = X.pop("y")
    return X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category")), y


def fitted_model() -> HistGradientBoostingClassifier:
    model = HistGradientBoostingClassifier(max_iter=2, max_depth=3, categorical_features="from_dtype")
    return model.fit(*features_and_target(MODEL_TABLE))


def with_estimator(checkpoint: Path) -> Any:
    # With one thread no trial is run ahead and dropped, so fits can be counted.
    selector = BorutaSelector(LeastSquares(), checkpoint=checkpoint, n_jobs=1)
    return json.loads(selector.fit(*features_and_target("numbers")).to_json())


# Each runs to its end with the checkpoint that it is given, and returns the result.
CHECKPOINT_RUNS = {
    "default": lambda checkpoint: select("classes --checkpoint", checkpoint),
    "strict": lambda checkpoint: select("numbers --strict --checkpoint", checkpoint),
    "estimator": with_estimator,
}


def first_trials(result: Any) -> Any:
    histories = [feature["history"][:STORED_TRIALS] for feature in result["features"]]
    return {"histories": histories, "shadows": result["shadows"][:STORED_TRIALS]}
