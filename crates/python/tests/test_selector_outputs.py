"""Files and plots, and their equality with the command line's."""

import json
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from tables import DATASETS, QUICK, mixed, planted

from shadowsel import BorutaSelector


@pytest.fixture
def command_line(shadowsel_command):
    return lambda *words: shadowsel_command(*words, succeeds=True).stdout


def flags(parameters):
    renamed = {"n_trials": "trials", "random_state": "seed", "n_jobs": "threads", "scoring": "score"}
    words = [(f"--{renamed.get(name, name).replace('_', '-')}", value) for name, value in parameters.items()]
    return [flag if value is True else f"{flag}={value}" for flag, value in words]


def findings(text):
    """All but the notes on how the columns were named and read."""
    result = json.loads(text)
    return {key: result[key] for key in ("features", "shadows", "trials", "stability", "minimal", "kept")}


@pytest.mark.filterwarnings("ignore::shadowsel.SelectionWarning")
@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"cuts": "all", "task": "regression"},
        {"random_state": 7, "learner": "boosting", "importance": "permutation", "sample": 50},
        {"learner": "extra-trees", "max_depth": 4, "min_leaf": 2, "mtry": 0.5, "tree_rows": 100},
        {"learner": "smartcore", "trees": 3, "importance": "gain", "patience": 3},
        {"percentile": 90, "alpha": 0.1, "correction": "two-step", "min_shadows": 20, "rough_fix": True},
        {"strict": True, "n_trials": 19, "block": 10},
        {"preset": "borutashap", "keep": "V1", "drop": "V2", "categorical": "V3"},
        {"repeats": 2, "minimal": True, "scoring": "r2"},
    ],
    ids=lambda parameters: "-".join(parameters) or "defaults",
)
def test_equal_seeds_give_the_command_lines_result(command_line, parameters):
    parameters, path = {**QUICK, **parameters}, DATASETS / "ozone.csv"
    table = pd.read_csv(path).dropna(subset="V4")
    selector = BorutaSelector(**parameters).fit(table.drop(columns="V4"), table.V4)
    printed = command_line("select", path, "--target=V4", "--format=json", *flags(parameters))
    assert findings(selector.to_json()) == findings(printed)


def test_text_weights_groups_and_strata_match_the_command_line(command_line, tmp_path):
    X, y = mixed()
    rows = np.arange(len(X))
    roles = pd.DataFrame(
        {"y": np.where(y > 1.1, "yes", "no"), "w": 1 + rows % 3, "g": rows // 2, "s": rows // 80}
    )
    X.join(roles).to_csv(tmp_path / "table.csv", index=False)
    selector = BorutaSelector(**QUICK).fit(X, roles.y, roles.w, roles.g, roles.s)
    words = ["--target=y", "--weights=w", "--groups=g", "--strata=s", "--format=json", *flags(QUICK)]
    assert selector.to_json() == command_line("select", tmp_path / "table.csv", *words)


@pytest.fixture(scope="module")
def fitted():
    X, y = planted()
    X = X.rename(columns={"a": "$<a$"})
    return BorutaSelector(**QUICK).fit(X, y), X, y


def test_the_command_line_plots_a_saved_result_alike(command_line, fitted, tmp_path):
    selector, _, _ = fitted
    selector.save(tmp_path / "result.json")
    selector.save_plot(tmp_path / "ours.svg", "accepted", linear=True)
    command_line(
        "plot", tmp_path / "result.json", "--out", tmp_path / "its.svg", "--which=accepted", "--linear"
    )
    assert (tmp_path / "ours.svg").read_bytes() == (tmp_path / "its.svg").read_bytes()


def test_files(fitted, tmp_path):
    selector, X, y = fitted
    selector.save(tmp_path / "table.csv")
    assert set(pd.read_csv(tmp_path / "table.csv").iloc[:2, 0]) == {"$<a$", "b"}
    selector.save_plot(str(tmp_path / "plot.png"))
    assert plt.imread(tmp_path / "plot.png").std() > 0
    selector.save_report(tmp_path / "short.html")
    selector.save_report(tmp_path / "full.html", X, y)
    short, full = (Path(tmp_path, name).read_text("utf-8") for name in ("short.html", "full.html"))
    assert "$&lt;a$" in short
    assert "selected anew in each fold" in full and "selected anew in each fold" not in short
    with pytest.raises(ValueError, match=".json or .csv"):
        selector.save(tmp_path / "result.txt")
    assert len(list(tmp_path.iterdir())) == 4


def test_plot(fitted):
    selector, _, _ = fitted
    ax = selector.plot("accepted")
    ax.figure.canvas.draw()
    labels = [label.get_text() for label in ax.get_yticklabels()]
    assert set(labels[:2]) == {"$<a$", "b"}
    assert (labels[2], labels[-1], len(labels)) == ("shadow max", "shadow min", 6)
    assert "3 weaker" in selector.plot(max_features=3, linear=True).get_ylabel()
    with pytest.raises(ValueError, match="which"):
        selector.plot("best")
    plt.close("all")


def test_a_figure_for_a_paper_has_its_size_title_and_features(fitted, tmp_path):
    selector, _, _ = fitted
    selector.save_plot(tmp_path / "plot.svg", max_features=1, title="Figure 2", size=(6, 4))
    svg = (tmp_path / "plot.svg").read_text("utf-8")
    assert 'width="6in" height="4in"' in svg and ">Figure 2<" in svg and ">n0<" not in svg
    selector.save_plot(tmp_path / "plot.pdf", size="120x80mm")
    assert (tmp_path / "plot.pdf").read_bytes().startswith(b"%PDF")
    with pytest.raises(ValueError, match="unit"):
        selector.save_plot(tmp_path / "plot.svg", size="6x4")


@pytest.mark.parametrize("library", ["pandas", "polars", "pyarrow"])
def test_the_report_shows_dates_and_flags_as_such(library, tmp_path):
    days, flags = np.arange(400), np.random.default_rng(0).random(400) < 0.5
    columns = {"when": np.datetime64("2021-01-01") + days, "flag": flags}
    module = pytest.importorskip(library)
    X, y = (module.table if library == "pyarrow" else module.DataFrame)(columns), days / 200 + flags
    BorutaSelector(**QUICK).fit(X, y).save_report(tmp_path / "report.html", X, y)
    html = (tmp_path / "report.html").read_text("utf-8")
    assert ">yes<" in html and ">2021-" in html
