"""What a DMatrix or a Pool holds besides its cells."""

import catboost
import numpy as np
import pandas as pd
import pytest
import xgboost
from numpy.testing import assert_allclose
from tables import planted

from shadowsel import TreeExplainer


def totals(model, rows):
    explained = TreeExplainer(model)(rows)
    return explained.values.sum(axis=1) + explained.base_values


@pytest.mark.parametrize(
    "parameters", [{"objective": "count:poisson"}, {"objective": "multi:softprob", "num_class": 3}]
)
def test_a_base_margin_is_in_the_base_values(parameters):
    X, y = planted()
    offsets = X.n0 if "num_class" not in parameters else X[["n0", "n1", "n2"]]
    rows = xgboost.DMatrix(X, np.digitize(y, [-1, 1]), base_margin=offsets)
    model = xgboost.train(parameters, rows, 5)
    assert_allclose(totals(model, rows), model.predict(rows, output_margin=True), atol=1e-5)


def test_a_baseline_is_in_the_base_values_and_only_on_the_raw_scale():
    X, y = planted()
    rows = catboost.Pool(X, y > 0, baseline=X.n0.to_numpy())
    model = catboost.CatBoostClassifier(5, verbose=0, allow_writing_files=False).fit(rows)
    assert_allclose(totals(model, rows), model.predict(rows, prediction_type="RawFormulaVal"), atol=1e-6)
    with pytest.raises(ValueError, match="offsets"):
        TreeExplainer(model, X[:9], "probability").shap_values(rows)


@pytest.mark.skipif(not hasattr(xgboost.DMatrix, "get_categories"), reason="older versions go by codes")
def test_a_dmatrixs_levels_are_matched_to_those_of_training():
    X = planted()[0].assign(city=pd.Categorical(list("abcd") * 50))
    model = xgboost.train({}, xgboost.DMatrix(X, X.city.cat.codes**2 + X.a, enable_categorical=True), 5)
    fewer = X[X.city != "a"].assign(city=lambda rows: rows.city.cat.remove_unused_categories())
    rows = xgboost.DMatrix(fewer, enable_categorical=True)
    expected = model.predict(rows, pred_contribs=True)[:, :-1]
    assert_allclose(TreeExplainer(model).shap_values(rows), expected, atol=1e-5)
