"""Whole runs give a release's exact figures, so that only a corrected fault changes one."""

import pytest
from figures import digest
from product import RELEASES, read_json

PINNED = [
    pytest.param(run, released, id=f"{release.name} {run}")
    for release in RELEASES
    for run, released in read_json(release / "figures.json").items()
]


@pytest.mark.parametrize(("run", "released"), PINNED)
def test_a_run_gives_the_released_figures(run, released):
    assert digest(run) == released
