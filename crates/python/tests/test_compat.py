import pickle

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMRegressor
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from tables import mixed, planted
from xgboost import XGBClassifier

from shadowsel.compat import BorutaPy, BorutaShap, load_data


@pytest.mark.parametrize("native_forest", [True, False])
def test_a_boruta_py_script(native_forest, capsys):
    X, y = planted()
    forest = RandomForestClassifier(n_jobs=1, class_weight="balanced", max_depth=5, max_features=0.5)
    before = pickle.dumps(forest)
    boruta = BorutaPy(forest, 10, max_iter=15, verbose=2, random_state=1, native_forest=native_forest)
    assert boruta.fit(X.values, (y > 0.5).values) is boruta
    assert boruta.native_forest_ == native_forest
    assert pickle.dumps(forest) == before
    assert boruta.support_.tolist() == [False] * 4 + [True] * 2
    assert boruta.n_features_ == 2
    assert boruta.ranking_[4:].tolist() == [1, 1] and boruta.ranking_[:4].min() == 2
    assert boruta.importance_history_.shape[1] == 6 and not boruta.importance_history_[0].any()
    np.testing.assert_array_equal(boruta.transform(X.values), X[["a", "b"]])
    pd.testing.assert_frame_equal(boruta.transform(X, return_df=True), X[["a", "b"]])
    printed = capsys.readouterr().out
    assert printed.startswith("Iteration: \t1 / 15\nConfirmed: \t0\nTentative: \t6\nRejected: \t0\n")
    assert "Confirmed: \t2" in printed.split("BorutaPy finished running.")[1]


def test_weak_features_and_the_count_of_trials():
    X, y = planted()
    boruta = BorutaPy(RandomForestRegressor(max_depth=4), "auto", max_iter=4, random_state=0)
    assert boruta.fit_transform(X, y).shape == (200, 0)
    assert {"a", "b"} <= set(boruta.transform(X, weak=True, return_df=True))
    assert boruta.ranking_[4:].tolist() == [2, 2]
    assert len(boruta.importance_history_) == 4


def test_rejected_features_are_ranked_by_their_scores():
    class ByMean(LinearRegression):
        def fit(self, X, y):
            self.feature_importances_ = X.mean(axis=0).round(6)
            return self

    # Each column ties with its own shadow, so none has a hit.
    X = np.tile([[-1.0], [1.0]], (10, 4)) + [2, 4, 1, 3]
    boruta = BorutaPy(ByMean(), random_state=0).fit(X, np.arange(20.0))
    assert boruta.ranking_.tolist() == [4, 2, 5, 3]


def test_the_number_of_trees_reaches_other_estimators():
    counts = []

    class Counting(LGBMRegressor):
        def fit(self, X, y):
            counts.append(self.n_estimators)
            return super().fit(X, y)

    for n_estimators in (3, "auto"):
        BorutaPy(Counting(max_depth=20, n_jobs=1), n_estimators, max_iter=2).fit(*planted(noise=6))
    assert counts == [3, 100 * 4 // 20]


@pytest.mark.parametrize(
    ("forest", "is_native"),
    [
        (ExtraTreesRegressor(min_samples_leaf=3, max_features=None), True),
        (RandomForestClassifier(class_weight={0: 1, 1: 3}, random_state=1), True),
        (RandomForestClassifier(criterion="entropy"), False),
        (RandomForestClassifier(class_weight="balanced_subsample"), False),
        (RandomForestRegressor(max_leaf_nodes=4), False),
        (RandomForestRegressor(min_samples_leaf=0.1), False),
    ],
    ids=repr,
)
def test_our_forest_stands_in_only_for_settings_that_it_has(forest, is_native):
    X, y = planted()
    assert BorutaPy(forest, 2, max_iter=2).fit(X, (y > 0) * 1).native_forest_ == is_native


def test_boruta_py_in_a_pipeline():
    X, y = planted()
    boruta = BorutaPy(RandomForestRegressor(), 10, two_step=False, early_stopping=True, random_state=0)
    pipeline = pickle.loads(pickle.dumps(clone(make_pipeline(boruta, LinearRegression())).fit(X, y)))
    assert pipeline.score(X, y) > 0.95
    assert pipeline[0].get_feature_names_out().tolist() == ["a", "b"]


def test_a_boruta_shap_script(tmp_path, capsys):
    X, y = mixed()
    before = X.copy()
    boruta = BorutaShap(classification=False)
    boruta.fit(X=X, y=y, n_trials=10, random_state=0)
    pd.testing.assert_frame_equal(X, before)
    assert boruta.native_forest_
    assert boruta.accepted == ["level", "count"]
    assert "2 attributes confirmed important: ['level', 'count']" in capsys.readouterr().out
    assert list(boruta.history_x) == [*X, "Max_Shadow", "Min_Shadow", "Mean_Shadow", "Median_Shadow"]
    trials = len(boruta.history_x) - 1
    assert boruta.hits[[1, 3]].tolist() == [trials, trials]
    pd.testing.assert_frame_equal(boruta.Subset(), X[["level", "count"]])

    boruta.results_to_csv(filename=tmp_path / "scores")
    scores = pd.read_csv(tmp_path / "scores.csv", index_col="Features")
    assert scores.Decision.tolist()[:2] == ["Accepted", "Accepted"]
    assert scores.loc["level", "Average Feature Importance"] == pytest.approx(
        boruta.history_x.level[1:].mean()
    )
    boruta.plot(which_features="accepted", X_rotation=45, figsize=(5, 4), display=False)
    assert [label.get_rotation() for label in plt.gca().get_xticklabels()] == [45] * 6
    plt.close("all")


@pytest.mark.parametrize("measure", ["Shap", "gini", "perm"])
@pytest.mark.parametrize("model", [RandomForestClassifier(20), XGBClassifier(n_estimators=5)], ids=type)
def test_boruta_shap_measures(model, measure):
    X, y = planted(noise=2)
    boruta = BorutaShap(model, measure).fit(X, y > 0, n_trials=9, sample=True, verbose=False, stratify=y > 0)
    assert boruta.accepted == ["a", "b"]


def test_normalising_keeps_the_hits():
    X, y = planted()
    boruta = BorutaShap(RandomForestRegressor(5))
    raw, normal = (clone(boruta).fit(X, y, n_trials=8, normalize=flag) for flag in (False, True))
    np.testing.assert_array_equal(raw.history_hits, normal.history_hits)
    assert (raw.history_x.Min_Shadow >= 0).all() and (normal.history_x.Min_Shadow[1:] < 0).all()


@pytest.mark.parametrize(("train_or_test", "rows"), [("train", 200), ("test", 140)])
def test_train_or_test_sets_the_rows_fitted(train_or_test, rows):
    fitted = []

    class Counting(RandomForestRegressor):
        def fit(self, X, y):
            fitted.append(len(X))
            return super().fit(X, y)

    BorutaShap(Counting(2)).fit(*planted(), n_trials=1, train_or_test=train_or_test)
    assert fitted == [rows]


def test_the_rough_fix_leaves_nothing_tentative():
    X, y = planted()
    boruta = BorutaShap(RandomForestRegressor(20)).fit(X, y, n_trials=4)
    assert boruta.Subset(tentative=True).shape == X.shape
    boruta.TentativeRoughFix()
    assert (boruta.tentative, len(boruta.accepted + boruta.rejected)) == ([], 6)
    assert boruta.accepted[-2:] == ["a", "b"] and len(boruta.rejected) >= 3


def test_example_data_and_bad_words():
    X, y = load_data("regression")
    assert (X.shape, load_data()[0].shape) == ((442, 10), (569, 30))
    with pytest.raises(ValueError, match="importance_measure"):
        BorutaShap(importance_measure="luck").fit(X, y)
    with pytest.raises(TypeError, match="data frame"):
        BorutaShap().fit(X.values, y)


def test_the_attributes_that_boruta_shap_scripts_read():
    X, y = planted()
    boruta = BorutaShap(RandomForestRegressor(20)).fit(X, y, n_trials=30, verbose=False)
    assert list(X.drop(columns=boruta.features_to_remove)) == [*boruta.tentative, "a", "b"] != list(X)
    np.testing.assert_allclose(np.nanmax(boruta.history_shadow, axis=1), boruta.history_x.Max_Shadow)
    np.testing.assert_array_equal(np.isnan(boruta.history_shadow), boruta.history_x[list(X)].isna())
    assert [list(names) for names in boruta.accepted_columns[:: len(boruta.accepted_columns) - 1]] == [
        [],
        ["a", "b"],
    ]
    assert set(boruta.flatten_list(boruta.rejected_columns)) == set(boruta.rejected)

    scores = boruta.history_x.iloc[1:].melt(var_name="Methods")
    decisions = boruta.create_mapping_of_features_to_attribute(
        maps=["Tentative", "Rejected", "Accepted", "Shadow"]
    )
    scores = boruta.filter_data(scores.assign(Decision=scores.Methods.map(decisions)), "Decision", "Accepted")
    assert set(scores.Methods) == {"a", "b", "Max_Shadow", "Min_Shadow", "Mean_Shadow", "Median_Shadow"}


@pytest.mark.parametrize("given", [{}, {"iterations": 500}, {"n_estimators": 500}])
def test_the_number_of_trees_reaches_catboost(given, monkeypatch):
    catboost = pytest.importorskip("catboost")
    fit, counts = catboost.CatBoostRegressor.fit, []
    monkeypatch.setattr(catboost.CatBoostRegressor, "fit", lambda *it: counts.append(fit(*it).tree_count_))
    model = catboost.CatBoostRegressor(depth=2, thread_count=1, **given)
    BorutaPy(model, n_estimators=10, max_iter=2).fit(*planted())
    assert counts == [10] and not model.is_fitted()


def test_deep_trees_are_fewer_in_the_built_in_forest_too():
    def history(n_estimators):
        boruta = BorutaPy(RandomForestRegressor(max_depth=20), n_estimators, max_iter=2, random_state=0)
        return boruta.fit(*planted(noise=6)).importance_history_

    np.testing.assert_array_equal(history("auto"), history(100 * 4 // 20))
