"""Runs each check that takes `release` once for every recorded release."""

import pytest
from product import RELEASES

assert RELEASES, "no release is recorded"


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param
