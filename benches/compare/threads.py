"""The row for thread scaling, beside what the machine's cores can give."""

import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .bench import Bench
from .scoreboard import Row, race
from .timing import Figures

EFFICIENCY = 0.9


def against_one_thread(bench: Bench, rows: int, columns: int) -> Iterator[Row]:
    threads, table = max(bench.threads, 2), bench.typed("parquet", rows, columns)
    bench.select_once(table, 0, threads)
    # The runs take turns, since a shared machine's speed drifts by more than the ratio's margin.
    many, one, crowded = [], [], []
    for seed in range(bench.repeats):
        many.append(bench.select_once(table, seed, threads)[1])
        one.append(bench.select_once(table, seed, 1)[1])
        crowded.append(side_by_side(bench, table, seed, threads))

    ours, alone = summarise(many), summarise(one)
    ceiling = threads * alone["seconds"] / statistics.median(crowded)
    idle = statistics.median(
        (threads * run["seconds"] / run["busy_seconds"] - 1) / (threads - 1) for run in many
    )
    karp_flatt = (threads * ours["seconds"] / alone["seconds"] - 1) / (threads - 1)
    is_same = all(a["accepted"] == b["accepted"] for a, b in zip(many, one, strict=True))
    quality = (
        f"{threads} separate processes reach {ceiling:.2f}×; serial fraction {idle:.1%} by idle time, "
        f"{karp_flatt:.1%} by Karp-Flatt; {'the same' if is_same else 'different'} answers"
    )
    work = f"Whole run on {threads} threads, {rows:,} × {columns:,}"
    yield race(work, "one thread", ours, alone, EFFICIENCY * threads, quality, is_same)


def side_by_side(bench: Bench, table: Path, seed: int, processes: int) -> float:
    """The mean seconds of one-thread runs that share only the machine."""
    with ThreadPoolExecutor(processes) as pool:
        return statistics.mean(pool.map(lambda _: bench.select_once(table, seed, 1)[0], range(processes)))


def summarise(runs: list[Figures]) -> Figures:
    return {"seconds": statistics.median(run["seconds"] for run in runs), "runs": len(runs)}
