import pickle
import re

import numpy as np
import pytest
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor
from tables import mixed, planted
from xgboost import XGBClassifier, XGBRegressor

from shadowsel import BorutaSelector

TREES = {"n_estimators": 8, "max_depth": 3, "learning_rate": 0.4}
BOOSTER, CATBOOST = {**TREES, "n_jobs": 1}, {**TREES, "thread_count": 1}

pytestmark = pytest.mark.filterwarnings("ignore::shadowsel.SelectionWarning")


def select(estimator, X, y, fit=None, **parameters):
    return BorutaSelector(estimator, **{"n_trials": 9, "n_jobs": 1, **parameters}).fit(X, y, **(fit or {}))


def name(value):
    return type(value).__name__ if hasattr(value, "fit") else None


@pytest.mark.parametrize(
    "estimator",
    [
        XGBRegressor(**BOOSTER),
        LGBMRegressor(**BOOSTER),
        CatBoostRegressor(**CATBOOST),
        HistGradientBoostingRegressor(max_iter=5),
        RandomForestRegressor(5),
    ],
    ids=name,
)
def test_trees_take_categories_and_gaps_and_stay_as_they_were(estimator):
    before = pickle.dumps(estimator)
    selector = select(estimator, *mixed(), task="regression")
    assert selector.accepted_ == ["level", "count"]
    assert (selector.settings_["learner"], selector.settings_["importance"]) == (name(estimator), "auto")
    assert pickle.dumps(estimator) == before


@pytest.mark.parametrize(
    ("estimator", "importance"),
    [
        (XGBClassifier(**BOOSTER), "shap"),
        (XGBClassifier(**BOOSTER), "gain"),
        (LGBMClassifier(**BOOSTER), "oob-shap"),
        (LGBMClassifier(**BOOSTER), "split-count"),
        (CatBoostClassifier(**CATBOOST), "shap"),
        (RandomForestClassifier(8, max_features=0.5, class_weight={"low": 2}), "feature_importances_"),
        (LogisticRegression(), "auto"),
        (RidgeClassifier(), "permutation"),
        (LogisticRegression(), lambda model, X, y: np.abs(model.coef_)),
    ],
    ids=name,
)
@pytest.mark.parametrize("cuts", [[0], [-0.6, 0.6]], ids=["two classes", "three classes"])
def test_each_measure_finds_the_signal(estimator, importance, cuts):
    X, y = planted(rows=300, noise=2)
    labels = np.array(["low", "high", "top"])[np.digitize(y, cuts)]
    assert select(estimator, X, labels, importance=importance).accepted_ == ["a", "b"]


def test_a_pipeline_can_choose_columns_by_type():
    encode = (OneHotEncoder(), make_column_selector(dtype_include="category"))
    prepare = make_column_transformer(encode, remainder=SimpleImputer(add_indicator=True))
    X, y = mixed()
    selector = select(make_pipeline(prepare, Ridge()), X, y, fit={"sample_weight": np.ones(len(X))})
    assert selector.accepted_ == ["level", "count"]


class Spy(RegressorMixin, BaseEstimator):
    """Records what it is given, and predicts the sum of the columns."""

    fits, predictions = [], []

    def __init__(self, monotone_constraints=None, random_state=None):
        self.monotone_constraints = monotone_constraints
        self.random_state = random_state

    def fit(self, X, y, **arguments):
        self.fits.append({"X": X, "y": y, **self.get_params(), **arguments})
        return self

    def predict(self, X):
        self.predictions.append(X)
        return X.sum(axis=1)


@pytest.fixture
def spy():
    Spy.fits, Spy.predictions = [], []
    return Spy


def numbered(rows=40, columns=4):
    """Each cell is 1000 times its column's number, plus its row's. The target is the row's number."""
    return 1000.0 * np.arange(columns) + np.arange(rows)[:, None], np.arange(rows, dtype=float)


@pytest.mark.parametrize("constraints", [[1, 0, -1, 0], "(1,0,-1,0)", {"x0": 1, "x2": -1}])
def test_constraints_follow_their_columns_and_shadows(spy, constraints):
    select(spy(constraints), *numbered(), keep=[2], importance=lambda model, X, y: X[0] < 1000, n_trials=12)
    assert len({tuple(fit["X"][0] // 1000) for fit in spy.fits}) > 1
    for fit in spy.fits:
        assert list(fit["monotone_constraints"]) == [[1, 0, -1, 0][int(cell // 1000)] for cell in fit["X"][0]]


@pytest.mark.parametrize(
    "estimator",
    [
        XGBRegressor(**BOOSTER, monotone_constraints={"a": -1}),
        LGBMRegressor(**BOOSTER, monotone_constraints=[0, 0, -1, 0]),
        CatBoostRegressor(**CATBOOST, feature_weights={"a": 0}),
        HistGradientBoostingRegressor(max_iter=5, monotonic_cst={"a": -1}),
    ],
    ids=name,
)
def test_real_libraries_obey_remapped_constraints(estimator):
    assert select(estimator, *planted(noise=2), importance="shap").accepted_ == ["b"]


@pytest.mark.parametrize(
    ("estimator", "fit"),
    [
        (LGBMRegressor(n_estimators=1, num_leaves=2, n_jobs=1), {"categorical_feature": ["code"]}),
        (XGBRegressor(n_estimators=1, max_depth=1, feature_types=["q", "q", "c"]), {}),
        (HistGradientBoostingRegressor(max_iter=1, max_depth=1, categorical_features=[2]), {}),
    ],
    ids=name,
)
def test_categorical_parameters_are_remapped(estimator, fit):
    # One split sees the parity of a code only if the code is a category.
    X, _ = planted(rows=600, noise=0)
    X["code"] = np.arange(600) % 12
    assert select(estimator, X, X.code % 2 + 0.3 * X.a, fit, importance="shap").accepted_ == ["code"]


def test_each_trial_holds_out_new_whole_groups_and_scores_only_those(spy):
    X, y = numbered()
    select(spy(), X, y, fit={"groups": y // 4, "sample_weight": y + 1, "offset": -y, "note": "as given"})
    assert len({tuple(fit["y"]) for fit in spy.fits}) > 4
    assert len({fit["random_state"] for fit in spy.fits}) == len(spy.fits)
    for fit, scored in zip(spy.fits, spy.predictions[::2], strict=True):
        rows = fit["y"]
        assert set(np.bincount((rows // 4).astype(int))) == {0, 4} or set(rows) == set(range(len(rows)))
        real = np.flatnonzero((fit["X"] == rows[:, None]).all(axis=0))[0]
        assert sorted([*rows, *scored[:, real]]) == y.tolist()
        assert (fit["sample_weight"] == rows + 1).all() and (fit["offset"] == -rows).all()
        assert fit["note"] == "as given"


def test_repeats_fit_the_estimator_on_half_of_the_rows(spy):
    X, y = numbered()
    selector = select(spy(), X, y, importance=lambda model, X, y: (X == y[:, None]).all(axis=0), repeats=2)
    assert len({tuple(fit["y"]) for fit in spy.fits if len(fit["y"]) == 20}) == 2
    assert selector.results_["stability"].tolist() == [1, 0, 0, 0]


@pytest.mark.parametrize("sample", ["all", 50, "isolation", "kmeans"])
def test_each_sample_serves_an_estimator(sample):
    assert select(DecisionTreeRegressor(), *planted(noise=2), sample=sample).accepted_ == ["a", "b"]


def test_the_sorted_labels_and_not_the_first_row_say_which_class_is_second():
    X, _ = planted(rows=400, noise=2)
    y = np.where(X.a > 0, "yes", "no")
    for first in ("no", "yes"):
        rows = np.roll(np.arange(400), -np.argmax(y == first))
        assert select(
            XGBClassifier(**BOOSTER, monotone_constraints={"a": 1}), X.iloc[rows], y[rows]
        ).accepted_ == ["a"]


def test_an_estimator_never_sees_rows_of_weight_zero(spy):
    X, y = numbered()
    select(spy(), X, y, fit={"sample_weight": y % 2 * y, "offset": -y}, importance=lambda model, X, y: X[0])
    for fit in spy.fits:
        assert (
            fit["y"].tolist()
            == fit["sample_weight"].tolist()
            == (-fit["offset"]).tolist()
            == y[1::2].tolist()
        )
    assert spy.fits


def test_out_of_bag_shap_sums_over_classes_as_the_built_in_learners_do():
    X, y = planted(rows=900, noise=1)
    labels = np.digitize(y, [-0.6, 0.6])
    results = select(RandomForestClassifier(8), X, labels, importance="oob-shap", n_trials=1).results_
    np.testing.assert_allclose(
        sum(results[f"importance_{it}"] for it in range(3)), results["median_importance"]
    )


@pytest.mark.parametrize(
    ("estimator", "parameters", "error", "words"),
    [
        (XGBRegressor(interaction_constraints=[[0, 1]]), {}, ValueError, "interaction_constraints"),
        (XGBRegressor(), {"fit": {"eval_set": []}}, ValueError, "eval_set"),
        (XGBRegressor(monotone_constraints=(1,) * 7), {}, ValueError, "monotone_constraints has 7 entries"),
        (make_pipeline(DecisionTreeRegressor(monotonic_cst=[1])), {}, ValueError, "__monotonic_cst"),
        (
            make_pipeline(make_column_transformer((StandardScaler(), [0])), Ridge()),
            {},
            ValueError,
            "transformers",
        ),
        (Ridge(), {"importance": "shap"}, ValueError, "Ridge"),
        (Ridge(), {"importance": "feature_importances_"}, ValueError, "Ridge has no"),
        (Ridge(), {"importance": lambda model, X, y: [1]}, ValueError, "one for each column"),
        (Ridge(), {"importance": lambda model, X, y: X[0] * np.nan}, ValueError, "NaN"),
        (Ridge(), {"trees": 5}, ValueError, "trees is for the built-in"),
        (Ridge(), {"task": "classification"}, ValueError, "Ridge is for regression"),
        (Ridge(solver="guess"), {}, ValueError, "solver"),
        (Ridge, {}, TypeError, "estimator"),
    ],
    ids=name,
)
def test_refusals_name_the_cause(estimator, parameters, error, words):
    with pytest.raises(error, match=words):
        select(estimator, *planted(), **parameters)


@pytest.mark.parametrize("estimator", [LGBMRegressor(**BOOSTER), Ridge()], ids=name)
def test_a_false_discovery_rate_works_with_an_estimator(estimator):
    selector = select(estimator, *planted(), n_trials=None, fdr=0.02)
    found = {key: list(selector.results_[key]) for key in ("q_value", "found_by")}
    assert selector.accepted_ == ["a", "b"]
    assert [q_value <= 0.02 for q_value in found["q_value"]] == [False] * 4 + [True] * 2
    assert found["found_by"][-1] == "model alone"
    assert selector.settings_["fdr"] == 0.02


@pytest.mark.parametrize("alias", ["feature_contri", "fc", "fp"])
def test_lightgbms_aliases_follow_their_columns(alias):
    model = LGBMRegressor(**BOOSTER, min_child_samples=5, **{alias: [1, 1, 0, 1]})
    accepted = select(model, *planted(noise=2), importance="shap").accepted_
    assert "b" in accepted and "a" not in accepted


@pytest.mark.parametrize("alias", ["forced_splits", "fs", "ignore_column"])
def test_lightgbms_aliases_are_refused_by_name(alias):
    with pytest.raises(ValueError, match=f"^{alias} depends on the columns"):
        select(LGBMRegressor(**{alias: "0"}), *planted())


def test_lightgbms_other_names_for_its_seed_and_its_linear_trees():
    seeds = set()

    def note_seed(model, X, y):
        seeds.add(re.search(r"\[seed: (.*)]", model.booster_.model_to_string())[1])
        return model.feature_importances_

    select(LGBMRegressor(**BOOSTER, random_seed=7), *planted(), importance=note_seed, n_trials=3)
    assert len(seeds) == 3
    assert select(LGBMRegressor(**BOOSTER, linear_trees=True), *planted(noise=2)).accepted_ == ["a", "b"]


def test_xgboost_leaves_the_columns_past_its_constraints_free():
    X, y = planted(noise=0)
    assert select(XGBRegressor(**BOOSTER, monotone_constraints=(-1,)), X, y, importance="shap").accepted_ == [
        "b"
    ]


@pytest.mark.parametrize("parameters", [{"tree_method": "exact"}, {"booster": "gblinear"}])
def test_an_xgboost_that_takes_no_categories_is_refused_by_name(parameters):
    with pytest.raises(ValueError, match=f"{next(iter(parameters))}=.* column 'level'"):
        select(XGBRegressor(**parameters), *mixed())


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_weights_are_routed_as_the_pipeline_asks(n_jobs):
    X, y = planted(noise=2)
    weights = np.where(np.arange(200) < 100, 1, 1e-6)
    with config_context(enable_metadata_routing=True):
        steps = (
            StandardScaler().set_fit_request(sample_weight=False),
            Ridge().set_fit_request(sample_weight=True),
        )
        # Only the light rows follow n0.
        y = y.where(weights == 1, 10 * X.n0)
        selector = select(make_pipeline(*steps), X, y, {"sample_weight": weights}, n_jobs=n_jobs)
    assert {"a", "b"} <= set(selector.accepted_)
