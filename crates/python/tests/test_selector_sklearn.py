import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from tables import QUICK, mixed, planted

from shadowsel import BorutaSelector

PICKLE = Path(__file__).parent / "fixtures" / "selector-1.pickle"
WEIGHTS_ARE_NOT_REPEATS = {
    f"check_sample_weight_equivalence_on_{kind}_data": "repeated rows are drawn and shuffled apart"
    for kind in ("dense", "sparse")
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@parametrize_with_checks([BorutaSelector(**QUICK)], expected_failed_checks=lambda _: WEIGHTS_ARE_NOT_REPEATS)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_grid_search_over_a_pipeline():
    X, y = planted()
    pipeline = make_pipeline(BorutaSelector(**QUICK), LinearRegression())
    search = GridSearchCV(pipeline, {"borutaselector__drop": ["a", "n0"]}, cv=2).fit(X, y)
    assert search.best_params_ == {"borutaselector__drop": "n0"}
    assert search.best_score_ > 0.95


def test_selection_inside_cross_validation_scores_noise_near_chance():
    random = np.random.default_rng(0)
    selector = BorutaSelector(**QUICK, percentile=80, include_tentative=True)
    pipeline = make_pipeline(selector, LogisticRegression())
    scores = cross_val_score(pipeline, random.normal(size=(120, 100)), random.integers(2, size=120), cv=3)
    assert 0.35 < scores.mean() < 0.65


def test_set_output_keeps_types_and_index():
    X, y = mixed()
    X = X.assign(day=pd.Timestamp("2020-01-01")).set_axis(X.index + 100)
    selector = BorutaSelector(**QUICK).fit(X, y)
    assert isinstance(selector.transform(X), pd.DataFrame)
    pd.testing.assert_frame_equal(selector.set_output(transform="pandas").transform(X), X[["level", "count"]])
    polars = pl.from_pandas(X)
    assert selector.set_output(transform="polars").transform(polars).equals(polars["level", "count"])
    assert selector.transform(polars[:, ::-1]).equals(polars["level", "count"])


def test_pickle_and_clone():
    selector = BorutaSelector(**QUICK).fit(*planted())
    stored = pickle.dumps(selector)
    assert b"_native" not in stored
    assert pickle.loads(stored).to_json() == selector.to_json()
    np.testing.assert_array_equal(pickle.loads(stored).history_, selector.history_)
    with pytest.raises(NotFittedError):
        clone(selector).get_support()


def test_a_pickle_of_the_first_format_opens():
    selector = pickle.loads(PICKLE.read_bytes())
    assert (selector.accepted_, selector.kept_) == (["x0"], ["x1"])
    assert selector.transform(np.eye(3)).tolist() == [[1, 0], [0, 1], [0, 0]]
    assert "1 accepted" in selector.summary()
    assert clone(selector).get_params().keys() == BorutaSelector().get_params().keys()


def test_a_pickle_of_a_later_format_is_refused():
    state = {**BorutaSelector().__getstate__(), "_format_version": 2}
    with pytest.raises(ValueError, match="upgrade"):
        BorutaSelector().__setstate__(state)
