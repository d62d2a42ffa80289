"""Runs a program, and measures its time and memory."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from .timing import Figures

THREAD_VARIABLES = [
    "NUMBA_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "RAYON_NUM_THREADS",
]
# These can hold a peer back to slower kernels than the processor has.
UNSET_VARIABLES = ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"]
BYTES_IN_MAXRSS = 1 if sys.platform == "darwin" else 1024


class NoResult(Exception):
    """A program is missing, failed or took too long."""


def execute(command: Sequence[object], threads: int, timeout: float) -> tuple[float, Figures]:
    """The process's seconds, and the JSON that it printed, with `peak_bytes` and `busy_seconds` added."""
    environment = {name: value for name, value in os.environ.items() if name not in UNSET_VARIABLES}
    environment |= dict.fromkeys(THREAD_VARIABLES, str(threads))
    environment["PYTHONPATH"] = str(Path(__file__).resolve().parents[1])
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+", errors="replace") as errors:
        start = time.perf_counter()
        try:
            child = subprocess.Popen(words, stdout=output, stderr=errors, env=environment)
        except FileNotFoundError as error:
            raise NoResult(f"missing: {Path(words[0]).name}") from error
        alarm = threading.Timer(timeout, child.kill)
        alarm.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            alarm.cancel()
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode != 0:
            raise NoResult(f"over {timeout:g} s" if seconds >= timeout else explain_failure(errors.read()))
        text = output.read()
    # Some peers talk before the result.
    figures = json.loads(text[text.rfind("\n{") + 1 :] or "{}")
    costs = {"peak_bytes": usage.ru_maxrss * BYTES_IN_MAXRSS, "busy_seconds": usage.ru_utime + usage.ru_stime}
    return seconds, figures | costs


def explain_failure(errors: str) -> str:
    print(errors, file=sys.stderr)
    lines = errors.strip().splitlines() or ["no message"]
    missing = [line for line in lines if "No module named" in line or "no package called" in line]
    if missing:
        return f"missing: {missing[-1].split()[-1]}"
    return f"failed: {next((line for line in reversed(lines) if 'error' in line.lower()), lines[-1])[:100]}"
