"""Rows for whole selections. Ours is timed as a process, from its start to its exit."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

from .bench import Bench, count_accepted, describe_accepted
from .scoreboard import Row, both, describe_time, race, verdict
from .timing import Figures

NAMES = {
    "bankai": "bankai-boruta",
    "fru": "boruta-fru",
    "borutapy": "BorutaPy",
    "r": "R Boruta",
    "borutashap": "BorutaShap",
    "mdr": "fast-select's MDR",
}
# The preset that does each tool's work. boruta-fru has the method and defaults of R's Boruta.
PRESETS = {"fru": "r", "r": "r", "borutapy": "borutapy", "borutashap": "borutashap"}
COMPAT = {"borutapy", "borutashap"}
LIKE_FOR_LIKE_TARGET = 10
R_SCRIPT = Path(__file__).parent / "peers/boruta.R"
# The fewest relevant and the most noise columns that the defaults may accept, on average.
REQUIRED = {"madelon": (19, 0), "wide": (16, 1.5), "tall": (10, 0.3), "hidden-pair": (2, 0.5)}
SMOKE_TRIALS = 12
# Ten times the data may cost about ten times as much.
GROWTH_LIMIT = 11


def against_peer(bench: Bench, tool: str, name: str, target: float) -> Iterator[Row]:
    table = bench.table(name)

    def run_script(tool: str) -> Figures:
        is_r = tool == "r"
        program = [bench.rscript, R_SCRIPT, "Boruta"] if is_r else [*bench.script("selection"), tool]
        return bench.selections(
            lambda seed: [*program, table, bench.threads, seed, *[SMOKE_TRIALS] * bench.smoke]
        )

    def describe(figures: Figures) -> str:
        return (
            describe_accepted(figures) if name in REQUIRED else f"{sum(count_accepted(figures)):.3g} accepted"
        )

    ours = bench.select(table)
    theirs = bench.peer(f"{tool}-{name}", partial(run_script, tool))
    quality = both(describe, ours, theirs)
    if "problem" not in theirs:
        theirs["version"] = theirs["results"][0]["version"]
    relevant, noise = count_accepted(ours)
    is_right = name not in REQUIRED or (relevant >= REQUIRED[name][0] and noise <= REQUIRED[name][1])
    yield race(f"Whole run, {name}", NAMES[tool], ours, theirs, target, quality, is_right)

    def like_for_like(work: str, ours: Figures) -> Row:
        quality = both(describe, ours, theirs)
        return race(f"`{work}`, {name}", NAMES[tool], ours, theirs, LIKE_FOR_LIKE_TARGET, quality)

    if tool in PRESETS:
        yield like_for_like(f"--preset {PRESETS[tool]}", bench.select(table, "--preset", PRESETS[tool]))
    if tool in COMPAT:
        yield like_for_like(f"compat.{NAMES[tool]}", run_script(f"compat-{tool}"))


def survival(bench: Bench, target: float) -> Iterator[Row]:
    table = bench.scratch / "pbc.csv"
    bench.run(bench.rscript, R_SCRIPT.with_name("pbc.R"), table)
    ours = bench.select(table, "--event", "event")
    command = [bench.rscript, R_SCRIPT, "Boruta", table, bench.threads]
    trials = [SMOKE_TRIALS] * bench.smoke
    theirs = bench.peer("r-pbc", partial(bench.selections, lambda seed: [*command, seed, *trials]))
    quality = both(lambda figures: f"{sum(count_accepted(figures)):.3g} accepted", ours, theirs)
    yield race("Whole run, survival on pbc", NAMES["r"], ours, theirs, target, quality)


def inside_r(bench: Bench) -> Iterator[Row]:
    """The call in R is given a data frame, and the command line reads its file too."""
    table = bench.table("madelon")
    command_line = bench.select(table, "--alpha", 0.01)
    ours = bench.selections(lambda seed: [bench.rscript, R_SCRIPT, "shadowsel", table, bench.threads, seed])
    ratio, most = ours["seconds"] / command_line["seconds"], 1.2
    times = describe_time(ours), describe_time(command_line)
    judged = f"{ratio:.2f} times", f"≤ {most} times", verdict(ratio <= most)
    yield Row("Our `Boruta()` in R, madelon", "our command line", *times, *judged, describe_accepted(ours))


def peak_bytes(figures: Figures) -> int:
    return max(int(result["peak_bytes"]) for result in figures["results"])


def describe_cost(figures: Figures) -> str:
    return f"{describe_time(figures)}, {peak_bytes(figures) / 1e6:.0f} MB"


def growth(bench: Bench, small_shape: tuple[int, int], large_shape: tuple[int, int]) -> Iterator[Row]:
    small, large = (bench.select(bench.signal(*shape)) for shape in (small_shape, large_shape))
    time, memory = large["seconds"] / small["seconds"], peak_bytes(large) / peak_bytes(small)
    yield Row(
        "Whole run, {:,} × {:,}".format(*large_shape),
        "ours on {:,} × {:,}".format(*small_shape),
        describe_cost(large),
        describe_cost(small),
        f"time {time:.1f}×, memory {memory:.1f}×",
        f"≤ {GROWTH_LIMIT}×",
        verdict(max(time, memory) <= GROWTH_LIMIT),
        f"larger {describe_accepted(large)}; smaller {describe_accepted(small)}",
    )


def huge(bench: Bench) -> Iterator[Row]:
    ours = bench.select(bench.table("huge"))
    yield alone("Whole run, 1,000,000 × 100", ours, "under 1 GB", peak_bytes(ours) < 1e9)


def typed(bench: Bench, rows: int, columns: int) -> Iterator[Row]:
    most = 1.5 * rows * columns + 150e6
    for suffix in ["parquet", "feather"]:
        ours = bench.select(bench.typed(suffix, rows, columns))
        work = f"Whole run from {suffix.title()}, {rows:,} × {columns:,}"
        yield alone(work, ours, f"under {most / 1e6:.0f} MB", peak_bytes(ours) <= most)


def genome_pair(bench: Bench) -> Iterator[Row]:
    ours = bench.select(bench.table("genome-pair"))
    yield alone("Whole run, a pair in 2,000 × 20,000", ours, "finds both", count_accepted(ours)[0] == 2)


def very_wide(bench: Bench) -> Iterator[Row]:
    table = bench.write("wide", *bench.size(200, 100_000))
    yield alone("Whole run, `wide` at 200 × 100,000", bench.select(table))


def strict(bench: Bench) -> Iterator[Row]:
    table = bench.table("madelon")
    default, ours = bench.select(table), bench.select(table, "--strict")
    ratio, most = ours["seconds"] / default["seconds"], 2.5
    times = describe_time(ours), describe_time(default)
    judged = f"{ratio:.2f} times", f"≤ {most} times", verdict(ratio <= most)
    yield Row("`--strict`, madelon", "our default", *times, *judged, describe_accepted(ours))


def many_classes(bench: Bench) -> Iterator[Row]:
    path, random = bench.scratch / "classes.csv", Random(0)
    classes, columns, relevant = 20 if bench.smoke else 1000, 20, 5
    centres = [[random.gauss(0, column < relevant) for column in range(columns)] for _ in range(classes)]
    lines = [[f"{'rel' if column < relevant else 'noise'}{column}" for column in range(columns)] + ["y"]]
    for kind in list(range(classes)) * 10:
        lines.append([f"{random.gauss(centre, 1):.4f}" for centre in centres[kind]] + [f"class{kind}"])
    path.write_text("".join(",".join(line) + "\n" for line in lines))
    ours = bench.select(path)
    yield alone("Whole run, 10,000 × 20 with 1,000 classes", ours, "under 400 MB", peak_bytes(ours) < 4e8)


def alone(work: str, ours: Figures, target: str = "finishes", is_met: bool = True) -> Row:
    return Row(
        work, ours=describe_cost(ours), target=target, met=verdict(is_met), quality=describe_accepted(ours)
    )
