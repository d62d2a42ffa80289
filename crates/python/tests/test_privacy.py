"""No output holds a row or names a person. Marked values are planted, and all bytes are searched."""

import pickle
import re
import struct

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor

from shadowsel import BorutaSelector, TreeExplainer
from shadowsel.compat import BorutaPy, BorutaShap

pytestmark = pytest.mark.filterwarnings("ignore::shadowsel.SelectionWarning")

MARKS = {"age": 8765.4321, "y": 9876.5432, "weight": 1.2345678}


def patients(visits):
    """Each has a level of the target, so that names tell much about it."""
    random = np.random.default_rng(0)
    person = random.permutation(np.arange(600) // visits)
    table = pd.DataFrame({"name": [f"Patient_{number}" for number in person], "weight": 1.0})
    table["age"] = random.normal(50, 9, 600)
    table["y"] = table.age / 9 + 3 * random.normal(size=600)[person] + random.normal(size=600)
    table.loc[7, list(MARKS)] = list(MARKS.values())
    return table


def leaks(data):
    numbers = [struct.pack(form, mark) for mark in MARKS.values() for form in ("<d", ">d", "<f")]
    return [it for it in numbers if it in data] + re.findall(
        rb"Patient_\d|8,?765\.4|9,?876\.5|1\.234567", data
    )


def test_the_search_finds_rows():
    table = patients(3)
    assert len(set(leaks(pickle.dumps(table)))) > 3 and len(set(leaks(table.to_csv().encode()))) > 3
    forest = RandomForestRegressor(2, max_depth=1).fit(table[["age"]], table.weight)
    assert leaks(pickle.dumps(TreeExplainer(forest, table[["age"]][:9])))


@pytest.mark.parametrize("visits", [3, 20])
@pytest.mark.parametrize("flags", ["", "--independent", "--groups name --keep name", "--importance shap"])
def test_the_command_line(visits, flags, shadowsel_command, tmp_path):
    patients(visits).to_csv(tmp_path / "t.csv", index=False)
    names = {"save": "r.json", "report": "r.html", "plot": "r.svg", "checkpoint": "r.checkpoint"}
    outputs = [part for flag, name in names.items() for part in (f"--{flag}", tmp_path / name)]
    roles = ["--target", "y", "--weights", "weight", "--minimal", *flags.split()]
    done = shadowsel_command("select", tmp_path / "t.csv", *roles, *outputs)
    assert done.returncode == 0, done.stderr
    assert not leaks((done.stdout + done.stderr).encode())
    for name in names.values():
        assert not leaks((tmp_path / name).read_bytes()), name


def test_pickles_and_reports(tmp_path):
    table = patients(3)
    X, y, numbers = table[["name", "age"]], table.y, table[["age", "weight"]]
    neighbours, forest = KNeighborsRegressor().fit(numbers, y), RandomForestRegressor(5)
    selectors = [
        BorutaSelector(independent=True, minimal=True).fit(X, y, sample_weight=table.weight),
        BorutaSelector(neighbours, n_trials=3, checkpoint=tmp_path / "checkpoint").fit(numbers, y),
        BorutaPy(forest, n_estimators=5, max_iter=9).fit(numbers, y),
        BorutaShap(classification=False).fit(X, y, table.weight, n_trials=3, verbose=False),
    ]
    selectors[0].save_report(tmp_path / "report", X, y, sample_weight=table.weight)
    for data in [*map(pickle.dumps, selectors), *(path.read_bytes() for path in tmp_path.iterdir())]:
        assert not leaks(data)
    assert pickle.loads(pickle.dumps(selectors[-1])).transform(X).equals(selectors[-1].Subset())
