"""TreeExplainer against shap and against each library's own margins and contributions."""

import lightgbm as lgb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
import shap
import xgboost as xgb
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, linear_model, tree
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from shadowsel import TreeExplainer, save_model

# XGBoost 3.2 is the last that installs on Python 3.11.
NEEDS_NEW_XGBOOST = pytest.mark.skipif(
    [int(part) for part in xgb.__version__.split(".")[:2]] < [3, 4], reason="this XGBoost cannot train it"
)

random = np.random.default_rng(0)
X = random.normal(size=(400, 4))
SCORE = X[:, 0] + X[:, 1] * X[:, 2]
GAPPY = np.where(random.random(X.shape) < 0.15, np.nan, X)
TARGETS = {
    "number": SCORE,
    "numbers": np.c_[SCORE, X[:, 3]],
    "two": (SCORE > 0.5).astype(int),
    "three": np.digitize(SCORE, [-1, 0.5]),
    "positive": np.exp(SCORE / 3),
}
FEW = {"n_estimators": 5, "random_state": 0}
LIGHT = {**FEW, "verbose": -1}


def assert_adds_up(explainer, rows, margins, tolerance=1e-5):
    sums = explainer.shap_values(rows).sum(axis=1) + explainer.expected_value
    assert_allclose(sums, margins, rtol=0, atol=tolerance * max(np.ptp(margins), 1))


def margins_of(model, rows):
    if isinstance(model, xgb.XGBModel):
        return model.predict(rows, output_margin=True)
    if isinstance(model, lgb.LGBMModel):
        return model.predict(rows, raw_score=True)
    for method in ("decision_function", "predict_proba", "predict"):
        if hasattr(model, method):
            return getattr(model, method)(rows)


@pytest.mark.filterwarnings("ignore:LightGBM binary classifier")
@pytest.mark.parametrize(
    ("model", "target"),
    [
        (model, target)
        for models, targets in [
            ([tree.DecisionTreeRegressor(), tree.ExtraTreeRegressor()], ["number", "numbers"]),
            ([ensemble.RandomForestRegressor(**FEW), xgb.XGBRegressor(**FEW)], ["number", "numbers"]),
            ([ensemble.ExtraTreesRegressor(**FEW), ensemble.GradientBoostingRegressor(**FEW)], ["number"]),
            ([ensemble.HistGradientBoostingRegressor(max_iter=5), lgb.LGBMRegressor(**LIGHT)], ["number"]),
            ([xgb.XGBRegressor(**FEW, num_parallel_tree=3, subsample=0.5)], ["number"]),
            ([ensemble.GradientBoostingClassifier(**FEW)], ["two"]),
            ([tree.DecisionTreeClassifier(), ensemble.RandomForestClassifier(**FEW)], ["two", "three"]),
            ([ensemble.ExtraTreesClassifier(**FEW, class_weight="balanced")], ["two", "three"]),
            ([ensemble.HistGradientBoostingClassifier(max_iter=5)], ["two", "three"]),
            ([xgb.XGBClassifier(**FEW), lgb.LGBMClassifier(**LIGHT)], ["two", "three"]),
        ]
        for model in models
        for target in targets
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_values_and_shapes_are_shaps(model, target):
    rows = X if type(model).__name__.startswith("GradientBoosting") else GAPPY
    model = clone(model).fit(rows, TARGETS[target])
    ours, theirs = TreeExplainer(model), shap.TreeExplainer(model)
    tolerance = 1e-5 if isinstance(model, xgb.XGBModel) else 1e-9
    for mine, expected in [
        (ours.shap_values(rows[:70]), theirs.shap_values(rows[:70])),
        (ours.expected_value, theirs.expected_value),
        (ours(rows[:3]).base_values, theirs(rows[:3]).base_values),
    ]:
        assert np.shape(mine) == np.shape(expected)
        assert_allclose(mine, expected, rtol=0, atol=tolerance)
    assert_adds_up(ours, rows, margins_of(model, rows), tolerance)


@pytest.mark.parametrize(
    ("model", "target"),
    [
        (ensemble.GradientBoostingClassifier(**FEW), "three"),
        (ensemble.GradientBoostingClassifier(**FEW, loss="exponential"), "two"),
        (ensemble.GradientBoostingRegressor(**FEW, init="zero", subsample=0.5), "number"),
        (ensemble.GradientBoostingRegressor(**FEW, loss="huber"), "number"),
        (xgb.XGBRegressor(**FEW, multi_strategy="multi_output_tree"), "numbers"),
        (xgb.XGBClassifier(**FEW, multi_strategy="multi_output_tree"), "three"),
        (xgb.XGBClassifier(**FEW, rate_drop=0.5), "three"),
        (xgb.XGBRegressor(**FEW, missing=X[0, 0]), "number"),
        (lgb.LGBMRegressor(**LIGHT, boosting_type="dart", objective="poisson"), "positive"),
    ],
)
def test_values_add_up_to_the_margin(model, target):
    model = clone(model).fit(X, TARGETS[target])
    assert_adds_up(TreeExplainer(model), X, margins_of(model, X))


@pytest.mark.parametrize(
    ("objective", "target", "params"),
    [
        *[
            (name, "two", {})
            for name in ["binary:logistic", "binary:logitraw", "binary:hinge", "reg:logistic"]
        ],
        *[(name, "two", {}) for name in ["rank:map", "rank:ndcg", "rank:pairwise"]],
        *[(name, "positive", {}) for name in ["count:poisson", "reg:gamma", "reg:tweedie", "survival:cox"]],
        *[(name, "positive", {}) for name in ["reg:absoluteerror", "reg:squaredlogerror", "survival:aft"]],
        *[(name, "three", {"num_class": 3}) for name in ["multi:softmax", "multi:softprob"]],
        ("reg:pseudohubererror", "number", {}),
        ("reg:quantileerror", "number", {"quantile_alpha": [0.1, 0.9]}),
        pytest.param("reg:expectileerror", "number", {"expectile_alpha": 0.2}, marks=NEEDS_NEW_XGBOOST),
    ],
)
@pytest.mark.parametrize("start", [{}, {"base_score": 0.3}, {"base_score": 0.99999}])
def test_every_xgboost_objective(objective, target, params, start):
    y = TARGETS[target]
    data = xgb.DMatrix(X, y, label_lower_bound=TARGETS["positive"], label_upper_bound=TARGETS["positive"])
    booster = xgb.train({"objective": objective, "max_depth": 2, **params, **start}, data, 2)
    assert_adds_up(TreeExplainer(booster), X, booster.predict(data, output_margin=True))


def test_early_stopping_keeps_the_best_iteration():
    held_out = [(X, SCORE / 2)]
    xgboost = xgb.XGBRegressor(early_stopping_rounds=3).fit(X, SCORE, eval_set=held_out, verbose=False)
    assert xgboost.best_iteration + 1 < xgboost.get_booster().num_boosted_rounds()
    assert_adds_up(TreeExplainer(xgboost), X, xgboost.predict(X))

    data, stop = lgb.Dataset(X, SCORE), lgb.early_stopping(3, verbose=False)
    held_out = [lgb.Dataset(X, SCORE / 2)]
    lightgbm = lgb.train({"verbose": -1}, data, 100, held_out, callbacks=[stop], keep_training_booster=True)
    assert lightgbm.best_iteration < lightgbm.num_trees()
    assert_adds_up(TreeExplainer(lightgbm), X, lightgbm.predict(X))


def test_a_deep_tree_on_mostly_zeros_is_additive():
    random = np.random.default_rng(1)
    rows = random.normal(size=(165, 100)) * (random.random((165, 100)) < 0.05)
    model = tree.DecisionTreeRegressor(random_state=0).fit(rows, random.normal(size=165))
    assert_adds_up(TreeExplainer(model), rows, model.predict(rows), 1e-10)


@pytest.mark.parametrize(
    "model",
    [
        ensemble.ExtraTreesRegressor(**FEW),
        ensemble.HistGradientBoostingRegressor(max_iter=5),
        xgb.XGBRegressor(**FEW),
        lgb.LGBMRegressor(**LIGHT),
    ],
)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_values_closer_than_float32_are_routed_as_the_source_does(model, dtype):
    rows = (1 + np.arange(400) * 2.0**-26)[:, None]
    model = clone(model).fit(rows, np.arange(400))
    for given in (rows, rows.astype(np.float32)):
        assert_adds_up(TreeExplainer(model, dtype=dtype), given, model.predict(given))


@pytest.mark.parametrize(
    "model", [tree.DecisionTreeRegressor(), xgb.XGBRegressor(), lgb.LGBMRegressor(**LIGHT)]
)
def test_sparse_rows_are_read_as_the_source_does(model):
    rows = scipy.sparse.csr_matrix(np.where(np.abs(X) < 0.7, 0, X))
    model = clone(model).fit(rows, SCORE)
    assert_adds_up(TreeExplainer(model), rows, model.predict(rows))


def frame_with_categories():
    random = np.random.default_rng(2)
    kind, store, grade = (
        random.integers(-1, 70, 3000),
        random.integers(3, size=3000),
        random.integers(3, size=3000),
    )
    frame = pd.DataFrame(
        {
            "net size": random.normal(size=3000),
            "kind": pd.Categorical.from_codes(kind, [f"k{level}" for level in range(70)]),
            "store": pd.Categorical.from_codes(store, [90, -7, 5]),
            "grade": pd.Categorical.from_codes(grade, ["low", "mid", "high"], ordered=True),
            "flag": random.random(3000) < 0.5,
        }
    )
    return frame, frame["net size"] + 3 * (kind % 3 == 2) + 2 * (store == 1) + grade + frame.flag


@pytest.mark.parametrize(
    "model",
    [
        ensemble.HistGradientBoostingRegressor(max_iter=5),
        xgb.XGBRegressor(**FEW, enable_categorical=True),
        lgb.LGBMRegressor(**LIGHT),
    ],
)
def test_categories_match_by_level_and_columns_by_name(model, tmp_path):
    frame, y = frame_with_categories()
    model = clone(model).fit(frame, y)
    frame = frame[:200]
    explainer = TreeExplainer(model)
    assert_adds_up(explainer, frame, model.predict(frame))

    values = explainer.shap_values(frame)
    reordered = frame.assign(kind=frame.kind.cat.reorder_categories(frame.kind.cat.categories[::-1]))
    plain = frame.astype({"kind": object, "store": int, "grade": "string"})
    for same in (reordered, plain, pl.from_pandas(plain), pa.table(frame)):
        assert_array_equal(explainer.shap_values(same), values)
    assert_array_equal(explainer.shap_values(frame.iloc[7]), values[7])
    shuffled = frame.assign(note=[{}] * 200).iloc[:, ::-1]
    assert_array_equal(explainer.shap_values(shuffled), np.c_[np.zeros(200), values[:, ::-1]])

    save_model(model, tmp_path / "model.json")
    assert_array_equal(TreeExplainer(tmp_path / "model.json").shap_values(frame), values)
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]

    unseen = frame.assign(kind=frame.kind.cat.rename_categories(lambda level: level.replace("1", "x")))
    if not isinstance(model, xgb.XGBModel):
        assert_adds_up(explainer, unseen, model.predict(unseen))


def test_histogram_boosting_reads_an_arrays_categories_as_labels():
    rows = np.c_[X[:, 0], np.random.default_rng(3).choice([3, 10, 40, np.nan], 400)]
    model = ensemble.HistGradientBoostingRegressor(max_iter=5, categorical_features=[1])
    model.fit(rows, rows[:, 0] + 3 * (rows[:, 1] == 10))
    rows[:3, 1] = [1, -1, 10.5]
    assert_adds_up(TreeExplainer(model), rows, model.predict(rows))


@pytest.mark.parametrize(
    "kind",
    [
        np.uint8,
        np.int8,
        *[pytest.param(kind, marks=NEEDS_NEW_XGBOOST) for kind in [np.uint16, np.uint32, np.uint64]],
    ],
)
def test_xgboost_levels_of_every_integer_type(kind):
    levels = np.array([0, 5, min(np.iinfo(kind).max, 2**40)], dtype=kind)
    frame = pd.DataFrame({"store": pd.Categorical.from_codes(TARGETS["three"], levels)})
    model = xgb.XGBRegressor(**FEW, enable_categorical=True).fit(frame, SCORE)
    assert_adds_up(TreeExplainer(model), frame, model.predict(frame))


def test_xgboost_without_levels_reads_the_frames_codes():
    codes = TARGETS["three"]
    model = xgb.XGBRegressor(**FEW, feature_types=["c"], enable_categorical=True).fit(codes[:, None], SCORE)
    frame = pd.DataFrame({"store": pd.Categorical.from_codes(codes, [2, 0, 1])})
    assert_adds_up(TreeExplainer(model), frame, model.predict(codes[:, None]))


@pytest.mark.parametrize(
    ("model", "target", "error", "words"),
    [
        (linear_model.Ridge(), "number", TypeError, "Ridge is not supported"),
        (lgb.LGBMRegressor(**LIGHT, linear_tree=True), "number", ValueError, "linear tree"),
        (ensemble.GradientBoostingRegressor(**FEW, init=linear_model.Ridge()), "number", ValueError, "Ridge"),
    ],
)
def test_unsupported_models_are_named(model, target, error, words):
    model = clone(model).fit(X, TARGETS[target])
    with pytest.raises(error, match=words):
        TreeExplainer(model)


def test_a_classifier_of_several_targets_is_refused():
    with pytest.raises(ValueError, match="several targets"):
        TreeExplainer(tree.DecisionTreeClassifier().fit(X, X[:, :2] > 0))


@pytest.mark.parametrize("model", [ensemble.RandomForestRegressor(), xgb.XGBRegressor(), lgb.LGBMRegressor()])
def test_an_unfitted_model_is_refused(model):
    with pytest.raises(NotFittedError):
        TreeExplainer(model)
