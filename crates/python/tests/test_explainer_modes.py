"""Backgrounds, scales, interactions and shap's other arguments, against shap and the models' libraries."""

import pickle
from pathlib import Path

import lightgbm
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import shap
import xgboost
from catboost import CatBoostClassifier, CatBoostRegressor, Pool
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble

from shadowsel import TreeExplainer, save_model

RANDOM = np.random.default_rng(0)
FULL = pd.DataFrame(RANDOM.normal(size=(300, 4)).astype(np.float32).astype(float), columns=list("abcd"))
NUMBER = FULL.a * FULL.b + FULL.c + RANDOM.normal(size=300) / 3
X, TWO, THREE = FULL.mask(RANDOM.random(FULL.shape) < 0.1), (NUMBER > 0) * 1, np.digitize(NUMBER, [-0.5, 0.5])
SMALL = {"n_estimators": 8, "max_depth": 4}
QUIET = {**SMALL, "verbose": False, "allow_writing_files": False}


@pytest.fixture(scope="module")
def booster():
    return xgboost.XGBClassifier(**SMALL).fit(X, TWO)


def close(ours, theirs, tolerance=2e-6):
    assert np.shape(ours) == np.shape(theirs)
    assert_allclose(ours, theirs, rtol=0, atol=tolerance)


@pytest.mark.parametrize(
    ("model", "y", "outputs"),
    [
        (lightgbm.LGBMClassifier(**SMALL, verbose=-1), TWO, ["raw", "probability", "log_loss"]),
        (lightgbm.LGBMClassifier(**SMALL, verbose=-1), THREE, ["raw"]),
        (lightgbm.LGBMRegressor(**SMALL, verbose=-1), NUMBER, ["raw", "log_loss"]),
        (ensemble.RandomForestClassifier(**SMALL, random_state=0), THREE, ["raw", "probability"]),
        (ensemble.HistGradientBoostingClassifier(max_iter=5), TWO, ["raw", "predict_proba"]),
    ],
)
def test_values_against_a_background_are_shaps(model, y, outputs):
    model.fit(X, y)
    for output in outputs:
        theirs, ours = (kind(model, X[:60], output) for kind in (shap.TreeExplainer, TreeExplainer))
        close(ours.shap_values(X[60:90], y[60:90]), theirs.shap_values(X[60:90], np.asarray(y[60:90], float)))
        expected = [
            it.expected_value(1) if output == "log_loss" else it.expected_value for it in (ours, theirs)
        ]
        close(*expected)


def test_a_large_background_is_sampled_as_in_shap_unless_told_otherwise():
    model = lightgbm.LGBMRegressor(**SMALL, verbose=-1).fit(X, NUMBER)
    with pytest.warns(UserWarning, match="a random 100 are used"):
        sampled = TreeExplainer(model, X)
    close(sampled.shap_values(X[:9]), shap.TreeExplainer(model, X).shap_values(X[:9]))
    masker = shap.maskers.Independent(X, max_samples=300)
    for whole in (TreeExplainer(model, masker), TreeExplainer(model, X[list("dcba")], max_samples=None)):
        close(whole.shap_values(X[:9]), shap.TreeExplainer(model, masker).shap_values(X[:9]))
    assert TreeExplainer(model, shap.kmeans(FULL, 5)).data.shape == (5, 4)


def test_probabilities_of_three_classes_with_categories_add_up_to_the_librarys():
    table = X.assign(kind=pd.Categorical(np.array(list("pqr"))[THREE]).map(str)[RANDOM.permutation(300)])
    model = xgboost.XGBClassifier(**SMALL, enable_categorical=True).fit(table, THREE)
    explained = TreeExplainer(model, table[:40], "probability")(table[40:70])
    close(explained.values.sum(axis=1) + explained.base_values, model.predict_proba(table[40:70]))
    losses = TreeExplainer(model, table[:40], "log_loss")(table, THREE)
    close(
        losses.values.sum(axis=1) + losses.base_values, -np.log(model.predict_proba(table)[range(300), THREE])
    )


def test_interaction_values_are_xgboosts_and_shaps(booster):
    matrix, ours = xgboost.DMatrix(X), TreeExplainer(booster)
    expected = booster.get_booster().predict(matrix, pred_interactions=True)[:, :-1, :-1]
    close(ours.shap_interaction_values(matrix), expected)
    close(ours.shap_interaction_values(X[list("dcba")].assign(e=1))[:, 3::-1, 3::-1], expected)
    close(ours.mean_abs_interactions(X), np.abs(expected).mean(axis=0))
    forest = ensemble.RandomForestClassifier(5, max_depth=9, random_state=0).fit(X, THREE)
    close(*(kind(forest).shap_interaction_values(X[:20]) for kind in (TreeExplainer, shap.TreeExplainer)))
    against = TreeExplainer(forest, X[:50])
    close(against.shap_interaction_values(X).sum(axis=2), against.shap_values(X), 1e-12)


def test_an_output_too_large_for_memory_is_refused_with_advice():
    wide = np.zeros((40, 100_000), np.float32)
    explainer = TreeExplainer(ensemble.ExtraTreesRegressor(1).fit(wide[:2], [0, 1]))
    with pytest.raises(MemoryError, match="mean size of each pair"):
        explainer.shap_interaction_values(wide)


def test_tree_limit_is_xgboosts(booster):
    ours = TreeExplainer(booster)
    whole = ours.expected_value
    expected = booster.get_booster().predict(xgboost.DMatrix(X), pred_contribs=True, iteration_range=(0, 3))
    close(ours.shap_values(X, tree_limit=3), expected[:, :-1])
    close(ours.expected_value, expected[0, -1])
    ours.shap_values(X)
    assert ours.expected_value == whole


def test_check_additivity_checks(booster):
    ours = TreeExplainer(booster)
    ours.assert_additivity(ours.shap_values(X, check_additivity=True), booster.predict(X, output_margin=True))
    ours.expected_value += 0.01
    with pytest.raises(ValueError, match="additivity check failed"):
        ours.shap_values(X)
    assert ours.shap_values(X, check_additivity=False).shape == X.shape


@pytest.mark.parametrize("max_features", [1.0, 0.5])
def test_an_isolation_forest_is_explained_as_in_shap(max_features):
    model = ensemble.IsolationForest(n_estimators=9, max_features=max_features, random_state=0).fit(FULL)
    ours, theirs = TreeExplainer(model), shap.TreeExplainer(model)
    close(ours.shap_values(FULL), theirs.shap_values(FULL))
    close(ours.expected_value, theirs.expected_value)


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (CatBoostClassifier(**QUIET), TWO),
        (CatBoostClassifier(**QUIET, nan_mode="Max"), THREE),
        (CatBoostRegressor(**QUIET), NUMBER),
        (CatBoostClassifier(**QUIET, grow_policy="Lossguide"), THREE),
    ],
)
def test_catboosts_values_are_its_own(model, y, tmp_path):
    expected = model.fit(X, y).get_feature_importance(Pool(X), type="ShapValues")
    expected = expected if expected.ndim == 2 else expected.transpose(0, 2, 1)
    save_model(model, tmp_path / "model.json")
    for ours in (TreeExplainer(model), TreeExplainer(tmp_path / "model.json")):
        close(ours.shap_values(X), expected[:, :-1])
        close(ours.expected_value, expected[0, -1])
    if y is not NUMBER:
        chances = TreeExplainer(model, X[:20], "predict_proba")(Pool(X))
        close(chances.values.sum(axis=1) + chances.base_values, model.predict_proba(X))


def test_a_pool_with_its_columns_in_another_order_is_refused():
    model = CatBoostRegressor(**QUIET).fit(X, NUMBER)
    close(TreeExplainer(model).shap_values(Pool(X.to_numpy())), TreeExplainer(model).shap_values(X))
    turned = Pool(X[X.columns[::-1]])
    with pytest.raises(ValueError, match="the Pool has other feature names"):
        TreeExplainer(model).shap_values(turned)
    with pytest.raises(ValueError, match="the Pool has other feature names"):
        TreeExplainer(model, turned)


def test_catboosts_depthwise_trees_add_up_to_its_predictions():
    # CatBoost's own SHAP values of this model do not.
    model = CatBoostRegressor(**QUIET, grow_policy="Depthwise").fit(X, NUMBER)
    ours = TreeExplainer(model)
    close(ours.shap_values(X).sum(axis=1) + ours.expected_value, model.predict(X), 1e-12)


def test_shaps_plots_take_interactions_and_probabilities(booster):
    ours = TreeExplainer(booster, X[:30], feature_names=list("ABCD"))
    shap.summary_plot(ours.shap_interaction_values(FULL[:30]), FULL[:30], show=False)
    assert {axes.get_title() for axes in plt.gcf().axes} >= set("abcd")
    plt.close("all")
    assert ours(FULL[:30], interactions=True).shape == (30, 4, 4)
    shap.plots.beeswarm(ours(FULL[:30].to_numpy()), show=False)
    assert {label.get_text() for label in plt.gcf().axes[0].get_yticklabels()} == set("ABCD")
    plt.close("all")


def test_a_pickle_keeps_the_background_and_the_scale(booster):
    ours = TreeExplainer(booster, X[:30], "log_loss")
    assert_array_equal(pickle.loads(pickle.dumps(ours)).shap_values(X, TWO), ours.shap_values(X, TWO))
    # It holds the model of import's shadowsel-v2.json, the background [[30], [60]] and "probability".
    stored = pickle.loads((Path(__file__).parent / "fixtures/explainer-2.pickle").read_bytes())
    low, high = 1 / (1 + np.exp([0.5, -2.5]))
    close(stored.shap_values([50.0]), [(high - low) / 2], 1e-12)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda model: TreeExplainer(model, model_output="probability"), "needs background rows"),
        (lambda model: TreeExplainer(model, X[:5], "margin"), "model_output is 'margin'"),
        (lambda model: TreeExplainer(model, X[:5], "raw", "tree_path_dependent"), "takes no data"),
        (lambda model: TreeExplainer(model, X[:0]), "background has no rows"),
        (lambda model: TreeExplainer(model, X, max_samples=0), "max_samples is 0"),
        (lambda model: TreeExplainer(model, shap.maskers.Partition(FULL[:9])), "Partition masker"),
        (lambda model: TreeExplainer(model, link=shap.links.logit), "model_output"),
        (lambda model: TreeExplainer(model, feature_names=["a"]), "has 1 names"),
        (lambda model: TreeExplainer(model).shap_values(X, approximate=True), "approximate=True"),
        (lambda model: TreeExplainer(model).shap_values(X, tree_limit=0), "tree_limit is 0"),
        (lambda model: TreeExplainer(model).shap_values(xgboost.DMatrix(X[list("dcba")])), "another order"),
        (lambda model: TreeExplainer(model)(xgboost.DMatrix(X[list("dcba")])), "another order"),
        (lambda model: TreeExplainer(model, X[:5], "log_loss").shap_values(X), "give them as y"),
        (lambda model: TreeExplainer(model, X[:5], "log_loss").shap_values(X, THREE), "from 0 to 1"),
        (lambda model: TreeExplainer(model, X[:5], "log_loss").shap_values(X, TWO[:3]), "3 for 300 rows"),
        (lambda model: TreeExplainer(model, X[:5], "probability").shap_interaction_values(X), '"raw"'),
        (lambda model: TreeExplainer(model).model, "keep the model that you gave"),
        (
            lambda _: TreeExplainer(xgboost.XGBRegressor(**SMALL).fit(X, NUMBER), X[:5], "probability"),
            "number",
        ),
        (
            lambda _: TreeExplainer(
                CatBoostRegressor(**QUIET, grow_policy="Lossguide").fit(FULL.assign(e=THREE), NUMBER, ["e"])
            ),
            "categories",
        ),
    ],
)
def test_what_cannot_be_done_is_refused_with_a_sentence(booster, call, words):
    with pytest.raises((ValueError, AttributeError), match=words):
        call(booster)
