import pickle

import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from catboost import CatBoostClassifier
from scipy.stats import spearmanr
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from tables import DATASETS, QUICK, mixed, planted

from shadowsel import BorutaSelector


def with_twin(rows=300):
    X, y = planted(rows)
    return X.assign(twin=-X.a, kept=X.n0**2), y + X.a


def test_max_features_is_what_transform_takes():
    X, y = with_twin()
    selector = BorutaSelector(max_features=1, keep=["kept"], drop=["n0"], **QUICK).fit(X, y)
    (best,) = selector.minimal_
    assert best in ("a", "twin")
    assert selector.accepted_ == ["a", "b", "twin"]
    assert list(selector.get_feature_names_out()) == [best, "kept"]
    assert [sorted(group) for group in selector.correlated_] == [["a", "twin"]]
    assert list(X.columns[selector.results_["correlated_group"] == 1]) == ["a", "twin"]
    ranking = dict(zip(X.columns, selector.ranking_, strict=True))
    assert (ranking[best], ranking["kept"], ranking["b"], ranking["n0"]) == (1, 1, 2, 7)
    assert set(X.columns[np.argsort(-selector.feature_importances_)[:3]]) == {"a", "b", "twin"}
    assert list(selector.curve_["length"]) == [1, 2]
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(selector)).ranking_, selector.ranking_)


def test_min_features_lets_a_pipeline_survive_an_empty_selection():
    X, _ = planted()
    y = np.random.default_rng(5).normal(size=len(X))
    selector = BorutaSelector(min_features=2, drop=["a"], random_state=1)
    assert make_pipeline(selector, LinearRegression()).fit(X, y).predict(X).shape == y.shape
    assert selector.accepted_ == []
    q_values = selector.results_["q_value"]
    assert q_values[selector.get_support()].max() <= np.nanmin(q_values[~selector.get_support()])
    assert selector.set_params(min_features=99).transform(X).shape[1] == 5


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"max_features": 0}, "max_features is 0"),
        ({"max_features": 0.5}, "max_features must be a whole number"),
        ({"min_features": -1}, "min_features is -1"),
        ({"min_features": 3, "max_features": 2}, "at most max_features"),
        ({"minimal": True, "judge": "ours"}, "judge is 'ours'"),
        ({"minimal": True, "judge": LogisticRegression()}, "the task is regression"),
        ({"minimal": True, "judge": LinearRegression(), "adjust": ["a"]}, "with adjust"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    with pytest.raises((ValueError, TypeError), match=message):
        BorutaSelector(**parameters).fit(*planted())


def test_the_judge_gives_the_scores_and_the_length():
    X, y = planted(1000)
    X, y = X[["a", "b"]], y + X.a - X.b + X.b**2
    built_in = BorutaSelector(minimal=True, scoring="r2", **QUICK).fit(X, y)
    linear = BorutaSelector(minimal=True, scoring="r2", judge=LinearRegression(), **QUICK).fit(X, y)
    assert (built_in.minimal_, linear.minimal_) == (["a", "b"], ["a"])
    expected = cross_val_score(LinearRegression(), X[["a"]], y).mean()
    assert linear.curve_["score"][0] == pytest.approx(expected, abs=0.01)
    assert "by LinearRegression" in linear.summary()


def test_the_estimator_judges_if_it_can():
    X, y = planted()
    options = {"n_trials": 12, "max_features": 2, "scoring": "auc"}
    own = BorutaSelector(LogisticRegression(), **options).fit(X, y > 0)
    assert "by LogisticRegression" in own.summary()
    assert own.curve_["score"][1] > 0.99
    assert (
        " by Log"
        not in BorutaSelector(LogisticRegression(), judge="built-in", **options).fit(X, y > 0).summary()
    )
    assert " by Lin" not in BorutaSelector(LinearSVC(), **options).fit(X, y > 0).summary()


def test_every_pair_in_a_group_is_correlated():
    X = pd.read_csv(DATASETS / "cancer.csv")
    groups = BorutaSelector().fit(X.drop(columns="diagnosis"), X.diagnosis).correlated_
    assert max(map(len, groups)) >= 6
    pairs = [(a, b) for group in groups for a in group for b in group]
    assert min(abs(spearmanr(X[a], X[b])[0]) for a, b in pairs) > 0.69


def test_the_manuals_pipeline_takes_categories():
    X, y = mixed()
    selector = BorutaSelector(min_features=1, **QUICK).set_output(transform="pandas")
    pipeline = make_pipeline(selector, HistGradientBoostingRegressor())
    assert cross_val_score(pipeline, X.astype({"level": "category"}), y, cv=2).min() > 0.9


@pytest.mark.parametrize(
    ("model", "fit_params", "rounds"),
    [
        (xgboost.XGBClassifier(n_estimators=500, early_stopping_rounds=3), {}, lambda it: it.best_iteration),
        (
            lightgbm.LGBMClassifier(n_estimators=500, early_stopping_round=3),
            {},
            lambda it: it.best_iteration_,
        ),
        (
            lightgbm.LGBMClassifier(n_estimators=500),
            {"callbacks": [lightgbm.early_stopping(3, verbose=False)]},
            lambda it: it.best_iteration_,
        ),
        (CatBoostClassifier(500, 0.3, 3, early_stopping_rounds=3), {}, lambda it: it.tree_count_),
        (HistGradientBoostingClassifier(max_iter=500, early_stopping=True), {}, lambda it: it.n_iter_),
    ],
)
def test_an_estimator_that_stops_early_gets_rows_to_stop_by(model, fit_params, rounds):
    X, y = mixed()
    y = y + np.random.default_rng(1).normal(size=len(y)) > 1
    seen = []

    def importance(fitted, X, y):
        seen.append(rounds(fitted))
        return np.arange(X.shape[1])

    selector = BorutaSelector(model, importance=importance, n_trials=3)
    selector.fit(X, y, sample_weight=1 + np.arange(len(y)) % 2, **fit_params)
    assert len(seen) == 3
    assert all(0 < count < 200 for count in seen)


def test_the_rows_to_stop_by_are_whole_groups():
    splits = []

    class Recording(xgboost.XGBRegressor):
        def fit(self, X, y, **arguments):
            splits.append((set(y), set(arguments["eval_set"][0][1])))
            return super().fit(X, y, **arguments)

    X, _ = planted()
    subjects = np.arange(len(X)) // 10
    BorutaSelector(Recording(early_stopping_rounds=2), n_trials=4).fit(X, subjects + 0.5, groups=subjects)
    assert all(len(fitted) == 16 and len(held) == 4 and not fitted & held for fitted, held in splits)
    assert len({frozenset(held) for _, held in splits}) > 1


def test_the_axes_have_plain_ticks_and_the_threshold():
    selector = BorutaSelector(**QUICK).fit(*planted())
    ax = selector.plot(title="$a$ and b", size=(4, 3), max_features=3)
    ax.figure.canvas.draw()
    (line,) = ax.lines
    assert line.get_xdata()[0] == np.median(selector.shadow_history_["threshold"])
    assert [float(label.get_text()) for label in ax.get_xticklabels()] == pytest.approx(ax.get_xticks())
    assert (ax.get_title(), tuple(ax.figure.get_size_inches())) == ("$a$ and b", (4, 3))


@pytest.mark.parametrize("scoring", ["neg_brier_score", "balanced_accuracy", "roc_auc"])
def test_own_folds_and_scorers_give_scikit_learns_score(scoring):
    X, y = planted(300)
    y = pd.Series(np.where(y + X.n0.sample(frac=1, random_state=0).to_numpy() > 0, 1, 0))
    cv, judge = ShuffleSplit(3, test_size=0.3, random_state=0), LogisticRegression()
    selector = BorutaSelector(max_features=2, judge=judge, scoring=scoring, cv=cv).fit(X, y)
    expected = cross_val_score(judge, X[["a", "b"]], y, scoring=scoring, cv=cv).mean()
    assert selector.curve_["score"][1] == pytest.approx(expected, abs=1e-3)


def test_bad_folds_and_failing_scorers_are_errors():
    X, y = planted()
    with pytest.raises(ValueError, match="cv"):
        BorutaSelector(minimal=True, cv=[(np.arange(150), np.arange(100, 200))]).fit(X, y)
    with pytest.raises(ZeroDivisionError):
        BorutaSelector(minimal=True, scoring=lambda *_: 1 / 0).fit(X, y)


def test_a_category_of_many_levels_is_worth_what_its_levels_tell():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"shop": rng.integers(0, 800, 8000), "a": rng.normal(size=8000)})
    X["code"] = X.a.round(1).astype(str) + pd.Series(rng.integers(0, 20, 8000)).map(" of {}".format)
    y = rng.normal(size=800)[X.shop] + X.a + rng.normal(size=8000)
    selector = BorutaSelector(minimal=True, scoring="r2", categorical=["shop"], independent=True).fit(X, y)
    assert selector.minimal_ == ["a", "shop"]
    # The true model has 2/3. Six training rows a shop, with `a` among their noise, leave 0.59.
    assert 0.56 < selector.curve_["score"][1] < 0.67


def test_matched_pairs_are_scored_within_their_strata():
    rng = np.random.default_rng(0)
    pair, is_case = np.arange(600) // 2, np.arange(600) % 2
    X = pd.DataFrame(rng.normal(size=(600, 4))).add_prefix("x")
    X["x0"] += 30 * rng.normal(size=300)[pair] + is_case
    assert BorutaSelector(minimal=True).fit(X, is_case, strata=pair).minimal_ == ["x0"]


def test_a_column_that_is_related_to_part_of_a_group_has_its_stand_ins_named():
    X = pd.read_csv(DATASETS / "boston.csv")
    groups = BorutaSelector().fit(X.drop(columns="medv"), X.medv).correlated_
    assert any({"indus", "nox"} <= set(group) for group in groups)
