"""Signals, forks, threads, progress and checkpoints."""

import _thread
import io
import multiprocessing
import re
import sys
import threading
import time

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from sklearn.base import clone
from sklearn.linear_model import Ridge
from tables import QUICK, planted

from shadowsel import BorutaSelector, SelectionWarning

# The strict rule accepts only after its last trial, so this runs until it is stopped.
ENDLESS = {"strict": True, "n_trials": 100_000, "trees": 20, "n_jobs": 1}


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.shows_a_trial = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "trial" in text and "trial 0/" not in text:
            self.shows_a_trial.set()
        return super().write(text)


def test_another_thread_runs_and_ctrl_c_leaves_what_was_decided(monkeypatch):
    terminal = Terminal()
    monkeypatch.setattr(sys, "stderr", terminal)
    threading.Thread(
        target=lambda: terminal.shows_a_trial.wait() and _thread.interrupt_main(), daemon=True
    ).start()
    selector = BorutaSelector(**ENDLESS)
    with pytest.raises(KeyboardInterrupt):
        selector.fit(*planted())
    assert selector.stopped_ == "interrupted"
    assert selector.n_trials_ >= 1
    assert {"a", "b"} <= set(selector.tentative_)
    assert "/100000: 0 accepted" in terminal.getvalue()
    assert terminal.getvalue().endswith(" \r")


def selection_as_json():
    return BorutaSelector(**{**QUICK, "n_jobs": 2}).fit(*planted()).to_json()


@pytest.mark.skipif(sys.platform != "linux", reason="fork is safe on Linux only")
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::RuntimeWarning")
def test_a_forked_process_can_select():
    expected = selection_as_json()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(selection_as_json).get(timeout=120) == expected


class Slow(Ridge):
    """Its trials outlast the pause between two draws of the bar."""

    def fit(self, X, y):
        time.sleep(0.03)
        return super().fit(X, y)


def test_a_log_gets_progress_only_when_asked(capsys):
    BorutaSelector(**QUICK).fit(*planted())
    assert capsys.readouterr() == ("", "")
    BorutaSelector(Slow(), n_trials=8, verbose=True).fit(*planted())
    assert re.search(r"\] trial [1-8]/8: \d accepted, \d tentative, \d rejected", capsys.readouterr().err)


def test_a_notebook_shows_a_bar_and_then_the_results(monkeypatch, tmp_path):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance()
    try:
        shell.kernel = object()
        shell.display_formatter.active_types = ["text/plain", "text/html"]
        X, y = planted()
        selector = BorutaSelector(**QUICK, verbose=True)
        assert "BorutaSelector" in shell.display_formatter.format(selector)[0]["text/html"]
        with capture_output() as shown:
            selector.fit(X.rename(columns={"a": "<b>"}), y)
        assert "] starting" in shown.stderr
        assert "<td>&lt;b&gt;</td>" in shell.display_formatter.format(selector)[0]["text/html"]
    finally:
        InteractiveShell.clear_instance()


def test_a_checkpoint_carries_on_with_more_trials(tmp_path):
    X, y = planted()
    with pytest.warns(SelectionWarning, match="Too few trials"):
        selector = BorutaSelector(trees=20, n_trials=4, checkpoint=tmp_path / "run").fit(X, y)
    selector.set_params(n_trials=15).fit(X, y)
    assert selector.to_json() == BorutaSelector(**QUICK).fit(X, y).to_json()
    with pytest.raises(ValueError, match="other data"):
        selector.fit(X, -y)
    with pytest.raises(OSError, match="checkpoint"):
        selector.set_params(checkpoint=tmp_path / "no folder" / "run").fit(X, y)


def test_a_checkpoint_spares_an_estimators_trials_and_knows_the_estimator(tmp_path):
    calls = []

    def importance(model, X, y):
        calls.append(model)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return abs(model.coef_)

    X, y = planted()
    selector = BorutaSelector(Ridge(), importance=importance, n_trials=15, checkpoint=tmp_path / "run")
    with pytest.raises(KeyboardInterrupt) as interrupt:
        selector.fit(X, y)
    assert selector.n_trials_ == 3
    resumed = selector.fit(X, y).results_
    # A notebook keeps the last traceback, which must not keep the checkpoint locked.
    assert interrupt.tb is not None
    assert len(calls) == selector.n_trials_ + 1
    np.testing.assert_equal(resumed, clone(selector).set_params(checkpoint=None).fit(X, y).results_)
    for other in (Ridge(alpha=2), None):
        with pytest.raises(ValueError, match="learner was Ridge"):
            BorutaSelector(other, n_trials=15, checkpoint=tmp_path / "run").fit(X, y)


def scaled_coefficients(power):
    return lambda model, X, y: abs(model.coef_) ** power


@pytest.mark.parametrize(
    ("first", "other"),
    [
        (lambda model, X, y: abs(model.coef_), lambda model, X, y: -abs(model.coef_)),
        (scaled_coefficients(1), scaled_coefficients(2)),
    ],
    ids=["code", "closure"],
)
def test_a_checkpoint_knows_its_importance_function(tmp_path, first, other):
    selector = BorutaSelector(Ridge(), importance=first, n_trials=15, checkpoint=tmp_path / "run")
    assert selector.fit(*planted()).to_json() == selector.fit(*planted()).to_json()
    with pytest.raises(ValueError, match="importance function was"):
        selector.set_params(importance=other).fit(*planted())
