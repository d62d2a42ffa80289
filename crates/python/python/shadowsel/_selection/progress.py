"""A run's progress, as one line in a terminal or a bar in a notebook."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .._trials.job import ShowCounts

_BAR_WIDTH = 20
_REDRAW_SECONDS = 0.1
# Unasked, a quick run shows nothing.
_QUIET_SECONDS = 0.5


@contextmanager
def progress(verbose: object) -> Iterator[ShowCounts]:
    """Shows progress if `verbose` is true or, if it is "auto", when someone is there to see it."""
    if not (verbose == "auto" if isinstance(verbose, str) else isinstance(verbose, int)):
        raise ValueError(f"verbose must be 'auto', True or False, not {verbose!r}")
    in_notebook, in_terminal = _in_notebook(), sys.stderr is not None and sys.stderr.isatty()
    if not verbose or (verbose == "auto" and not (in_notebook or in_terminal)):
        yield lambda *counts: None
        return

    view = _NotebookBar() if in_notebook else _TerminalLine() if in_terminal else _LogLines()
    next_draw = time.monotonic() + (_QUIET_SECONDS if verbose == "auto" else 0)
    latest: tuple[int, int, str] | None = None

    def show(trials: int, limit: int, accepted: int, tentative: int, rejected: int) -> None:
        nonlocal next_draw, latest
        text = f"trial {trials}/{limit}: {accepted} accepted, {tentative} tentative, {rejected} rejected"
        if time.monotonic() >= next_draw and latest != (trials, limit, text):
            latest, next_draw = (trials, limit, text), time.monotonic() + _REDRAW_SECONDS
            view.draw(*latest)

    try:
        yield show
    finally:
        if latest is not None:
            view.clear()


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and getattr(ipython.get_ipython(), "kernel", None) is not None


class _LogLines:
    def draw(self, trials: int, limit: int, text: str) -> None:
        print(text, file=sys.stderr, flush=True)

    def clear(self) -> None:
        pass


class _TerminalLine:
    def __init__(self) -> None:
        self._width = 0

    def draw(self, trials: int, limit: int, text: str) -> None:
        bar = "#" * (_BAR_WIDTH * trials // limit)
        line = f"[{bar:{_BAR_WIDTH}}] {text}"[: shutil.get_terminal_size().columns - 1]
        print("\r" + line.ljust(self._width), end="", file=sys.stderr, flush=True)
        self._width = len(line)

    def clear(self) -> None:
        print("\r" + " " * self._width, end="\r", file=sys.stderr, flush=True)


class _NotebookBar:
    def __init__(self) -> None:
        self._handle: Any = None

    def draw(self, trials: int, limit: int, text: str) -> None:
        html = f'<progress value="{trials}" max="{limit}"></progress> {text}'
        bundle = {"text/html": html, "text/plain": text}
        if self._handle is None:
            self._handle = sys.modules["IPython"].display.display(bundle, raw=True, display_id=True)
        else:
            self._handle.update(bundle, raw=True)

    def clear(self) -> None:
        self._handle.update({"text/html": "", "text/plain": ""}, raw=True)
