"""A run's progress, as a bar on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

# Unasked, a quick run shows nothing.
_QUIET_SECONDS = 0.5


class Progress:
    """Hears from the native run how far it is. Without a bar, it shows nothing."""

    def __init__(self, bar: Any = None) -> None:
        self._bar = bar

    def trials(self, trials: int, limit: int, accepted: int, tentative: int, rejected: int) -> None:
        counts = f"{accepted} accepted, {tentative} tentative, {rejected} rejected"
        self._draw(trials, limit, f"trial {trials}/{limit}: {counts}")

    def short_list(self, fitted: int, total: int) -> None:
        self._draw(fitted, total, f"short list: model {fitted}/{total}")

    def _draw(self, done: int, total: int, text: str) -> None:
        if self._bar is not None:
            self._bar.total, self._bar.desc = total, text
            self._bar.update(done - self._bar.n)


@contextmanager
def progress(verbose: object) -> Iterator[Progress]:
    """Shows progress if `verbose` is true or, if it is "auto", when someone is there to see it."""
    if not (verbose == "auto" if isinstance(verbose, str) else isinstance(verbose, int)):
        raise ValueError(f"verbose must be 'auto', True or False, not {verbose!r}")
    if not verbose or (verbose == "auto" and not _is_watched()):
        yield Progress()
        return
    delay = _QUIET_SECONDS if verbose == "auto" else 0
    with tqdm(
        desc="starting", total=1, bar_format="[{bar:20}] {desc}", delay=delay, miniters=0, leave=False
    ) as bar:
        yield Progress(bar)


def _is_watched() -> bool:
    ipython = sys.modules.get("IPython")
    in_notebook = ipython is not None and getattr(ipython.get_ipython(), "kernel", None) is not None
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())
