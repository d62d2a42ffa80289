import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

# The models are tiny, and the other libraries' threads only slow them down.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("MPLBACKEND", "Agg")

# A background job starts with Ctrl-C ignored, so tests that wait for one would hang.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def shadowsel_binary():
    """The command line as Cargo builds it."""
    name = "shadowsel.exe" if os.name == "nt" else "shadowsel"
    built = sorted(Path(__file__).parents[3].glob(f"target/*/{name}"), key=lambda path: path.stat().st_mtime)
    binary = os.environ.get("SHADOWSEL_BINARY") or (built and built[-1])
    if not binary:
        pytest.skip("build the command line, or name it in SHADOWSEL_BINARY")
    return binary


@pytest.fixture(scope="session")
def shadowsel_command():
    """Runs the package's own command line, and gives the finished process."""

    def run(*words, succeeds=False):
        done = subprocess.run(
            [sys.executable, "-m", "shadowsel", *map(str, words)], capture_output=True, encoding="utf-8"
        )
        assert done.returncode in ((0,) if succeeds else (0, 2)), done.stderr
        return done

    return run


@pytest.fixture(autouse=True)
def close_figures():
    """shap draws on whichever figure an earlier test left open."""
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
