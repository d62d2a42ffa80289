"""Times SHAP against a background and interaction values, conversion included.

Arguments: TABLE THREADS REPEATS MODEL MODE PEER. shap's time grows in step with the rows, so its interaction
values are timed on the first few and scaled up.
"""

import json
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

import shadowsel

from ..timing import repeat, timed
from .tables import read

BACKGROUND_ROWS = 100
ROWS_FOR_SHAPS_INTERACTIONS = 30


def fitted(kind: str, x: Any, y: Any, threads: int) -> Any:
    if kind == "xgboost":
        from xgboost import XGBClassifier

        return XGBClassifier(n_estimators=300, max_depth=6, n_jobs=threads).fit(x, y)
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(100, max_depth=12, random_state=0).fit(x, y)


def their_values(peer: str, model: Any, x: Any, background: Any) -> Callable[[], Any]:
    if peer == "xgboost":
        from xgboost import DMatrix

        return lambda: model.get_booster().predict(DMatrix(x), pred_interactions=True)[:, :-1, :-1]
    if peer == "woodelf":
        from woodelf import WoodelfExplainer

        return lambda: WoodelfExplainer(model, background).shap_values(x, verbose=False)
    from shap import TreeExplainer

    if background is None:
        return lambda: TreeExplainer(model).shap_interaction_values(x[:ROWS_FOR_SHAPS_INTERACTIONS])

    def against_background() -> Any:
        explainer = TreeExplainer(model, background)
        # In this mode shap rounds each threshold to the nearest float32, which can send a row another way
        # than the model does. Rounded down, they part float32 rows as the model's own do.
        exact = explainer.model.thresholds
        nearest = exact.astype(np.float32)
        below = np.nextafter(nearest, np.float32(-np.inf))
        explainer.model.thresholds = np.where(nearest > exact, below, nearest).astype(exact.dtype)
        return explainer.shap_values(x, check_additivity=False)

    return against_background


def main(table: str, threads: str, repeats: str, kind: str, mode: str, peer: str) -> None:
    features, y = read(table)
    x = features.to_pandas()
    model = fitted(kind, x, y.to_numpy(), int(threads))
    some = x.sample(min(BACKGROUND_ROWS, len(x)), random_state=0)
    background = {"some": some, "all": x, "interactions": None}[mode]

    def our_values() -> Any:
        explainer = shadowsel.TreeExplainer(model, background, max_samples=None, n_jobs=int(threads))
        return explainer.shap_interaction_values(x) if background is None else explainer.shap_values(x)

    explain = their_values(peer, model, x, background)
    theirs, (expected, *_) = repeat(lambda _: timed(explain), int(repeats))
    ours, _ = repeat(lambda _: (timed(our_values)[0], None), int(repeats))
    theirs["seconds"] *= len(x) / len(expected)
    theirs["version"] = import_module(peer).__version__
    outputs = model.predict(x, output_margin=True) if kind == "xgboost" else model.predict_proba(x)
    gap = float(np.abs(our_values()[: len(expected)] - expected).max() / np.ptp(outputs))
    print(json.dumps({"ours": ours, "theirs": theirs, "gap": gap}))


if __name__ == "__main__":
    main(*sys.argv[1:])
