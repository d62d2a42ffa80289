"""Rows that depend on each other, as frames, indexes and estimators bring them."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from lightgbm import LGBMRegressor

from shadowsel import BorutaSelector


def shuffled_walks():
    rng = np.random.default_rng(1)
    names = ["cause", *(f"noise{number}" for number in range(10))]
    X = pd.DataFrame(
        rng.normal(size=(400, 11)).cumsum(axis=0), pd.date_range("2020-01-01", periods=400), names
    )
    X = X.assign(y=0.6 * X.cause + rng.normal(size=400).cumsum()).sample(frac=1, random_state=0)
    return X, X.pop("y")


@pytest.mark.parametrize(
    "index", [lambda days: days, lambda days: days.to_period("D"), lambda days: days.tz_localize("UTC")]
)
def test_a_time_index_gives_the_order(index):
    X, y = shuffled_walks()
    selector = BorutaSelector().fit(X.set_axis(index(X.index).rename("day")), y)
    assert (selector.accepted_, selector.dependence_) == (["cause"], [{"kind": "order", "column": "day"}])
    assert "dependence" in selector.results_["reason"]


def test_independent_turns_the_search_off():
    selector = BorutaSelector(independent=True).fit(*shuffled_walks())
    assert selector.dependence_ == [] and len(selector.accepted_) > 5


def test_a_time_is_a_name_or_values_of_any_frame(tmp_path):
    X, y = shuffled_walks()
    dated, plain = X.reset_index(names="day"), X.to_numpy()
    for table, time in [
        (dated, "day"),
        (pl.from_pandas(dated), "day"),
        (plain, X.index),
        (plain, X.index.to_numpy()),
    ]:
        selector = BorutaSelector().fit(table, y, time=time)
        assert selector.accepted_ in (["cause"], ["x0"]) and "drift" in selector.results_
    selector.save_report(tmp_path / "report.html", plain, y, time=X.index)
    assert "on later rows" in (tmp_path / "report.html").read_text()
    with pytest.raises(ValueError, match="day"):
        BorutaSelector().fit(dated.assign(day=dated.day.mask(dated.index == 3)), y, time="day")


def test_an_estimator_and_a_resumed_checkpoint_are_held_to_the_same(tmp_path):
    X, y = shuffled_walks()
    selector = BorutaSelector(
        LGBMRegressor(n_estimators=10, verbose=-1, n_jobs=1), checkpoint=tmp_path / "run"
    )
    first = selector.fit(X, y).to_json()
    assert selector.accepted_ == ["cause"] and json.loads(first)["dependence"]
    assert selector.fit(X, y).to_json() == first
