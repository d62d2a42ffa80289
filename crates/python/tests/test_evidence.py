"""What a result says of its columns, beside pandas and SciPy."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shadowsel import BorutaSelector, SelectionWarning


def noise(rows, columns, seed):
    rng = np.random.default_rng(seed)
    return rng, pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")


def features(selector):
    return {feature["name"]: feature for feature in json.loads(selector.to_json())["features"]}


def test_values_and_missingness_are_told_apart():
    rng, X = noise(1500, 6, 0)
    gaps = pd.DataFrame(rng.random((1500, 3)) < 0.3, columns=["x0", "x1", "x2"])
    y = X.x0 + X.x2 * ~gaps.x2 + 1.5 * gaps.x1 + 1.5 * gaps.x2 + rng.normal(size=1500)
    X[gaps.columns] = X[gaps.columns].mask(gaps)
    selector = BorutaSelector().fit(X, y)
    found = features(selector)
    assert [found[name]["through"] for name in gaps] == ["values", "missing", "both"]
    assert [found[name]["observed"] for name in X] == X.count().tolist()
    assert found["x1"]["effect"]["missing"] == pytest.approx(y[gaps.x1].mean())
    assert 'Accepted only for being missing, and not for the values: "x1"' in selector.summary()


def test_effects_are_plain_means_shares_and_rates():
    rng, X = noise(900, 4, 1)
    X["dose"] = rng.permutation(np.arange(900) % 3)
    X["town"] = pd.Categorical(rng.choice(list("abcde"), 900))
    weights, risk = rng.uniform(1, 3, 900), X.dose - 2.0 * (X.town == "a")

    y = risk + rng.normal(size=900)
    found = features(BorutaSelector().fit(X, y, sample_weight=weights))
    means = [np.average(y[X.dose == dose], weights=weights[X.dose == dose]) for dose in (0, 2)]
    assert [found["dose"]["effect"][end] for end in ("low", "high")] == pytest.approx(means)
    assert (found["town"]["direction"], found["town"]["level"]) == ("lower", "a")

    is_ill = y > 1.5
    effect = features(BorutaSelector().fit(X, np.where(is_ill, "ill", "well")))["dose"]["effect"]
    shares = is_ill.groupby(X.dose).mean()
    assert effect == {"low": pytest.approx(shares[0]), "high": pytest.approx(shares[2]), "class": "ill"}

    ends = rng.exponential(np.exp(-risk))
    times, events = pd.Series(np.minimum(ends, 1)), pd.Series(ends < 1)
    effect = features(BorutaSelector().fit(X, times, event=events))["dose"]["effect"]
    rates = events.groupby(X.dose).sum() / times.groupby(X.dose).sum()
    assert [effect["low"], effect["high"]] == pytest.approx([rates[0], rates[2]])


def test_a_level_of_one_row_marks_nothing():
    rng, X = noise(2000, 3, 2)
    grades = rng.choice(list("abc"), 2000).astype(object)
    y = rng.random(2000) < np.where(grades == "c", 0.2, 0.04)
    grades[np.argmax(y)] = "lone"
    assert features(BorutaSelector().fit(X.assign(grade=pd.Categorical(grades)), y))["grade"]["level"] == "c"


@pytest.mark.parametrize("kind", ["values", "missing"])
def test_a_leak_with_a_few_errors_is_the_first_thing_said(kind):
    rng, X = noise(1000, 8, 3)
    y = X.x0 + rng.normal(size=1000) > 1
    copy = y ^ (np.arange(1000) % 100 == 0)
    X["later"] = copy if kind == "values" else X.x7.where(copy) + 1
    with pytest.warns(SelectionWarning, match='Possible leak: .*"later"'):
        selector = BorutaSelector().fit(X, y)
    assert [(it["column"], it["kind"]) for it in json.loads(selector.to_json())["leaks"]] == [("later", kind)]
    assert selector.summary().startswith("Possible leak")


def test_the_size_of_a_tumour_is_no_leak():
    from sklearn.datasets import load_breast_cancer

    selector = BorutaSelector().fit(*load_breast_cancer(return_X_y=True, as_frame=True))
    assert "worst area" in selector.accepted_
    assert "leaks" not in json.loads(selector.to_json())


def test_ordered_classes_find_what_a_rank_test_does():
    names, found, by_ranks = ["none", "faint", "mild", "fair", "marked", "severe", "dire"], 0, 0
    for seed in range(12):
        rng, X = noise(200, 30, seed)
        grades = pd.qcut(0.55 * X.iloc[:, :5].sum(axis=1) + rng.logistic(size=200), 7, labels=names)
        selector = BorutaSelector().fit(X, grades)
        causes = [it for it in list(features(selector).values())[:5] if it["decision"] == "accepted"]
        assert {it["direction"] for it in causes} <= {"higher"}
        p_values = [stats.spearmanr(X[name], grades.cat.codes).pvalue for name in X]
        found += len(causes)
        by_ranks += (stats.false_discovery_control(p_values)[:5] <= 0.05).sum()
    assert found >= 0.85 * by_ranks > 0


def test_a_column_that_moves_only_the_entry_is_noise():
    rng, X = noise(1500, 6, 4)
    X["entry"] = 0.5 * np.exp(X.x0)
    times = rng.exponential(np.exp(-0.5 * X.x1))
    X, times = X[times > X.entry], times[times > X.entry]
    events = np.ones(len(X))
    assert BorutaSelector().fit(X, times, event=events, entry="entry").accepted_ == ["x1"]
    assert "x0" in BorutaSelector().fit(X.drop(columns="entry"), times, event=events).accepted_
    with pytest.raises(ValueError, match="entry"):
        BorutaSelector().fit(X.assign(entry=times + 1), times, event=events, entry="entry")


def test_counts_give_the_result_of_the_expanded_table():
    rng = np.random.default_rng(5)
    people = pd.DataFrame(rng.integers(0, 2, (800, 4))).add_prefix("x")
    people["y"] = rng.random(800) < 0.3 + 0.2 * people.x0
    cells = people.value_counts().reset_index()
    expanded = cells.loc[cells.index.repeat(cells["count"])].drop(columns="count")
    counted = BorutaSelector().fit(cells.drop(columns="y"), cells.y, counts="count")
    whole = BorutaSelector(independent=True).fit(expanded.drop(columns="y"), expanded.y)
    assert counted.accepted_ == ["x0"]
    assert features(counted) == features(whole)
    assert 'counts in "count"' in counted.methods()
    with pytest.raises(ValueError, match="count"):
        BorutaSelector().fit(cells.drop(columns="y").assign(count=0.5), cells.y, counts="count")


def test_row_totals_that_go_with_the_target_are_named():
    rng = np.random.default_rng(6)
    y = rng.random(120) < 0.5
    X = rng.poisson(np.outer(rng.lognormal(0.8 * y, 0.4), rng.lognormal(2, 1, 60)))
    assert "totals are related to the target" in BorutaSelector().fit(X, y).summary()


def test_the_methods_name_the_rule_the_design_and_the_seed():
    rng, X = noise(300, 5, 7)
    X["site"] = np.arange(300) % 3
    selector = BorutaSelector(fdr=0.1, adjust=["x1"], random_state=7)
    methods = selector.fit(X, X.x0 + rng.normal(size=300), strata="site").methods()
    for words in ["false discovery rate of 10%", 'adjusted for "x1"', 'strata of "site"', "seed 7"]:
        assert words in methods


def test_the_report_of_noise_says_that_nothing_predicts(tmp_path):
    for seed in range(4):
        rng, X = noise(150, 40, seed)
        y = rng.random(150) < 0.5
        BorutaSelector().fit(X, y).save_report(tmp_path / "report.html", X, y)
        page = (tmp_path / "report.html").read_text()
        assert "beats guessing" in page
        assert "less well" not in page


def test_a_column_that_goes_with_the_entry_keeps_its_effect_and_its_rates():
    rng, X = noise(3000, 4, 8)
    X["treated"] = np.arange(3000) % 2
    entry = 40 + 15 * X.treated + rng.uniform(0, 20, 3000)
    # Gompertz's law: the hazard grows by a tenth a year, and the treatment halves it.
    ends = 10 * np.log(np.exp(entry / 10) + rng.exponential(size=3000) * 1e3 * 2.0**X.treated)
    selector = BorutaSelector().fit(X, np.minimum(ends, entry + 5), event=ends < entry + 5, entry=entry)
    assert selector.accepted_ == ["treated"]
    effect = features(selector)["treated"]["effect"]
    assert effect["high"] < effect["low"]


def test_a_flag_that_cuts_the_target_is_a_leak():
    rng, X = noise(400, 5, 9)
    weeks = 39 + X.x0 + rng.normal(size=400)
    with pytest.warns(SelectionWarning, match='"preterm" only says whether the target is above'):
        BorutaSelector().fit(X.assign(preterm=weeks < 37.5), weeks)
