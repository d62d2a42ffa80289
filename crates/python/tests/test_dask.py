"""Selections on a real cluster of worker processes."""

import _thread
import os
import pickle
import sys
import time
from pathlib import Path

import cloudpickle
import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, get_worker
from sklearn.base import clone
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from tables import QUICK, mixed, planted

from shadowsel import BorutaSelector

WORKERS = 2
MEMORY_LIMIT = 600_000_000
BOUNDED = {"trees": 8, "tree_rows": 500, "sample": 200, "n_trials": 20, "min_shadows": 30}

# The workers cannot import this module.
cloudpickle.register_pickle_by_value(sys.modules[__name__])


@pytest.fixture(scope="module")
def client():
    patient = {"distributed.comm.timeouts.connect": "120s", "distributed.admin.tick.limit": "1h"}
    with (
        dask.config.set(patient),
        LocalCluster(
            n_workers=WORKERS,
            threads_per_worker=1,
            processes=True,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            memory_limit=MEMORY_LIMIT,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def lazy(frame, partitions):
    return dd.from_pandas(frame.reset_index(drop=True), npartitions=partitions)


def plugins(client):
    return client.run(lambda dask_worker: sorted(dask_worker.plugins))


def coefficients(model, X, y):
    return np.abs(model.coef_)


@pytest.mark.parametrize(
    "options",
    [
        QUICK,
        {**QUICK, "strict": True, "n_trials": 25},
        {**QUICK, "n_trials": 20, "repeats": 2, "minimal": True, "keep": "colour"},
        {"estimator": RandomForestRegressor(4, n_jobs=-1), "n_trials": 12},
    ],
    ids=["forest", "strict", "repeats", "estimator"],
)
def test_the_result_is_the_local_one(client, options):
    X, y = mixed(seed=1)
    rows = {"sample_weight": np.arange(len(X)) % 3, "groups": np.arange(len(X)) // 2}
    before = plugins(client)
    local = BorutaSelector(**options).fit(X, y, **rows)
    assert BorutaSelector(client=client, **options).fit(X, y, **rows).to_json() == local.to_json()
    assert local.rejected_
    assert plugins(client) == before


def test_the_questions_of_studies_give_the_local_results(client):
    X, y = planted()
    options = {**QUICK, "adjust": "n0", "sets": {"first": ["a", "n1"]}}
    for rows in ({"y": np.exp(y), "event": X.n2 < 1}, {"y": np.column_stack([y, X.b > 0])}):
        local = BorutaSelector(**options).fit(X, **rows)
        assert BorutaSelector(client=client, **options).fit(X, **rows).to_json() == local.to_json()
        assert local.accepted_sets_ == ["first"]


class Noted(Ridge):
    """Notes each process that unpickles it."""

    def __setstate__(self, state):
        super().__setstate__(state)
        with open(self.notes, "a") as notes:
            print(os.getpid(), file=notes)


def test_each_worker_gets_the_data_once(client, tmp_path):
    estimator = Noted()
    estimator.notes = tmp_path / "notes"
    BorutaSelector(estimator, importance=coefficients, client=client).fit(*planted())
    assert sorted(map(int, estimator.notes.read_text().split())) == sorted(client.run(os.getpid).values())


def test_a_trial_takes_one_thread(client):
    def importance(model, X, y):
        assert model.n_jobs == 1 and get_worker()
        return model.feature_importances_

    forest = RandomForestRegressor(2, n_jobs=-1)
    assert BorutaSelector(forest, importance=importance, n_trials=10, client=client).fit(*planted()).n_trials_
    assert forest.n_jobs == -1


def test_a_clone_shares_the_client_and_a_pickle_drops_it(client):
    X, y = planted()
    selector = clone(BorutaSelector(client=client, **QUICK))
    assert selector.client is client
    copy = pickle.loads(pickle.dumps(selector.fit(X, y)))
    assert copy.client is None
    assert copy.to_json() == selector.to_json()


class Broken(Ridge):
    def fit(self, X, y):
        raise ArithmeticError("the estimator's own words")


@pytest.mark.parametrize("is_partitioned", [False, True])
def test_an_estimators_exception_reaches_the_user(client, is_partitioned):
    X, y = planted()
    before = plugins(client)
    with pytest.raises(ArithmeticError, match="the estimator's own words"):
        BorutaSelector(Broken(), client=client).fit(*((lazy(X, 2), lazy(y, 2)) if is_partitioned else (X, y)))
    assert plugins(client) == before


def test_progress_shows_and_ctrl_c_leaves_what_was_decided(client, monkeypatch):
    class Interrupting:
        def __getattr__(self, name):
            return getattr(sys.__stderr__, name)

        def isatty(self):
            return False

        def write(self, text):
            if "] trial " in text and "] trial 0/" not in text:
                _thread.interrupt_main()

    monkeypatch.setattr(sys, "stderr", Interrupting())
    selector, before = (
        BorutaSelector(strict=True, n_trials=100_000, verbose=True, client=client),
        plugins(client),
    )
    with pytest.raises(KeyboardInterrupt):
        selector.fit(*planted())
    assert (selector.stopped_, plugins(client)) == ("interrupted", before)
    assert selector.n_trials_ >= 1


def long_table(rows=12_000):
    """A rare class that only `rare` marks; two common ones that follow a level and a missing value."""
    random = np.random.default_rng(0)
    X = pd.DataFrame({f"n{place}": random.normal(size=rows) for place in range(3)})
    X["level"] = random.choice(list("abcd"), rows)
    X["colour"] = pd.Categorical(random.choice(["red", "green", None], rows))
    X["gappy"] = np.where(random.random(rows) < 0.5, np.nan, 1.0)
    X["constant"], X["id"] = 1.0, [f"row {row}" for row in range(rows)]
    X["y"] = np.where(X.level.isin(["a", "c"]) | X.gappy.isna(), "yes", "no")
    X["rare"] = np.arange(rows) % 400 == 0
    X.loc[X.rare, "y"] = "seldom"
    return X


@pytest.mark.filterwarnings("ignore::shadowsel.SelectionWarning")
@pytest.mark.parametrize("order", ["shuffled", "sorted"])
def test_a_file_sorted_by_the_target_gives_the_same_decisions(client, tmp_path, order):
    table = long_table()
    lazy(table.sort_values("y") if order == "sorted" else table, 8).to_parquet(tmp_path)
    frame = dd.read_parquet(tmp_path)
    selector = BorutaSelector(client=client, **BOUNDED).fit(frame, "y")
    assert selector.accepted_ == ["level", "gappy", "rare"]
    assert {"constant", "id"} <= set(selector.rejected_)
    assert selector._found.result["classes"] == ["no", "seldom", "yes"]


@pytest.mark.filterwarnings("ignore::shadowsel.SelectionWarning")
def test_settings_follow_the_whole_table_and_transform_is_lazy(client):
    X, y = planted(rows=40_000, noise=1)
    X["once"] = np.arange(len(X)) == 123
    local = BorutaSelector(n_trials=1, trees=1).fit(X, y)
    selector = BorutaSelector(n_trials=1, trees=1, include_tentative=True, drop="n0", client=client)
    chosen = selector.fit_transform(lazy(X, 3), lazy(y, 3))
    assert selector.settings_ == BorutaSelector(n_trials=1, trees=1, drop="n0").fit(X, y).settings_
    assert selector._found.result["rows"] == local._found.result["rows"] == len(X)
    # A value that the sample missed still saves its column from being taken for a constant.
    assert list(chosen.columns) == ["a", "b", "once"]

    unreadable = dd.from_map(lambda _: 1 / 0, [0], meta=X.iloc[:0])
    assert isinstance(selector.transform(unreadable), dd.DataFrame)
    with pytest.raises(ValueError, match="would collect"):
        selector.set_output(transform="pandas").transform(unreadable)


def test_weights_and_strata_count_in_a_partitioned_table(client):
    X, _ = planted(rows=3000)
    X["w"] = np.arange(len(X)) % 2
    X["batch"] = np.where(X.b > 0, "first", "second")
    X["marker"] = (X.b > 0) * 1.0
    X["y"] = np.where(X.w == 1, X.a + X.marker, 5 * X.n0)
    # The first partition is left empty.
    frame = lazy(X.drop(columns="b"), 4).map_partitions(lambda part: part[part.index >= 750])
    selector = BorutaSelector(client=client, keep="n1", **BOUNDED)
    selector.fit(frame, "y", sample_weight=frame.w, strata="batch")
    # Unweighted, n0 would win; and without strata, so would the marker of the batch.
    assert (selector.accepted_, selector.kept_) == (["a"], ["n1"])


def test_several_columns_of_strata_in_a_partitioned_table(client):
    X, y = planted(rows=2000)
    X = X.assign(site=np.arange(len(X)) % 2, year=np.arange(len(X)) % 3 % 2)
    X["marker"] = X.site ^ X.year
    selector = BorutaSelector(client=client, **BOUNDED)
    selector.fit(lazy(X.assign(y=y + 5 * X.marker), 4), "y", strata=["site", "year"])
    assert (selector.accepted_, selector.settings_["strata"]) == (["a", "b"], ["site", "year"])


def test_an_estimator_gets_a_bounded_pool_with_its_own_numbers_and_whole_groups(client):
    rows = 150_000
    frame = pd.DataFrame({"x": np.arange(rows) + 0.5, "y": np.where(np.arange(rows) < 10, "rare", "common")})
    frame["subject"] = [f"s{row // 3}" for row in range(rows)]
    frame["trait"] = np.arange(rows) // 3 + 0.25

    def importance(model, X, y):
        assert len(X) < rows and (y == "rare").sum() == 10
        own = next(column for column in X.T if column[0] % 1 == 0.5 and (column[y == "rare"] < 10).all())
        assert len(np.unique(own)) == len(own) and len(np.unique(own // (rows / 5))) == 5
        for trait in (column for column in X.T if column[0] % 1 == 0.25):
            assert pd.Series(trait).groupby(own // 3).nunique().max() == 1
        return np.full(X.shape[1], own.sum())

    tree = DecisionTreeClassifier(max_depth=1, max_features=1)
    selector = BorutaSelector(tree, importance=importance, n_trials=2, min_shadows=2, client=client)
    with pytest.warns(UserWarning, match="Too few trials"):
        selector.fit(lazy(frame, 5), "y", groups="subject")
    assert selector.history_[0, 0] != selector.history_[1, 0], "each trial draws afresh"


def test_rows_of_weight_zero_and_matched_pairs_hide_nothing_in_a_partitioned_table(client):
    X, y = planted(rows=40_000, noise=2)
    pair = np.arange(len(X)) // 2
    table = X.assign(y=y, w=(pair % 500 == 0) * 1.0, pair=pair + 1_500_000_000_000_000_000)
    selector = BorutaSelector(client=client, importance="shap", **BOUNDED)
    selector.fit(lazy(table.drop(columns="pair"), 4), "y", sample_weight="w")
    assert (selector.accepted_, selector._found.result["rows"]) == (["a", "b"], 80)
    selector.fit(lazy(table.drop(columns="w"), 4), "y", strata="pair")
    assert selector.accepted_ == ["a", "b"]


@pytest.mark.parametrize(
    ("options", "arguments", "message"),
    [
        ({"client": None}, {}, "needs client="),
        ({"client": "127.0.0.1"}, {}, "client must be"),
        ({"block": 5}, {}, "block needs the whole table"),
        ({"repeats": 2}, {}, "repeats needs the whole table"),
        ({"minimal": True}, {}, "minimal needs the whole table"),
        ({"checkpoint": "run.jsonl"}, {}, "checkpoint needs the whole table"),
        ({"adjust": "a"}, {}, "adjust needs the whole table"),
        ({"sets": {"s": ["a"]}}, {}, "sets needs the whole table"),
        ({}, {"event": "gap"}, "event needs the whole table"),
        ({}, {"y": ["y", "a"]}, "a y of several columns needs the whole table"),
        ({"preset": "r"}, {}, "preset='r' without"),
        ({"sample": "all"}, {}, "sample='all' needs"),
        ({}, {"y": "z"}, "y names the column 'z'"),
        ({}, {"y": np.zeros(200)}, "y must be a Dask series"),
        ({}, {"y": lazy(planted()[1], 3)}, "y has 3 partitions, but X has 2"),
        ({}, {"y": "gap"}, "in partition 1, column 'gap' has a missing value in row 50"),
        ({}, {"sample_weight": "a"}, "column 'a' has a negative"),
        ({}, {"X": da.zeros((9, 2))}, "X is a Dask array"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(client, options, arguments, message):
    X, y = planted()
    frame = lazy(X.assign(y=y, gap=y.where(y.index != 150)), 2)
    with pytest.raises((TypeError, ValueError), match=message):
        BorutaSelector(**{"client": client, **options}).fit(**{"X": frame, "y": "y", **arguments})


def wide_partition(number, rows):
    cells = np.random.default_rng(number).random((100, rows)).T
    cells[:, -1] = cells[:, 0] + cells[:, 1] > 1
    return pd.DataFrame(cells, columns=[*(f"x{place}" for place in range(99)), "y"], copy=False)


@pytest.mark.parametrize("role", [None, "groups", "strata"])
def test_the_scans_see_every_row_of_a_long_table_that_is_sorted_by_its_target(client, role):
    """No trial's pool is likely to hold any of the flag's 30 rows, and the scans take three tasks."""
    rows, random = 1_100_000, np.random.default_rng(0)
    table = pd.DataFrame({"noise": random.normal(size=rows), "y": np.arange(rows) >= rows // 2})
    table["flag"] = np.isin(np.arange(rows), random.choice(np.flatnonzero(table.y), 30, replace=False))
    if role:
        table[role] = np.arange(rows) % (rows // 4)
    selector = BorutaSelector(client=client, **BOUNDED)
    selector.fit(lazy(table, 6), "y", **({role: role} if role else {}))
    assert selector.accepted_ == ["flag"]
    assert selector.results_["found_by"][-1] == "alone"


def test_a_table_four_times_a_workers_memory_completes(client):
    partitions, rows = 60, 50_000
    assert partitions * wide_partition(0, rows).memory_usage(index=False).sum() >= 4 * MEMORY_LIMIT
    frame = dd.from_map(wide_partition, range(partitions), rows=rows, meta=wide_partition(0, 0))
    workers = client.run(os.getpid)
    selector = BorutaSelector(client=client, **{**BOUNDED, "n_trials": 12}).fit(frame, "y")
    # With so few shadows the hits alone decide, which lets a lucky column through now and then.
    assert selector.accepted_[:2] == ["x0", "x1"] and len(selector.accepted_) <= 3
    assert client.run(os.getpid) == workers


def dying_once(folder):
    """An importance that kills its worker when called for the fifth time."""

    def importance(model, X, y):
        Path(folder, f"{os.getpid()}-{time.monotonic_ns()}").touch()
        if len(os.listdir(folder)) >= 5:
            try:
                os.mkdir(Path(folder, "killed"))
            except FileExistsError:
                pass
            else:
                os._exit(1)
        return model.feature_importances_

    return importance


@pytest.mark.parametrize("is_partitioned", [False, True])
def test_a_worker_killed_mid_run_changes_nothing(client, tmp_path, is_partitioned):
    X, y = planted(rows=600)
    table = (lazy(X, 4), lazy(y, 4)) if is_partitioned else (X, y)
    client.wait_for_workers(WORKERS, timeout=120)

    def select(importance, client):
        tree = DecisionTreeRegressor(max_depth=5)
        return BorutaSelector(tree, importance=importance, n_trials=15, client=client).fit(*table).to_json()

    expected = select(lambda model, X, y: model.feature_importances_, client if is_partitioned else None)
    assert select(dying_once(tmp_path), client) == expected
    assert (tmp_path / "killed").exists()


def test_a_cluster_examines_a_table_in_memory_and_says_so_if_it_cannot(client):
    X, y = (part.cumsum() for part in planted(300))
    selector = BorutaSelector(trees=20, client=client).fit(X, y)
    assert selector.dependence_ == [{"kind": "order"}]
    assert selector.to_json() == BorutaSelector(trees=20).fit(X, y).to_json()
    frame = lazy(X.assign(y=y), 2)
    assert "not examined" in selector.set_params(**BOUNDED).fit(frame, "y").summary()
    with pytest.raises(ValueError, match="time needs the whole table"):
        selector.fit(frame, "y", time="a")
