"""Awkward levels, names and types: each row adds up to the library's own prediction, or is refused."""

import io
import os
import re

import lightgbm as lgb
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xgboost as xgb
from numpy.testing import assert_allclose
from sklearn.ensemble import HistGradientBoostingRegressor

from shadowsel import TreeExplainer, UnknownLevelWarning, save_model

pytestmark = pytest.mark.filterwarnings("error::shadowsel.UnknownLevelWarning")

FRAMES = int(os.environ.get("SHADOWSEL_FRAMES", 40))
ROWS = 300
XGBOOST = tuple(int(part) for part in xgb.__version__.split(".")[:2])
WORDS = [
    *[
        "Private",
        " Private",
        "Private ",
        "private",
        "State-gov",
        "a  b",
        "a,b",
        'say "hi"',
        "two\nlines",
        " ",
    ],
    *["NA", "None", "null", "nan", "N/A", "?", "-", "", "True", "yes", "#3", "2020-01-01", "C:\\"],
    *[
        "007",
        "7",
        "7.0",
        "1e3",
        "1,5",
        "Köln",
        "Zürich",
        "Cafe\u0301",
        "Café",
        "b\u00a0c",
        "北京",
        "上海",
        "🙂",
    ],
]
# XGBoost takes only the first two kinds, and LightGBM cannot save the last.
WHOLE = [[90, -7, 5, 0], [2**60, 2**60 + 1, 2**60 + 2], np.array([3, 200, 0], np.uint8)]
OTHERS = [np.float32([0.1, 0.2, 1e-7]), [0.1, 1 / 3, 1e21], [False, True]]
TIMES = [
    pd.to_datetime(["2020-01-01", "2020-02-01", "1969-03-01"]),
    pd.date_range("2020", periods=3, freq="h", tz="Asia/Tokyo"),
]
NAMES = [
    "age",
    " fnlwgt",
    "Life expectancy ",
    "a\u00a0b",
    "Cafe\u0301",
    "größe",
    "a=b",
    "x.1",
    "NA",
    "2024",
    "#id",
    "_x",
]
# The refusals that are allowed, each for something that the file or the model truly does not say.
REFUSALS = 'could be a missing value or the level ""|lose the text of some levels|does not say which list'


def xgboost():
    return xgb.XGBRegressor(n_estimators=10, enable_categorical=True, max_cat_to_onehot=1)


def lightgbm():
    return lgb.LGBMRegressor(
        n_estimators=10, verbose=-1, min_data_per_group=1, min_child_samples=2, cat_smooth=1
    )


def scikit_learn():
    return HistGradientBoostingRegressor(max_iter=10, min_samples_leaf=2)


def random_frame(random, typed_levels):
    """Three categories and three numbers, in any order, and a target that tells all of their values apart."""
    columns, y = [], np.zeros(ROWS)
    for _ in range(3):
        levels = random.choice(WORDS, random.integers(2, 7), replace=False).tolist()
        if random.random() < 0.3:
            levels = typed_levels[random.integers(len(typed_levels))]
        codes = random.integers(-random.integers(2), len(levels), ROWS)
        columns.append(pd.Categorical.from_codes(codes, levels, ordered=random.random() < 0.15))
        y += random.normal(size=len(levels) + 1)[codes] * 3
    signal = random.normal(size=(3, ROWS))
    # A CSV spells these exactly. Of other 32-bit floats it keeps too few digits to stay on a threshold.
    singles = np.float32(np.round(signal[0] * 64) / 64)
    columns += [singles, (signal[1] * 1e9).astype(np.int64), signal[2] > 0]
    names = random.choice(NAMES, 6, replace=False).tolist()
    return pd.DataFrame(dict(zip(names, columns, strict=True))).iloc[
        :, random.permutation(6)
    ], y + signal.sum(axis=0)


def sums_in_python(model, X):
    explainer = TreeExplainer(model, n_jobs=1)
    return explainer.shap_values(X).sum(axis=1) + explainer.expected_value


def assert_adds_up(model, X):
    assert_allclose(sums_in_python(model, X), model.predict(X), atol=1e-4)


@pytest.fixture
def sums_of_file(shadowsel_command, tmp_path):
    """Explains a table with the model's own file, if its library has one. Raises a refusal or a warning."""

    def explain(model, table):
        path = tmp_path / "model.json"
        if isinstance(model, HistGradientBoostingRegressor):
            save_model(model, path)
        else:
            getattr(model, "booster_", model).save_model(str(path))
        done = shadowsel_command("explain", table, "--model", path, "--threads", 1)
        if done.returncode or "warning" in done.stderr:
            raise ValueError(done.stderr)
        return pd.read_csv(io.StringIO(done.stdout)).sum(axis=1).to_numpy()

    return explain


@pytest.mark.parametrize(
    ("make", "typed_levels"),
    [(xgboost, WHOLE), (lightgbm, WHOLE + OTHERS), (scikit_learn, WHOLE + OTHERS + TIMES)],
    ids=["xgboost", "lightgbm", "scikit-learn"],
)
def test_random_frames(make, typed_levels, sums_of_file, tmp_path):
    has_levels = make is not xgboost or XGBOOST >= (3, 1)
    allowed = REFUSALS if has_levels else "stores no (category )?levels|needs a column|stands among|ambiguous"
    explained = dict.fromkeys(["frame", "csv", "parquet"], 0)
    for seed in range(FRAMES):
        X, y = random_frame(np.random.default_rng(seed), typed_levels)
        model = make().fit(X, y)
        X.to_csv(tmp_path / "csv", index=False)
        X.to_parquet(tmp_path / "parquet")
        for source in explained:
            try:
                sums = (
                    sums_in_python(model, X) if source == "frame" else sums_of_file(model, tmp_path / source)
                )
            except ValueError as refusal:
                assert re.search(allowed, str(refusal)), f"seed {seed}, {source}"
                continue
            assert_allclose(sums, model.predict(X), atol=1e-4, err_msg=f"seed {seed}, {source}")
            explained[source] += 1
    print(make.__name__, explained)
    # Refusing everything would pass the rest. These versions of XGBoost lose text in many of the frames.
    least_share = 0 if not has_levels else 0.25 if make is xgboost and XGBOOST < (3, 4) else 0.6
    assert explained["frame"] >= 0.9 * FRAMES and min(explained.values()) >= least_share * FRAMES


@pytest.mark.skipif(XGBOOST < (3, 1), reason="this XGBoost stores no levels")
@pytest.mark.parametrize(
    "levels",
    [["Köln", "Mainz", "Trier", "Ulm"], ["Bern", "Genf", "Zürich"], ["é", "ab"], ["7", "Köln", "007"]],
)
def test_xgboost_levels_with_accents_match_by_label(levels, sums_of_file, tmp_path):
    codes = np.arange(ROWS) % len(levels)
    X = pd.DataFrame({"city": pd.Categorical.from_codes(codes, levels)})
    model = xgboost().fit(X, codes * 10.0)
    X.to_csv(tmp_path / "csv", index=False)
    assert_allclose(sums_of_file(model, tmp_path / "csv"), model.predict(X), atol=1e-4)
    assert_allclose(sums_in_python(model, X.astype(str)), model.predict(X), atol=1e-4)


@pytest.mark.parametrize("make", [lightgbm, scikit_learn])
def test_cells_that_match_nothing_are_counted(make, sums_of_file, tmp_path):
    X = pd.DataFrame({"kind": pd.Categorical(["a", "b", "c"] * 100)})
    model = make().fit(X, X.kind.cat.codes)
    new = X.assign(kind=X.kind.cat.rename_categories({"c": "d"}))
    message = 'column "kind": 100 of 300 cell.s., such as "d", match none'
    with pytest.warns(UnknownLevelWarning, match=message):
        assert_adds_up(model, new)
    new.to_csv(tmp_path / "csv", index=False)
    with pytest.raises(ValueError, match=f"warning: {message}"):
        sums_of_file(model, tmp_path / "csv")


def test_a_file_is_read_as_pandas_read_it_for_training(sums_of_file, tmp_path):
    random = np.random.default_rng(0)
    pd.DataFrame({"k": random.choice(["None", "Brick", "Stone"], ROWS)}).to_csv(tmp_path / "csv")
    X = pd.read_csv(tmp_path / "csv", dtype={"k": "category"})
    assert list(X) == ["Unnamed: 0", "k"] and X.k.isna().any()
    for make in [scikit_learn, *[xgboost] * (XGBOOST >= (3, 1))]:
        model = make().fit(X, X.k.cat.codes % 3 * 10 + X["Unnamed: 0"] / 30)
        assert_allclose(sums_of_file(model, tmp_path / "csv"), model.predict(X), atol=1e-4)


@pytest.mark.parametrize(
    "cells",
    [
        ["a", "b", None],
        ["a", None, np.nan],
        ["a", "", " "],
        ["1.5", "1.50", "x"],
        pd.to_timedelta([1, 2, 3], unit="D").as_unit("ns"),
        pd.period_range("2020-01", periods=3, freq="M"),
    ],
    ids=repr,
)
def test_histogram_boosting_of_columns_without_a_category_type(cells):
    codes = np.random.default_rng(0).choice(3, ROWS, p=[0.6, 0.2, 0.2])
    X = pd.DataFrame({"k": pd.Series(cells, dtype=getattr(cells, "dtype", object))[codes]})
    model = scikit_learn().set_params(categorical_features=["k"]).fit(X, codes**2)
    assert_adds_up(model, X)
    assert_adds_up(model, X[codes > 0])


def test_histogram_boosting_of_polars_nulls_and_float32_arrays(sums_of_file, tmp_path):
    codes = np.random.default_rng(0).choice(3, ROWS, p=[0.6, 0.2, 0.2])
    X = pl.DataFrame({"k": pl.Series([["a", "b", None][code] for code in codes], dtype=pl.Categorical)})
    model = scikit_learn().fit(X, codes**2)
    assert_adds_up(model, X)
    X.write_parquet(tmp_path / "parquet")
    assert_allclose(sums_of_file(model, tmp_path / "parquet"), model.predict(X), atol=1e-4)

    rows = np.float32([[0.1], [0.2], [0.3]])[codes]
    assert_adds_up(scikit_learn().set_params(categorical_features=[0]).fit(rows, codes), rows)


def test_xgboost_looks_for_its_gap_marker_among_the_codes():
    codes = np.random.default_rng(0).integers(-1, 7, ROWS)
    X = pd.DataFrame({"k": pd.Categorical.from_codes(codes, list("pqrstuv"))})
    model = xgboost().set_params(missing=0).fit(X, codes % 3)
    assert_adds_up(model, X)
    if XGBOOST >= (3, 1):
        assert_allclose(sums_in_python(model, X.astype(object)), model.predict(X), atol=1e-4)


def test_lightgbm_rounds_the_integers_of_an_array_but_not_of_a_frame():
    times = 1_700_000_000 + np.random.default_rng(0).integers(86_400, size=(3000, 1))
    for X in (times, pd.DataFrame(times)):
        assert_adds_up(lightgbm().fit(X, np.sin(times[:, 0] / 500) * 10), X)


def test_xgboost_joins_the_levels_of_a_multiindex(sums_of_file, tmp_path):
    names = pd.MultiIndex.from_tuples([("amount", "mean"), ("amount", "max"), ("visits", "")])
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(ROWS, 3)), columns=names)
    model = xgboost().fit(X, X @ [1, 2, 3])
    assert_adds_up(model, X)
    X.to_parquet(tmp_path / "parquet")
    assert_allclose(sums_of_file(model, tmp_path / "parquet"), model.predict(X), atol=1e-4)
