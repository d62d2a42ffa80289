"""What a DMatrix or a Pool holds besides its cells."""

import pickle

import catboost
import lightgbm
import numpy as np
import pandas as pd
import pytest
import xgboost
from numpy.testing import assert_allclose
from tables import planted

from shadowsel import TreeExplainer

QUIET = {"verbose": 0, "allow_writing_files": False, "thread_count": 1}


def totals(model, rows):
    explained = TreeExplainer(model)(rows)
    return explained.values.sum(axis=1) + explained.base_values


@pytest.mark.parametrize(
    "parameters", [{"objective": "count:poisson"}, {"objective": "multi:softprob", "num_class": 3}]
)
def test_a_base_margin_is_in_the_base_values(parameters):
    X, y = planted()
    offsets = X.n0 if "num_class" not in parameters else X[["n0", "n1", "n2"]]
    rows = xgboost.DMatrix(X, np.digitize(y, [-1, 1]), base_margin=offsets)
    model = xgboost.train(parameters, rows, 5)
    assert_allclose(totals(model, rows), model.predict(rows, output_margin=True), atol=1e-5)


def test_a_baseline_is_in_the_base_values_and_only_on_the_raw_scale():
    X, y = planted()
    rows = catboost.Pool(X, y > 0, baseline=X.n0.to_numpy())
    model = catboost.CatBoostClassifier(5, verbose=0, allow_writing_files=False).fit(rows)
    assert_allclose(totals(model, rows), model.predict(rows, prediction_type="RawFormulaVal"), atol=1e-6)
    with pytest.raises(ValueError, match="offsets"):
        TreeExplainer(model, X[:9], "probability").shap_values(rows)


@pytest.mark.skipif(not hasattr(xgboost.DMatrix, "get_categories"), reason="older versions go by codes")
def test_a_dmatrixs_levels_are_matched_to_those_of_training():
    X = planted()[0].assign(city=pd.Categorical(list("abcd") * 50))
    model = xgboost.train({}, xgboost.DMatrix(X, X.city.cat.codes**2 + X.a, enable_categorical=True), 5)
    fewer = X[X.city != "a"].assign(city=lambda rows: rows.city.cat.remove_unused_categories())
    rows = xgboost.DMatrix(fewer, enable_categorical=True)
    expected = model.predict(rows, pred_contribs=True)[:, :-1]
    assert_allclose(TreeExplainer(model).shap_values(rows), expected, atol=1e-5)


def test_a_dmatrix_has_its_own_marker_for_missing_values():
    X, y = planted()
    model = xgboost.XGBRegressor(n_estimators=5, missing=0.0).fit(X.round(), y)
    rows = xgboost.DMatrix(X.round())
    assert_allclose(totals(model, rows), model.get_booster().predict(rows), atol=1e-5)


def test_the_check_fails_if_the_library_predicts_otherwise(monkeypatch):
    X, y = planted()
    explainer = TreeExplainer(lightgbm.LGBMRegressor(n_estimators=3, verbose=-1).fit(X, y))
    explainer.shap_values(X, check_additivity=True)
    predict = lightgbm.Booster.predict
    monkeypatch.setattr(lightgbm.Booster, "predict", lambda *it, **more: predict(*it, **more) + 1)
    with pytest.raises(ValueError, match="additivity"):
        explainer.shap_values(X, check_additivity=True)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_catboost_with_categories_has_its_own_values(classes):
    X, y = planted()
    X = X.assign(plan=np.where(y > 0, "plus", "basic"), city=list("abcde") * 40)
    make = catboost.CatBoostClassifier if classes else catboost.CatBoostRegressor
    y = np.digitize(y, [-1, 1][: classes - 1]) if classes else y
    model = make(8, cat_features=["plan", "city"], **QUIET).fit(X, y)
    pool = catboost.Pool(X, cat_features=["plan", "city"])
    expected = np.moveaxis(model.get_feature_importance(pool, type="ShapValues"), -1, 1)
    explainer = pickle.loads(pickle.dumps(TreeExplainer(model)))
    assert_allclose(explainer.expected_value, expected[0, -1], atol=1e-9)
    assert_allclose(explainer(pool).values, expected[:, :-1], atol=1e-9)
    assert_allclose(explainer(X.iloc[:, ::-1]).values[:, ::-1], expected[:, :-1], atol=1e-9)
    assert_allclose(explainer(X.iloc[3]).values, expected[3, :-1], atol=1e-9)
    pairs = explainer.shap_interaction_values(X[:9])
    assert_allclose(pairs.sum(axis=2), expected[:9, :-1], atol=1e-9)
    assert_allclose(explainer.mean_abs_interactions(X[:9]), np.abs(pairs).mean(axis=0), atol=1e-9)


@pytest.mark.parametrize("is_frame", [False, True])
def test_catboost_with_numbered_columns_or_dropped_features(is_frame):
    X, y = planted()
    X = pd.DataFrame(X.to_numpy()) if is_frame else X.to_numpy()
    model = catboost.CatBoostRegressor(8, ignored_features=[1, X.shape[1] - 1], **QUIET).fit(X, y)
    expected = model.predict(X)
    model.drop_unused_features()
    assert_allclose(totals(model, X.iloc[:, ::-1] if is_frame else X), expected, atol=1e-9)


LABELS = [None, [0, 1], [1, 2], [False, True], ["no", "yes"], [-1.0, 1.0], [7, 3, 100_000], ["b", "c", "a"]]


def fitted_at_random(random, library, X, y, labels, offsets):
    """A model, its rows, and its own raw outputs for them."""
    stops, half = random.random() < 0.5, slice(0, 60)
    if library == "catboost":
        has_categories = "kind" in X
        policy = random.choice(["SymmetricTree", *["Depthwise", "Lossguide"] * (not has_categories)])
        rows = catboost.Pool(X, y, ["kind"] * has_categories, baseline=offsets)
        make = catboost.CatBoostRegressor if labels is None else catboost.CatBoostClassifier
        model = make(12, 0.8, 3, grow_policy=policy, **QUIET)
        model.fit(rows, eval_set=rows.slice(np.arange(60)) if stops else None)
        return model, rows if offsets is not None else X, model.predict(rows, prediction_type="RawFormulaVal")
    if library == "lightgbm":
        make = lightgbm.LGBMRegressor if labels is None else lightgbm.LGBMClassifier
        model = make(n_estimators=12, verbose=-1, n_jobs=1, early_stopping_rounds=2 * stops)
        model.fit(X, y, eval_set=[(X[half], random.permutation(y)[half])] if stops else None)
        return model, X, model.predict(X, raw_score=True)
    y = y if labels is None else np.unique(y, return_inverse=True)[1]
    rows = xgboost.DMatrix(
        X, y, base_margin=offsets, enable_categorical=True, missing=random.choice([np.nan, 0])
    )
    objective = {2: {"objective": "binary:logistic"}, 3: {"objective": "multi:softprob", "num_class": 3}}
    held = [(xgboost.DMatrix(X[half], y[::-1][half], enable_categorical=True), "held")] * stops
    parameters = {"nthread": 1, **objective.get(len(labels or []), {})}
    model = xgboost.train(
        parameters, rows, 12, evals=held, early_stopping_rounds=2 * stops, verbose_eval=False
    )
    rounds = (0, model.best_iteration + 1 if stops else 0)
    return model, rows, model.predict(rows, output_margin=True, iteration_range=rounds)


@pytest.mark.filterwarnings("ignore:The argument 'eval_set'")
@pytest.mark.parametrize("library", ["xgboost", "lightgbm", "catboost"])
def test_random_labels_offsets_categories_and_early_stopping(library):
    for seed in range(24):
        random, labels = np.random.default_rng(seed), LABELS[seed % len(LABELS)]
        X = pd.DataFrame(random.normal(size=(150, 3)).round(1), columns=list("abc"))
        y = (X.a + X.b * X.c).to_numpy()
        X.loc[random.random(150) < 0.1, "b"] = np.nan
        if random.random() < 0.5:
            X.insert(1, "kind", pd.Categorical.from_codes(np.digitize(y + X.c, [-1, 0, 1]), list("zyxw")))
        if labels is not None:
            y = np.array(labels)[np.digitize(y, [-0.5, 0.5][: len(labels) - 1])]
        outputs = 3 if len(labels or []) == 3 else 1
        offsets = random.normal(size=(150, outputs)).squeeze() if random.random() < 0.5 else None
        model, rows, expected = fitted_at_random(random, library, X, y, labels, offsets)
        assert_allclose(totals(model, rows), expected, atol=1e-4, err_msg=f"seed {seed}")
