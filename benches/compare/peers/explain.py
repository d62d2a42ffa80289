"""Fits a model, and times a peer's SHAP values of it. Arguments: TOOL TABLE FOLDER THREADS REPEATS.

The folder gets the model, the peer's values, and exact values of the first rows.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..timing import repeat, timed
from .exact import Tree, exact_values
from .tables import read

EXACT_ROWS = 8


class Peer(NamedTuple):
    version: str
    trees: list[Tree]
    outputs: Any
    explain: Callable[[], Any]


def with_shap(x: Any, y: Any, threads: int, model: Path) -> Peer:
    import shap
    from sklearn.ensemble import RandomForestRegressor

    # On classes 0 and 1 this splits as a classifier does, and shap has one output to explain, as we do.
    forest = RandomForestRegressor(100, max_features="sqrt", random_state=0, n_jobs=threads).fit(x, y)
    trees = [
        Tree(
            left=tree.children_left.tolist(),
            right=tree.children_right.tolist(),
            feature=tree.feature.tolist(),
            threshold=tree.threshold.tolist(),
            cover=tree.weighted_n_node_samples.tolist(),
            value=(tree.value.ravel() / len(forest)).tolist(),
        )
        for tree in (estimator.tree_ for estimator in forest)
    ]
    model.write_text(json.dumps([tree._asdict() for tree in trees]))

    def explain() -> Any:
        return shap.TreeExplainer(forest).shap_values(x, check_additivity=False)

    return Peer(f"{shap.__version__} (it has one thread)", trees, forest.predict(x), explain)


def with_xgboost(x: Any, y: Any, threads: int, model: Path) -> Peer:
    import xgboost

    rows = xgboost.DMatrix(x, y, nthread=threads)
    settings = {"objective": "binary:logistic", "max_depth": 6, "eta": 0.1, "nthread": threads}
    booster = xgboost.train(settings, rows, 300)
    booster.save_model(model)
    trees = []
    for tree in json.loads(model.read_text())["learner"]["gradient_booster"]["model"]["trees"]:
        # A leaf's condition is its value. A split sends left what is strictly below its condition.
        conditions = np.array(tree["split_conditions"], np.float32)
        trees.append(
            Tree(
                left=tree["left_children"],
                right=tree["right_children"],
                feature=tree["split_indices"],
                threshold=np.nextafter(conditions, np.float32(-np.inf)).tolist(),
                cover=np.array(tree["sum_hessian"], np.float32).tolist(),
                value=conditions.tolist(),
            )
        )
    outputs = booster.predict(rows, output_margin=True)
    return Peer(
        xgboost.__version__, trees, outputs, lambda: booster.predict(rows, pred_contribs=True)[:, :-1]
    )


def main(tool: str, table: str, folder: str, threads: str, repeats: str) -> None:
    features, classes = read(table)
    x = features.to_numpy(order="c")
    prepare = {"shap": with_shap, "xgboost": with_xgboost}[tool]
    peer = prepare(x, classes.to_numpy(), int(threads), Path(folder, "model.json"))
    figures, values = repeat(lambda _: timed(peer.explain), int(repeats))
    exact = exact_values(peer.trees, x[:EXACT_ROWS])
    np.savez(Path(folder, "values.npz"), theirs=values[0], exact=exact, output_range=np.ptp(peer.outputs))
    print(json.dumps(figures | {"version": peer.version}))


if __name__ == "__main__":
    main(*sys.argv[1:])
