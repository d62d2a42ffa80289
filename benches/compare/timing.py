"""How often a measurement is repeated."""

import statistics
import time
from collections.abc import Callable
from typing import Any, TypeVar

Figures = dict[str, Any]
T = TypeVar("T")

QUICK_SECONDS = 5
SLOW_SECONDS = 30


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def repeat(run: Callable[[int], tuple[float, T]], repeats: int) -> tuple[Figures, list[T]]:
    """The median seconds of `run(0)`, `run(1)` and so on, and what each made.

    Quick work is warmed up first. Longer work runs three times at most, and slow work once.
    """
    first = run(0)
    if first[0] < QUICK_SECONDS:
        runs = [run(index) for index in range(repeats)]
    else:
        count = min(repeats, 3) if first[0] < SLOW_SECONDS else 1
        runs = [first, *(run(index) for index in range(1, count))]
    figures = {"seconds": statistics.median(seconds for seconds, _ in runs), "runs": len(runs)}
    return figures, [made for _, made in runs]
