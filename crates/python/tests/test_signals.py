"""Signals, for each kind of target and row."""

import pickle

import numpy as np
import pandas as pd
import pytest

from shadowsel import BorutaSelector

EXPECTED = [["a", "copy"], ["gaps"], ["town"]]


def table(rows=900, seed=0):
    """`a` acts by a curve, `town` by a level and `gaps` by being missing. The others only follow those."""
    rng = np.random.default_rng(seed)
    a, town, is_missing = rng.normal(size=rows), rng.integers(0, 5, rows), rng.random(rows) < 0.3
    X = pd.DataFrame(
        {
            "a": a,
            "copy": -a,
            "near": a + rng.normal(size=rows) / 2,
            "town": pd.Categorical(town),
            "is_mostly_town": (town == 2) ^ (rng.random(rows) < 0.15),
            "gaps": np.where(is_missing, np.nan, rng.normal(size=rows)),
            "noise": rng.normal(size=rows),
        }
    )
    return rng, X, 1.5 * np.abs(a) + 1.5 * (town == 2) + is_missing


def sets(selector):
    return sorted(sorted([signal["lead"], *signal["stand_ins"]]) for signal in selector.signals_)


@pytest.mark.parametrize("kind", ["number", "two classes", "three classes", "survival", "groups", "pairs"])
def test_each_cause_is_one_signal(kind):
    rng, X, effect = table()
    y, rows = effect + rng.normal(size=len(X)), {}
    if kind.endswith("classes"):
        y = np.array(["low", "mid", "top"])[np.digitize(y, [2] if kind == "two classes" else [1, 2.5])]
    elif kind == "survival":
        y = rng.exponential(np.exp(-effect))
        y, rows = np.minimum(y, 0.5), {"event": y < 0.5}
    elif kind in ("groups", "pairs"):
        labels = np.arange(len(X)) // (6 if kind == "groups" else 2)
        y, rows = y + rng.normal(size=len(X))[labels], {"groups" if kind == "groups" else "strata": labels}
    selector = BorutaSelector(signals=True).fit(X, y, **rows)
    assert "near" in selector.accepted_
    assert sets(selector) == EXPECTED


def test_copies_of_rows_make_no_further_signal():
    rng, X, effect = table(300)
    X = X.assign(y=effect + rng.normal(size=300) / 2).sample(2400, replace=True, random_state=0)
    assert sets(BorutaSelector(signals=True).fit(X.drop(columns="y"), X.y)) == EXPECTED


def test_a_covariate_is_no_signal_and_neither_are_its_followers():
    rng, X, effect = table()
    selector = BorutaSelector(signals=True, keep=["a"]).fit(X, effect + rng.normal(size=len(X)))
    assert sets(selector) == EXPECTED[1:]


def test_every_output_has_them_at_any_thread_count(tmp_path):
    rng, X, effect = table()
    y = effect + rng.normal(size=len(X))
    selector = BorutaSelector(signals=True, n_jobs=3).fit(X, y)
    assert selector.signals_ == BorutaSelector(signals=True, n_jobs=1).fit(X, y).signals_
    assert selector.signals_ == pickle.loads(pickle.dumps(selector)).signals_
    assert np.count_nonzero(selector.results_["signal"]) == 4
    selector.save_report(tmp_path / "report.html")
    for text in (selector.summary(), (tmp_path / "report.html").read_text()):
        assert all(words in text for words in ("3 separate signals", "one of these matters", "unique"))
    assert BorutaSelector().fit(X, y).signals_ is None
    assert BorutaSelector(signals=True).fit(X, rng.normal(size=len(X))).signals_ == []
