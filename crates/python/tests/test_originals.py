"""The drop-in classes beside the packages that they stand in for."""

import re
from pathlib import Path

import boruta
import numpy as np
import pytest
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestRegressor
from tables import planted

from shadowsel import compat

MANUAL = Path(__file__).parents[3] / "docs/python.md"


def public_names(instance):
    return {name for name in dir(instance) if not name.startswith("_")}


def test_boruta_py_has_every_public_name():
    X, y = planted()
    theirs, ours = (
        package.BorutaPy(RandomForestRegressor(), 5, max_iter=3).fit(X.values, y.values)
        for package in (boruta, compat)
    )
    assert public_names(theirs) - public_names(ours) == set()


class ByMean(BaseEstimator):
    """Scores each column, and so its shadow too, by its mean."""

    def __init__(self, n_estimators=1, random_state=None):
        self.n_estimators, self.random_state = n_estimators, random_state

    def fit(self, X, y):
        self.feature_importances_ = X.mean(axis=0).round(6)
        return self


def test_boruta_py_ranks_ties_as_the_original_does():
    X, y = np.tile([[-1.0], [1.0]], (10, 8)) + [2, 4, 4, 4, 1, 3, 3, 5], np.arange(20.0)
    theirs, ours = (package.BorutaPy(ByMean(), random_state=0).fit(X, y) for package in (boruta, compat))
    assert ours.ranking_.tolist() == theirs.ranking_.tolist() == [8, 4, 4, 4, 9, 6, 6, 2]


@pytest.fixture(scope="module")
def both_boruta_shaps():
    original = pytest.importorskip("BorutaShap", reason="BorutaShap needs Python 3.12")
    selectors = [
        package.BorutaShap(RandomForestRegressor(10), classification=False) for package in (original, compat)
    ]
    for selector in selectors:
        selector.fit(*planted(), n_trials=12, sample=True, verbose=False)
    return selectors


def test_the_manual_lists_each_name_that_boruta_shap_lacks(both_boruta_shaps):
    theirs, ours = both_boruta_shaps
    paragraph = re.search(
        r"BorutaShap's working parts are left out.*?\n\n", MANUAL.read_text("utf-8") + "\n", re.DOTALL
    )[0]
    assert public_names(theirs) - public_names(ours) == set(re.findall(r"`(\w+)`", paragraph))


def test_boruta_shaps_attributes_have_the_originals_forms(both_boruta_shaps):
    theirs, ours = both_boruta_shaps
    for name in vars(theirs).keys() & vars(ours).keys():
        mine, original = getattr(ours, name), getattr(theirs, name)
        assert type(mine) is type(original), name
        if name.startswith("history"):
            assert mine.shape[1] == original.shape[1], name
    assert (ours.order, ours.ncols) == (theirs.order, theirs.ncols)
    words = ["Tentative", "Rejected", "Accepted", "Shadow"]
    mine, original = (it.create_mapping_of_features_to_attribute(maps=words) for it in (ours, theirs))
    assert mine.keys() == original.keys() and mine["a"] == original["a"] == "Accepted"
