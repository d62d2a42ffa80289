import json

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestRegressor
from tables import QUICK, mixed, planted

from shadowsel import BorutaSelector, SelectionWarning
from shadowsel._native import OPTION_KEYS


def select(X, y, fit=None, **parameters):
    return BorutaSelector(**{**QUICK, **parameters}).fit(X, y, **(fit or {}))


def test_attributes_line_up_with_the_columns():
    X, y = planted()
    selector = select(X, y, n_trials=40)
    assert selector.accepted_ == ["a", "b"]
    assert sorted(selector.accepted_ + selector.tentative_ + selector.rejected_) == sorted(X)
    assert selector.get_feature_names_out().tolist() == ["a", "b"]
    results = pd.DataFrame(selector.results_)
    assert results.name.tolist() == list(X)
    assert selector.history_.shape == (selector.n_trials_, 6)
    assert np.isfinite(selector.history_).sum(axis=0).tolist() == results.trials.tolist()
    hits = selector.history_ > selector.shadow_history_["threshold"][:, None]
    scan_hits = [len(feature.get("scan_hits", [])) for feature in json.loads(selector.to_json())["features"]]
    assert (hits.sum(axis=0) + scan_hits).tolist() == results.hits.tolist()
    np.testing.assert_allclose(np.nanmedian(selector.history_, axis=0), results.median_importance)


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.Table.from_pandas, lambda X: X.astype(object)])
def test_every_kind_of_frame_gives_the_same_result(convert):
    X, y = mixed()
    expected, selector = select(X, y), select(convert(X), y)
    assert expected.accepted_ == ["level", "count"]
    assert selector.to_json() == expected.to_json()
    assert selector.transform(convert(X)).shape == (len(X), 2)


@pytest.mark.parametrize("convert", [scipy.sparse.csr_matrix, scipy.sparse.coo_array, np.ndarray.tolist])
def test_an_implicit_zero_is_a_zero(convert):
    X, y = planted()
    X = X.clip(lower=0).to_numpy()
    selector = select(convert(X), y)
    assert selector.accepted_ == ["x4", "x5"]
    assert selector.to_json() == select(X, y).to_json()


def test_rows_go_by_position_and_labels_come_back():
    X, y = planted()
    X.columns, X.index = [50, 40, 30, 20, 1, 0], np.random.default_rng(0).permutation(len(X))
    selector = select(X, y, keep=[0])
    assert (selector.accepted_, selector.kept_) == ([1], [0])
    np.testing.assert_array_equal(selector.transform(X.head(7)), X.head(7)[[1, 0]])


def test_threads_do_not_change_the_result_and_the_seed_does():
    X, y = planted()
    assert select(X, y, n_jobs=2).to_json() == select(X, y).to_json()
    assert not np.array_equal(select(X, y, random_state=1).history_[0], select(X, y).history_[0])


def test_a_drawn_seed_is_recorded():
    X, y = planted()
    drawn = select(X, y, random_state=np.random.default_rng(3))
    assert select(X, y, random_state=drawn.settings_["seed"]).to_json() == drawn.to_json()


def test_each_class_gets_a_score():
    selector = select(*load_iris(return_X_y=True, as_frame=True), n_trials=100)
    assert (len(selector.accepted_), selector.stopped_) == (4, "all-decided")
    assert all(selector.results_[f"importance_{label}"].shape == (4,) for label in range(3))


def test_columns_that_are_not_tested():
    X, y = planted(noise=1)
    X = X.assign(id=[f"row {row}" for row in range(len(X))], constant=1, unreadable=[[1]] * len(X))
    with pytest.warns(SelectionWarning, match='"id" looks like an ID'):
        selector = select(X, y, keep="a", drop="unreadable")
    decisions = dict(zip(X, selector.results_["decision"], strict=True))
    del decisions["n0"]
    assert list(decisions.values()) == ["kept", "accepted", "rejected", "rejected", "dropped"]
    assert list(selector.get_feature_names_out()) == ["a", "b"]


def test_tentative_features_are_left_out_unless_asked_for():
    X, y = planted()
    with pytest.warns(SelectionWarning, match="trials"):
        selector = select(X, y, n_trials=2)
    assert selector.transform(X).shape == (200, 0)
    assert selector.set_params(include_tentative=True).transform(X).shape == (200, 6)


def test_rows_of_weight_zero_do_not_count():
    X, y = planted(rows=400)
    is_first = np.arange(400) < 200
    selector = select(X, np.where(is_first, X.a, 5 * X.b), fit={"sample_weight": is_first})
    assert selector.accepted_ == ["a"]


def test_rows_of_weight_zero_are_as_if_deleted():
    X, y = mixed()
    weights = np.arange(len(X)) % 3
    X.loc[weights == 0, "noise"] *= 1000
    kept = weights > 0
    assert (
        select(X, y, {"sample_weight": weights}).to_json()
        == select(X[kept], y[kept], {"sample_weight": weights[kept]}).to_json()
    )


@pytest.mark.parametrize(
    "convert", [np.asarray, lambda it: pd.array(it, "Int64"), pl.Series, pa.array, np.ndarray.tolist]
)
@pytest.mark.parametrize("role", ["groups", "strata"])
def test_long_ids_of_groups_and_strata_stay_apart(convert, role):
    X, y = planted()
    ids = np.arange(len(X)) // 10
    assert select(X, y, {role: convert(ids + 15 * 10**17)}).to_json() == select(X, y, {role: ids}).to_json()


def test_long_ids_stay_apart_as_categories_and_as_classes():
    X, _ = planted()
    ids = np.arange(len(X)) % 4
    selector = select(X.assign(who=ids + 15 * 10**17), ids % 2 + 15 * 10**17, categorical="who")
    assert selector.accepted_ == ["who"]


def test_every_option_is_a_parameter():
    assert len(OPTION_KEYS) > 20
    assert set(OPTION_KEYS) <= set(BorutaSelector().get_params())


def test_advice_names_parameters_and_not_flags():
    X, y = planted()
    selector = select(X, y, importance="shap", min_leaf=150)
    assert "lower min_leaf" in selector.summary()
    assert "--" not in selector.summary()
    with pytest.raises(ValueError, match="^strict=True cannot be combined with rough_fix"):
        select(X, y, strict=True, rough_fix=True, n_trials=20)


def test_stability_and_minimal_subset():
    X, y = planted()
    selector = select(X.assign(twin=X.a), y, repeats=3, minimal=True, scoring="r2")
    assert selector.accepted_ == ["a", "b", "twin"]
    assert set(selector.minimal_) in ({"a", "b"}, {"twin", "b"})
    assert selector.results_["stability"][5] == 1
    assert 0.5 < selector.stability_ <= 1
    assert json.loads(selector.to_json())["minimal"]["score"] == "r2"


@pytest.mark.parametrize(
    ("parameters", "error", "words"),
    [
        ({"n_trials": 0}, ValueError, "^n_trials is 0"),
        ({"n_trials": 2.5}, TypeError, "n_trials must be a whole number"),
        ({"max_depth": 0}, ValueError, "^max_depth is 0"),
        ({"trees": -1}, ValueError, "trees is -1"),
        ({"alpha": float("nan")}, ValueError, "alpha"),
        ({"strict": "yes"}, TypeError, "strict"),
        ({"strict": True, "n_trials": 5}, ValueError, "19"),
        ({"learner": "jungle"}, ValueError, "extra-trees"),
        ({"scoring": "auc"}, ValueError, "^scoring"),
        ({"task": "sorting"}, ValueError, "task"),
        ({"keep": ["z"]}, ValueError, "keep names the column 'z'"),
        ({"keep": "a", "drop": "a"}, ValueError, "both"),
        ({"block": 0}, ValueError, "block"),
        ({"random_state": "one"}, TypeError, "random_state"),
        ({"verbose": "loud"}, ValueError, "verbose"),
        ({"importance": len}, ValueError, "needs an estimator"),
        ({"fit": {"eval_set": []}}, TypeError, "eval_set"),
        ({"fit": {"groups": [1, 2]}}, ValueError, "groups has 2 rows"),
        ({"fit": {"sample_weight": -np.ones(200)}}, ValueError, "weight"),
    ],
)
def test_bad_parameters_are_named(parameters, error, words):
    with pytest.raises(error, match=words):
        select(*planted(), **parameters)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda X, y: (X, y.mask(y.index == 7)), '"y" has no value in row 7'),
        (lambda X, y: (X, ["same"] * len(X)), "only one class"),
        (lambda X, y: (X.head(3), y.head(3)), "only 3 rows"),
        (lambda X, y: (X.head(0), y.head(0)), "only 0 rows"),
        (lambda X, y: (X.rename(columns={"b": "a"}), y), "['\"]a['\"]"),
        (lambda X, y: (X.assign(b=X.b.astype(object).mask(X.index == 5, "?")), y), "'b'.* row 5"),
    ],
)
def test_bad_tables_are_named(spoil, words):
    with pytest.raises(ValueError, match=words):
        select(*spoil(*planted()))


@pytest.mark.filterwarnings("ignore::shadowsel.SelectionWarning")
def test_a_sparse_matrix_is_never_written_out():
    # As bytes it would take 6 GB.
    rng = np.random.default_rng(0)
    rows, columns, entries = 600_000, 10_000, 200_000
    places = np.concatenate([rng.integers(0, columns, entries), np.zeros(3000, int)])
    X = scipy.sparse.coo_array((np.ones(len(places)), (rng.integers(0, rows, len(places)), places))).tocsc()
    y = 2 * X[:, [0]].toarray()[:, 0] + rng.normal(size=X.shape[0])
    selector = BorutaSelector(trees=5, tree_rows=2000, importance="shap", n_trials=3).fit(X, y)
    assert selector.feature_importances_.argmax() == 0
    with pytest.raises(MemoryError, match="GB of memory"):
        BorutaSelector(RandomForestRegressor()).fit(scipy.sparse.hstack([X] * 5), y)
