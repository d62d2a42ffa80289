"""The command line, Python and R keep the same columns of the same table."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from shadowsel import BorutaSelector

# Eight trials accept only what hits every time, which leaves the weaker causes tentative.
TENTATIVE = {"importance": "shap", "trials": 8}
# The options, whether tentative columns are wanted, the fewest columns, and how many must come out.
CASES = [
    ({}, False, 0, None),
    ({"strict": True, "keep": "n0"}, False, 0, None),
    ({"alpha": 0.0001}, False, 0, None),
    (TENTATIVE, True, 0, None),
    ({**TENTATIVE, "top": 1}, True, 0, 1),
    ({**TENTATIVE, "top": 4}, True, 0, 4),
    ({"keep": "n0"}, False, 8, 8),
    ({**TENTATIVE, "keep": "n0", "top": 3}, True, 2, 4),
]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    random = np.random.default_rng(0)
    X = pd.DataFrame(
        random.normal(size=(200, 10)).round(3), columns=[*"abcde", *(f"n{it}" for it in range(5))]
    )
    X["y"] = (X[[*"abcde"]] @ [2, 1, 0.3, 0.3, 0.3] + random.normal(size=200)).round(3)
    X.to_csv(path := tmp_path_factory.mktemp("table") / "table.csv", index=False)
    return path


def printed(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def from_the_command_line(table, options, tentative):
    program, result = os.environ["SHADOWSEL_BINARY"], table.with_suffix(".json")
    flags = [f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()]
    printed(program, "select", table, "--target=y", "--save", result, *flags)
    subset = printed(program, "subset", result, table, "--out=-", *["--tentative"] * tentative)
    return [name for name in subset.splitlines()[0].split(",") if name != "y"]


def from_python(table, options, tentative, fewest):
    X = pd.read_csv(table)
    y = X.pop("y")
    parameters = {{"trials": "n_trials", "top": "max_features"}.get(it, it): options[it] for it in options}
    selector = BorutaSelector(**parameters, include_tentative=tentative, min_features=fewest)
    return selector.fit(X, y).get_feature_names_out().tolist()


def from_r(table, options, tentative, fewest):
    def written(value):
        return str(value).upper() if isinstance(value, bool) else repr(value)

    arguments = ", ".join(f"{name} = {written(value)}" for name, value in {**options, "seed": 0}.items())
    script = Path(__file__).with_name("subset.R")
    return printed("Rscript", script, table, arguments, written(tentative), str(fewest)).split()


@pytest.mark.parametrize(("options", "tentative", "fewest", "count"), CASES)
def test_every_front_end_keeps_the_same_columns(table, options, tentative, fewest, count):
    columns = from_python(table, options, tentative, fewest)
    assert "a" in columns
    assert len(columns) == count or (count is None and len(columns) < 10)
    assert from_r(table, options, tentative, fewest) == columns
    # The command line has no fewest columns, since it feeds no pipeline.
    assert from_the_command_line(table, options, tentative) == from_python(table, options, tentative, 0)
