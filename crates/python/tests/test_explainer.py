"""How TreeExplainer behaves in a program: threads, pickles, forks, interrupts, plots and bad input."""

import _thread
import multiprocessing
import pickle
import threading

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import shap
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier

from shadowsel import TreeExplainer
from shadowsel._models import to_native
from shadowsel._rows import read_rows

FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(1500, 3)), columns=["a", "b", "c"])


@pytest.fixture(scope="module")
def forest():
    return RandomForestClassifier(40, random_state=0).fit(FRAME, np.where(FRAME.a * FRAME.b > 0, "yes", "no"))


def test_threads_layout_and_batch_do_not_change_the_values(forest):
    values = TreeExplainer(forest, n_jobs=1).shap_values(FRAME)
    explainer = TreeExplainer(forest, n_jobs=3)
    array = FRAME.to_numpy()
    assert_array_equal(explainer.shap_values(np.asfortranarray(array)), values)
    assert_array_equal(explainer.shap_values(array[::-7]), values[::-7])
    assert_array_equal(explainer.shap_values(array[1400]), values[1400])
    assert_array_equal(explainer.shap_values(array[:2].tolist()), values[:2])
    assert explainer.shap_values(array[:0]).shape == (0, 3, 2)


def test_single_precision(forest):
    values = TreeExplainer(forest, dtype="float32").shap_values(FRAME[:50])
    assert values.dtype == np.float32
    assert_allclose(values, shap.TreeExplainer(forest).shap_values(FRAME[:50]), rtol=0, atol=1e-6)


def test_a_plain_array_is_not_copied(forest):
    for dtype in (np.float32, np.float64):
        array = np.ones((5, 3), dtype)
        assert np.shares_memory(read_rows(to_native(forest), array, pytest.fail).cells, array)


def test_pickle(forest):
    explainer = TreeExplainer(forest, dtype=np.float32)
    copy = pickle.loads(pickle.dumps(explainer))
    assert_array_equal(copy.shap_values(FRAME[:9]), explainer.shap_values(FRAME[:9]))
    assert_array_equal(copy.expected_value, explainer.expected_value)
    assert copy.feature_names == ["a", "b", "c"]


def test_outputs_are_named_by_class(forest):
    assert to_native(forest).output_names == ["no", "yes"]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_can_explain(forest):
    explainer = TreeExplainer(forest, n_jobs=2)
    values = explainer.shap_values(FRAME)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(explainer.shap_values, [FRAME]).get(timeout=120), values)


def test_another_thread_can_run_and_interrupt():
    rows = np.random.default_rng(0).normal(size=(2000, 3))
    explainer = TreeExplainer(ExtraTreesRegressor(20, random_state=0).fit(rows, rows[::-1, 0]), n_jobs=1)
    many, values = np.tile(rows, (200, 1)), np.full((400_000, 3, 1), np.nan)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        explainer._explainer.explain(many, values, 1)
    assert np.isnan(values[-1]).all()


def test_shaps_plots_take_the_values(forest):
    explainer = TreeExplainer(forest)
    shap.summary_plot(explainer.shap_values(FRAME[:30])[..., 1], FRAME[:30], show=False)
    assert [label.get_text() for label in plt.gcf().axes[0].get_yticklabels()][0] == "c"
    plt.close("all")
    shap.plots.waterfall(explainer(FRAME[:30])[0, :, 1], show=False)
    assert any(label.get_text().endswith(" = a") for label in plt.gcf().axes[0].get_yticklabels())
    plt.close("all")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (FRAME.drop(columns="b"), 'needs a column "b"'),
        (FRAME.assign(b="text"), 'column "b" holds the text'),
        (FRAME[["a", "b", "b", "c"]], 'more than one column matches the model\'s feature "b"'),
        (np.zeros((2, 4)), "X has 4 features, but the model was trained on 3"),
        (np.zeros((2, 3, 1)), "Reshape your data"),
    ],
)
def test_rows_that_do_not_fit(forest, rows, words):
    with pytest.raises(ValueError, match=words):
        TreeExplainer(forest).shap_values(rows)


@pytest.mark.parametrize("options", [{"n_jobs": 0}, {"n_jobs": 1.5}, {"dtype": int}])
def test_bad_options(forest, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        TreeExplainer(forest, **options)


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "cut.json").write_text('{"learner": {')
    with pytest.raises(ValueError, match=r"cut\.json: the model is damaged or cut off"):
        TreeExplainer(tmp_path / "cut.json")


def test_an_absurd_number_of_threads_is_refused():
    with pytest.raises(ValueError, match="n_jobs is 100000, but must be at most 4096"):
        TreeExplainer(None, n_jobs=100_000)
