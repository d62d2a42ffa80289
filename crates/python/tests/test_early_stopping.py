"""Labels and offsets reach the rows by which an estimator stops, as its library would pass them."""

import numpy as np
import pytest
from catboost import CatBoost, CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tables import planted
from xgboost import XGBRegressor

from shadowsel import BorutaSelector, TreeExplainer

pytestmark = pytest.mark.filterwarnings("ignore::shadowsel.SelectionWarning")


def scores(model, X, y, importance="shap", **fit):
    return BorutaSelector(model, importance=importance, n_trials=3, n_jobs=1).fit(X, y, **fit).history_


@pytest.mark.parametrize("labels", [[1, 2], ["no", "yes"], [100_000, 200_000, 300_000]])
def test_lightgbm_stops_alike_under_any_labels(labels):
    X, y = planted(300)
    numbers = np.digitize(y, [0, 1][: len(labels) - 1])

    def model(first):
        return LGBMClassifier(n_estimators=20, early_stopping_rounds=3, class_weight={first: 3.0}, n_jobs=1)

    np.testing.assert_array_equal(
        scores(model(labels[0]), X, np.array(labels)[numbers]), scores(model(0), X, numbers)
    )


@pytest.mark.parametrize(
    ("make", "argument"),
    [(XGBRegressor, "base_margin"), (LGBMRegressor, "init_score"), (CatBoostRegressor, "baseline")],
)
def test_an_offset_reaches_the_rows_that_are_held_out(make, argument):
    """Without its offset, a held-out row gets worse with every round."""
    X, y = planted(300)
    model = make(n_estimators=20, learning_rate=0.3, early_stopping_rounds=2)
    rounds = []

    def note(fitted, *_):
        rounds.append(getattr(fitted, "best_iteration_", None) or getattr(fitted, "best_iteration", 0))
        return fitted.feature_importances_

    scores(model, X, -y, note, **{argument: -2 * y.to_numpy()})
    assert min(rounds) >= 8


def test_catboosts_other_shapes_of_tree_get_exact_values():
    X, y = planted(200)
    model = CatBoostRegressor(iterations=10, grow_policy="Lossguide", thread_count=1)
    selector = BorutaSelector(model, importance="shap", sample="all", n_trials=3).fit(X, y)
    exact = scores(
        model, X, y, lambda fitted, rows, _: np.abs(TreeExplainer(fitted).shap_values(rows)).mean(axis=0)
    )
    np.testing.assert_allclose(selector.history_, exact, rtol=1e-4, atol=1e-7)


@pytest.mark.parametrize(
    "model",
    [
        CatBoost({"loss_function": "MultiClass", "iterations": 5}),
        CatBoostClassifier(5, classes_count=5),
        CatBoostRegressor(5, eval_fraction=0.2, early_stopping_rounds=2),
        CatBoostRegressor(5, grow_policy="Depthwise"),
    ],
)
def test_catboost_in_its_rarer_forms(model):
    X, y = planted()
    X["kind"] = list("uvwx") * 50
    selector = BorutaSelector(model, n_trials=3, n_jobs=1).fit(X, np.digitize(y, [-1, 1]) + 1)
    assert X.columns[selector.feature_importances_.argmax()] in ("a", "b")


def test_early_stopping_within_a_pipeline_is_refused_by_name():
    pipeline = make_pipeline(StandardScaler(), XGBRegressor(early_stopping_rounds=2))
    with pytest.raises(ValueError, match="'xgbregressor' stops early"):
        BorutaSelector(pipeline).fit(*planted())


def test_a_column_that_only_follows_an_offset_is_not_accepted():
    X, _ = planted(600)
    random = np.random.default_rng(0)
    exposure = random.normal(size=600)
    X["follower"], counts = exposure + random.normal(size=600) / 3, random.poisson(np.exp(exposure + X.a / 2))
    model = LGBMRegressor(objective="poisson", n_estimators=20, n_jobs=1)
    accepted = BorutaSelector(model, n_trials=20).fit(X, counts, init_score=exposure).accepted_
    assert {"a", "follower"} & set(accepted) == {"a"}
