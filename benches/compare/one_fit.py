"""Rows that set a whole selection beside one default LightGBM fit of the same table."""

from collections.abc import Iterator
from functools import partial

from .bench import Bench, describe_accepted
from .scoreboard import Row, describe_time, verdict
from .selections import describe_cost, peak_bytes
from .timing import Figures


def messy(bench: Bench, rows: int, columns: int) -> Iterator[Row]:
    """Our time includes reading the file, and LightGBM's does not."""
    table = bench.write(*bench.size(rows, columns), command="write-messy")
    ours = bench.select(table, "--weights", "weight")
    command = [*bench.script("one_fit"), "lightgbm", bench.threads, table]
    theirs = bench.peer(f"lightgbm-{rows}", partial(bench.selections, lambda _: command))
    work = f"Whole run, {rows:,} × {columns:,} with gaps, categories, weights and 2% positives"
    yield in_fits(work, ours, theirs, most_fits=0.5, most_bytes=1.5e9)


def in_memory(bench: Bench, kind: str, shape: tuple[int, int], most_fits: float) -> Iterator[Row]:
    shape = (2000, 500) if bench.smoke else shape

    def run(tool: str) -> Figures:
        return bench.selections(lambda _: [*bench.script("one_fit"), tool, bench.threads, kind, *shape])

    ours, theirs = run("shadowsel"), bench.peer(f"lightgbm-{kind}", partial(run, "lightgbm"))
    source = "SciPy at 0.1%" if kind == "sparse" else "NumPy"
    yield in_fits("Whole run from {}, {:,} × {:,}".format(source, *shape), ours, theirs, most_fits, 1e9)


def in_fits(work: str, ours: Figures, theirs: Figures, most_fits: float, most_bytes: float) -> Row:
    against, cost, found = "one LightGBM fit", describe_cost(ours), describe_accepted(ours)
    target = f"≤ {most_fits:g} fits, under {most_bytes / 1e9:g} GB"
    if "problem" in theirs:
        return Row(work, against, cost, theirs["problem"], "", target, "unknown", found)
    fits = ours["seconds"] / theirs["seconds"]
    met = verdict(fits <= most_fits and peak_bytes(ours) < most_bytes)
    return Row(work, against, cost, describe_time(theirs), f"{fits:.2f} fits", target, met, found)
