"""The files that a release wrote open whole."""

import io
import json
import os
import pickle
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import stored
from product import command_line, leaves, read_json
from tables import assert_signals_found, table

import shadowsel


@pytest.fixture
def expected(release):
    return read_json(release / "expected.json")


def assert_holds(today, released):
    """Today's document may have more keys."""
    values = dict(leaves(today))
    assert {path: values.get(path, "absent") for path, _ in leaves(released)} == dict(leaves(released))


def test_a_result_loses_nothing_when_it_is_read(release):
    again = subprocess.check_output([os.environ["SHADOWSEL_REWRITE_RESULT"], release / "result.json"])
    assert_holds(json.loads(again), read_json(release / "result.json"))


def test_a_result_serves_each_command(release, tmp_path):
    result, data = release / "result.json", tmp_path / "table.csv"
    table(stored.RESULT_RUN.split()[0]).to_csv(data, index=False)
    command_line("plot", result, "--out", tmp_path / "plot.svg")
    command_line("report", result, "--data", data, "--out", tmp_path / "report.html")
    assert all("noise2" in (tmp_path / name).read_text() for name in ["plot.svg", "report.html"])
    assert command_line("subset", result, data, "--out", "-").startswith("a,b,noise3,y,subject\n")


@pytest.mark.parametrize("name", stored.CHECKPOINT_RUNS)
def test_a_checkpoint_resumes(release, expected, name, tmp_path):
    checkpoint = Path(shutil.copy(release / f"{name}.checkpoint", tmp_path))
    stored.LeastSquares.fits = 0
    result = stored.CHECKPOINT_RUNS[name](checkpoint)
    assert_holds(stored.first_trials(result), expected[name])
    assert result["trials"] > stored.STORED_TRIALS
    assert_signals_found(result)
    if release.name == "43bbc8e" or (release.name, name) == ("b07d568", "estimator"):
        # Those runs were the classic contest, and a run keeps the method that it began with.
        assert (result["evidence"], result["q_limit"]) == ([], None)
    if name == "estimator":
        assert stored.LeastSquares.fits == result["trials"] - stored.STORED_TRIALS


def test_a_model_and_an_explainer_give_the_same_values(release, expected):
    X, _ = stored.features_and_target(stored.MODEL_TABLE)
    unpickled = pickle.loads((release / "explainer.pickle").read_bytes())
    for explainer in [shadowsel.TreeExplainer(release / "model.json"), unpickled]:
        np.testing.assert_allclose(explainer.shap_values(X[:8]), expected["shap"]["values"], atol=1e-12)
        np.testing.assert_allclose(explainer.expected_value, expected["shap"]["base"])
        assert explainer.feature_names == list(X)


def test_the_command_line_explains_a_model(release, expected, tmp_path):
    X, _ = stored.features_and_target(stored.MODEL_TABLE)
    X[:8].to_csv(tmp_path / "rows.csv", index=False)
    printed = command_line("explain", tmp_path / "rows.csv", "--model", release / "model.json")
    by_row_and_output = np.swapaxes(expected["shap"]["values"], 1, 2).reshape(-1, X.shape[1])
    np.testing.assert_allclose(pd.read_csv(io.StringIO(printed))[list(X)], by_row_and_output, atol=1e-12)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_selector_keeps_its_parameters_and_result_and_fits_again(release, expected):
    selector = pickle.loads((release / "selector.pickle").read_bytes())
    found = {"parameters": selector.get_params(), "result": json.loads(selector.to_json())}
    assert_holds(found, expected["selector"])
    X, y = stored.features_and_target(stored.MODEL_TABLE)
    assert list(selector.set_output(transform="pandas").transform(X)) == expected["selected"]
    assert_signals_found(json.loads(selector.fit(X, y).to_json()))
