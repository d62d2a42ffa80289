"""Each preset, metric, learner and sampler decides rightly on clear-cut tables."""

import pytest
from tables import assert_signals_found, select

CHOICES = [
    "",
    "--strict",
    *(f"--preset {name}" for name in ["r", "borutapy", "borutashap"]),
    *(f"--importance {name}" for name in ["shap", "oob-shap", "gain", "permutation"]),
    # Deep trees split on noise about as often as on signal.
    "--importance split-count --max-depth 3",
    *(f"--learner {name} --trials 20" for name in ["extra-trees", "tree", "boosting", "smartcore"]),
    *(f"--sample {name} --trials 20" for name in ["all", "100", "isolation", "isolation-weighted", "kmeans"]),
]


@pytest.mark.parametrize("name", ["numbers", "classes"])
@pytest.mark.parametrize("flags", CHOICES)
def test_the_signals_are_found(name, flags):
    assert_signals_found(select(f"{name} {flags}"))
