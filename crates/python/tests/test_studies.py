"""Survival, covariates, several targets and sets of columns."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.base import clone
from tables import planted
from xgboost import XGBRegressor

from shadowsel import BorutaSelector, SelectionWarning

VETERAN = Path(__file__).parents[3] / "datasets/veteran.csv"


def veteran():
    table = pd.read_csv(VETERAN)
    return table.drop(columns=["time", "status"]), table.time, table.status


def confounded():
    X, y = planted(rows=400)
    age = np.random.default_rng(9).normal(size=len(X))
    return X.assign(age=age, n0=X.n0 + 2 * age), y + 3 * age


def test_survival_gives_the_command_lines_result_in_every_form(shadowsel_command, tmp_path):
    X, time, status = veteran()
    done = shadowsel_command(
        "select", VETERAN, "--target=time", "--event=status", "--format=json", succeeds=True
    )
    selector = BorutaSelector().fit(X, time, event=status)
    assert json.loads(selector.to_json()) == json.loads(done.stdout)
    assert selector.accepted_ == ["celltype", "karno"]
    assert selector.results_["direction"][X.columns.get_loc("karno")] == "lower"

    array = np.array(list(zip(status == 1, time, strict=True)), [("status", bool), ("time", float)])
    assert BorutaSelector().fit(X, array).to_json() == selector.to_json()
    words = status.map({0: "alive", 1: "dead"})
    assert BorutaSelector(event_value="dead").fit(X, time, event=words).accepted_ == selector.accepted_
    with pytest.raises(ValueError, match="name it with event_value"):
        BorutaSelector().fit(X, time, event=words)
    selector.save_report(tmp_path / "report.html", X, time, event=status)
    assert "C-index" in (tmp_path / "report.html").read_text()


def test_an_ordinary_regressor_serves_each_question():
    model = LGBMRegressor(n_estimators=20, num_leaves=4, n_jobs=1)
    X, y = planted(rows=400)
    random = np.random.default_rng(1)
    times = random.exponential(np.exp(-y))
    assert BorutaSelector(model, fdr=0.05).fit(X, times, event=random.random(400) < 0.7).accepted_ == [
        "a",
        "b",
    ]
    assert BorutaSelector(model, fdr=0.05).fit(X, np.column_stack([X.a, 1e3 * X.b])).accepted_ == ["a", "b"]
    assert BorutaSelector(model, fdr=0.05, adjust="age").fit(*confounded()).accepted_ == ["a", "b"]
    selector = BorutaSelector(model, fdr=0.05, sets={"first": ["a", "n0"], "other": ["n0", "n1"]}).fit(X, y)
    assert selector.accepted_sets_ == ["first"]


def test_an_estimator_that_would_mislead_is_refused():
    X, time, status = veteran()
    cox = XGBRegressor(objective="survival:cox", n_estimators=20, max_depth=2)
    signed = time.where(status == 1, -time)
    assert "karno" in BorutaSelector(cox, n_trials=20).fit(X, signed).accepted_
    for importance in ("oob-shap", "permutation"):
        with pytest.raises(ValueError, match=f"survival loss.*{importance}.*event="):
            BorutaSelector(cox, importance=importance).fit(X, signed)
    with pytest.raises(ValueError, match="survival loss"):
        BorutaSelector(cox).fit(X, time, event=status)
    with pytest.raises(ValueError, match="with adjust, trials fit numbers"):
        BorutaSelector(LGBMClassifier(), adjust="age").fit(X, status)


def test_covariates_are_kept_and_their_followers_are_not():
    X, y = confounded()
    assert "n0" in BorutaSelector(keep="age").fit(X, y).accepted_
    selector = BorutaSelector(adjust=["age"]).fit(X, y)
    assert (selector.accepted_, selector.kept_) == (["a", "b"], ["age"])
    assert selector.get_feature_names_out().tolist() == ["a", "b", "age"]


@pytest.mark.parametrize("convert", [lambda y: y, pl.from_pandas])
def test_several_targets_of_mixed_kinds(convert):
    X, _ = planted()
    y = pd.DataFrame({"size": X.a * 100, "kind": np.where(X.b > 0.5, "rare", "usual")})
    selector = BorutaSelector().fit(X, convert(y))
    table = pd.DataFrame(selector.results_).set_index("name")
    assert selector.accepted_ == ["a", "b"] and table.target[["a", "b"]].tolist() == ["size", "kind"]
    assert (table.importance_size.idxmax(), table.importance_kind.idxmax(), table.marks["b"]) == (
        "a",
        "b",
        "rare",
    )


def test_transform_keeps_whole_sets():
    X, y = planted()
    selector = BorutaSelector(sets={"first": ["a", "n0", "gone"], "other": ["n0", "n1"]}, minimal=True)
    with pytest.warns(SelectionWarning, match='not tested.*"gone"'):
        selector = clone(selector).fit(X, y)
    for each in (selector, pickle.loads(pickle.dumps(selector))):
        assert (each.accepted_sets_, each.accepted_) == (["first"], ["n0", "a", "b"])
        assert each.results_["set"].tolist() == ["first", "other", "n2", "n3", "first", "b"]
        assert sorted(each.minimal_) == ["a", "b", "n0"]
        np.testing.assert_array_equal(each.transform(X), X[["n0", "a", "b"]])
    names = [label.get_text() for label in selector.plot(which="accepted").get_yticklabels()]
    assert sorted(name for name in names if not name.startswith("shadow")) == ["b", "first"]
    assert BorutaSelector(sets={"first": [0, 4]}).fit(X.to_numpy(), y).accepted_ == ["x0", "x4", "x5"]


def test_a_role_may_name_columns_and_strata_may_be_several():
    X, y = planted(rows=300)
    rows = np.arange(len(X))
    roles = pd.DataFrame({"site": rows % 2, "year": rows % 3, "person": rows // 5, "w": 1 + rows % 4})
    selector = BorutaSelector(trees=10)
    values = {"groups": roles.person, "sample_weight": roles.w}
    results = [
        clone(selector).fit(X.join(roles), y, groups="person", sample_weight="w", strata=["site", "year"]),
        clone(selector).fit(X, y, strata=roles[["site", "year"]], **values),
        clone(selector).fit(X, y, strata=[roles.site, roles.year], **values),
        clone(selector).fit(X, y, strata=(rows % 6).tolist(), **values),
    ]
    features = [json.loads(fitted.to_json())["features"] for fitted in results]
    assert all(found == features[0] for found in features)
    assert (results[0].accepted_, results[0].settings_["strata"]) == (["a", "b"], ["site", "year"])
    with pytest.raises(ValueError, match="groups names the column 'subject'"):
        selector.fit(X, y, groups="subject")


def test_an_estimators_error_rate_under_groups_comes_from_the_scans():
    random, rows = np.random.default_rng(0), np.arange(120)
    X = pd.DataFrame({"visit": rows % 4, "noise": random.normal(size=30)[rows // 4]})
    y = 5 * random.normal(size=30)[rows // 4] + X.visit + random.normal(size=120)
    selector = BorutaSelector(LGBMRegressor(n_estimators=5, verbose=-1), strict=True)
    assert selector.fit(X, y, groups=rows // 4).accepted_ == ["visit"]
