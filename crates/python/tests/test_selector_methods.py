"""What runs with the user's own estimator, and how a selection gets into a pipeline."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import sklearn
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold, cross_val_score, cross_validate
from sklearn.pipeline import make_pipeline
from tables import QUICK, mixed, planted
from xgboost import XGBClassifier

from shadowsel import BorutaSelector, SelectionWarning
from shadowsel.compat import BorutaPy

SMALL = {"n_estimators": 10, "max_depth": 3, "n_jobs": 1}


def twins():
    X, _ = planted(500)
    return X.assign(twin=0.17 * X.a), (X.a + 0.3 * X.b > 0).astype(int)


def test_an_estimator_gets_the_scans_and_an_error_rate():
    X, y = twins()
    selector = BorutaSelector(LGBMClassifier(**SMALL, verbose=-1)).fit(X, y)
    found_by = dict(zip(X, selector.results_["found_by"], strict=True))
    assert selector.accepted_ == ["a", "b", "twin"]
    assert found_by["a"].startswith("model alone") and found_by["twin"].startswith("alone")
    assert "The model itself relies on 2 of the 3 accepted" in selector.summary()
    assert (selector.settings_["importance"], selector.settings_["learner"]) == ("auto", "LGBMClassifier")


@pytest.mark.parametrize("options", [{"importance": "shap"}, {"preset": "borutapy"}])
def test_a_named_metric_or_a_preset_runs_the_classic_contest(options):
    selector = BorutaSelector(LGBMClassifier(**SMALL, verbose=-1), n_trials=20, **options).fit(*twins())
    assert np.isnan(selector.results_["q_value"]).all()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "model", [LGBMClassifier(**SMALL, importance_type="gain", verbose=-1), XGBClassifier(**SMALL)]
)
def test_the_first_of_two_twins_survives_the_classic_contest(model, seed):
    X, y = twins()
    assert "a" in BorutaSelector(model, importance="gain", n_trials=20, random_state=seed).fit(X, y).accepted_
    assert BorutaPy(model, 10, max_iter=20, random_state=seed).fit(X, y).support_[X.columns.get_loc("a")]


def test_noise_seldom_gets_in_with_an_estimator():
    fooled = 0
    for seed in range(20):
        X, _ = planted(100, seed=seed)
        y = np.random.default_rng(100 + seed).normal(size=100)
        selector = BorutaSelector(LGBMRegressor(**SMALL, verbose=-1), n_trials=20, random_state=seed)
        fooled += bool(selector.fit(X, y).accepted_)
    assert fooled <= 2


@pytest.mark.parametrize("as_frame", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_a_frame_needs_only_the_chosen_columns_by_name(as_frame):
    X, y = planted()
    selector = BorutaSelector(**QUICK).fit(as_frame(X), y)
    for columns in (["a", "b"], ["b", "n0", "a"]):
        np.testing.assert_array_equal(selector.transform(as_frame(X[columns])), X[["a", "b"]])
    with pytest.raises(ValueError, match="selected column 'b' once, but has it 0 times"):
        selector.transform(as_frame(X[["a"]]))


def test_a_default_pipeline_keeps_categories():
    X, y = mixed()
    pipeline = make_pipeline(
        BorutaSelector(**QUICK), LGBMRegressor(verbose=-1, n_jobs=1, min_data_per_group=5)
    )
    assert (
        cross_val_score(pipeline, X.astype({"level": "category"}), y, cv=2, error_score="raise").min() > 0.9
    )


def test_routing_gives_it_the_groups_unasked():
    X, y = planted()
    with sklearn.config_context(enable_metadata_routing=True):
        runs = cross_validate(
            make_pipeline(BorutaSelector(**QUICK), Ridge()),
            X,
            y,
            params={"groups": np.arange(len(X)) // 2},
            cv=GroupKFold(2),
            return_estimator=True,
        )
    assert all('"groups": "groups"' in pipeline[0].to_json() for pipeline in runs["estimator"])


def test_an_empty_selection_names_min_features():
    X, _ = planted()
    selector = BorutaSelector(trees=10, strict=True).fit(X, np.arange(len(X)) % 2)
    with pytest.warns(SelectionWarning, match="min_features=1"):
        assert selector.transform(X).shape == (len(X), 0)


@pytest.mark.parametrize("selector", [BorutaPy, BorutaSelector])
def test_a_classifier_for_a_quantity_is_refused_with_advice_that_can_be_followed(selector):
    with pytest.raises(
        ValueError, match="y is continuous, but RandomForestClassifier is for classes; give a regressor"
    ):
        selector(RandomForestClassifier()).fit(*planted())


@pytest.mark.parametrize(("given", "output"), [(pd.DataFrame, "polars"), (pl.from_pandas, "pandas")])
def test_columns_keep_their_types_in_another_librarys_frame(given, output):
    X, y = mixed()
    chosen = BorutaSelector(**QUICK).set_output(transform=output).fit_transform(given(X), y)
    assert type(chosen).__module__.startswith(output) and list(chosen.columns) == ["level", "count"]
    assert np.asarray(chosen["count"]).dtype.kind == "f"
