"""A run's progress, as one line in a terminal or a bar in a notebook."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_BAR_WIDTH = 20
_REDRAW_SECONDS = 0.1
# Unasked, a quick run shows nothing.
_QUIET_SECONDS = 0.5


class Progress:
    """Hears from the native run how far it is. Without a view, it shows nothing."""

    def __init__(
        self, view: "_LogLines | _TerminalLine | _NotebookBar | None" = None, delay: float = 0
    ) -> None:
        self._view, self._next_draw = view, time.monotonic() + delay
        self._latest: tuple[int, int, str] | None = None

    def trials(self, trials: int, limit: int, accepted: int, tentative: int, rejected: int) -> None:
        counts = f"{accepted} accepted, {tentative} tentative, {rejected} rejected"
        self._draw(trials, limit, f"trial {trials}/{limit}: {counts}")

    def short_list(self, fitted: int, total: int) -> None:
        self._draw(fitted, max(total, 1), f"short list: model {fitted}/{total}")

    def clear(self) -> None:
        if self._view is not None and self._latest is not None:
            self._view.clear()

    def _draw(self, done: int, limit: int, text: str) -> None:
        if (
            self._view is not None
            and time.monotonic() >= self._next_draw
            and self._latest != (done, limit, text)
        ):
            self._latest, self._next_draw = (done, limit, text), time.monotonic() + _REDRAW_SECONDS
            self._view.draw(*self._latest)


@contextmanager
def progress(verbose: object) -> Iterator[Progress]:
    """Shows progress if `verbose` is true or, if it is "auto", when someone is there to see it."""
    if not (verbose == "auto" if isinstance(verbose, str) else isinstance(verbose, int)):
        raise ValueError(f"verbose must be 'auto', True or False, not {verbose!r}")
    in_notebook, in_terminal = _in_notebook(), sys.stderr is not None and sys.stderr.isatty()
    if not verbose or (verbose == "auto" and not (in_notebook or in_terminal)):
        yield Progress()
        return
    view = _NotebookBar() if in_notebook else _TerminalLine() if in_terminal else _LogLines()
    shown = Progress(view, _QUIET_SECONDS if verbose == "auto" else 0)
    try:
        yield shown
    finally:
        shown.clear()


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
