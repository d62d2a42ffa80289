"""Times shadowsel beside its peers, and prints the scoreboard with the pieces that earlier runs kept."""

import argparse
import json
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import datetime
from functools import partial
from pathlib import Path

from .bench import ROOT, Bench
from .one_fit import in_memory, messy
from .parts import explainer, explainer_mode, fit, shap
from .process import NoResult
from .scoreboard import Row, markdown
from .selections import (
    against_peer,
    genome_pair,
    growth,
    huge,
    inside_r,
    many_classes,
    strict,
    survival,
    typed,
    very_wide,
)
from .threads import against_one_thread

TABLES = ["madelon", "wide", "tall"]

# A piece times both sides back to back. The numbers are the targets: how many times as fast we must be.
PIECES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "shap-forest": partial(
        shap, tool="shap", trees="100 full trees", targets={"f32": [200, 80], "f64": [70]}
    ),
    "shap-boosted": partial(
        shap, tool="xgboost", trees="300 boosted trees of depth 6", targets={"f32": [15]}
    ),
    "shap-python": partial(explainer, target=60),
    **{
        f"modes-{kind}-{mode}-{peer}": partial(explainer_mode, kind=kind, mode=mode, peer=peer, target=target)
        for kind, mode, peer, target in [
            ("xgboost", "some", "shap", 200),
            ("xgboost", "some", "woodelf", 10),
            ("xgboost", "all", "woodelf", 5),
            ("xgboost", "interactions", "xgboost", 8),
            ("forest", "some", "shap", 50),
            ("forest", "interactions", "shap", 1000),
        ]
    },
    "fit-madelon": partial(fit, name="madelon", targets={"onedal": 4, "sklearn": 10}),
    "fit-wide": partial(fit, name="wide", targets={"onedal": 4}),
    "fit-tall": partial(fit, name="tall", targets={"onedal": 4}),
    **{
        f"permutation-{name}": partial(fit, name=name, targets={"pyfru": 10}, permutation=True)
        for name in TABLES
    },
    **{
        f"bankai-{name}": partial(against_peer, tool="bankai", name=name, target=target)
        for name, target in {"madelon": 20, "cancer": 15, "wide": 40, "tall": 60}.items()
    },
    **{
        f"slow-{tool}": partial(against_peer, tool=tool, name="madelon", target=target)
        for tool, target in {"fru": 50, "borutapy": 50, "r": 150, "borutashap": 150}.items()
    },
    "slow-survival": partial(survival, target=100),
    "pairs-mdr": partial(against_peer, tool="mdr", name="hidden-pair", target=10),
    "pairs-genome": genome_pair,
    **{
        f"{work}-{name}": partial(piece, rows=rows, columns=columns)
        for work, piece in {"threads": against_one_thread, "typed": typed}.items()
        for name, (rows, columns) in {"long": (1_000_000, 100), "broad": (200_000, 500)}.items()
    },
    "growth-rows": partial(growth, small_shape=(30_000, 100), large_shape=(300_000, 100)),
    "growth-columns": partial(growth, small_shape=(2000, 500), large_shape=(2000, 5000)),
    "large-huge": huge,
    "large-wide": very_wide,
    "large-classes": many_classes,
    "large-messy": partial(messy, rows=300_000, columns=800),
    "lightgbm-messy": partial(messy, rows=100_000, columns=400),
    "lightgbm-sparse": partial(in_memory, kind="sparse", shape=(20_000, 50_000), most_fits=10),
    "lightgbm-dense": partial(in_memory, kind="dense", shape=(1_000_000, 100), most_fits=0.1),
    "strict": strict,
    "r-package": inside_r,
}


def pieces_named(text: str) -> list[str]:
    prefixes = tuple(text.split(","))
    for prefix in prefixes:
        if not any(name.startswith(prefix) for name in PIECES):
            raise argparse.ArgumentTypeError(
                f"no piece starts with {prefix!r}; there are {', '.join(PIECES)}"
            )
    return [name for name in PIECES if name.startswith(prefixes)]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "cargo xtask compare", description=__doc__, epilog=f"Pieces: {' '.join(PIECES)}", allow_abbrev=False
    )
    add = parser.add_argument
    add(
        "--only",
        type=pieces_named,
        default=list(PIECES),
        help="pieces, or starts of their names, with commas",
    )
    add("--show", action="store_true", help="run nothing, and print what is kept")
    add("--threads", type=positive, default=2, help="threads for both sides (2)")
    add("--repeats", type=positive, default=5, help="timed runs of quick work (5)")
    add("--timeout", type=positive, default=600, help="seconds that one process may take (600)")
    add("--madelon", type=Path, help="the real Madelon as CSV, target last, in place of a generated one")
    add("--spam", type=Path, help="the real Spambase as CSV, target last, in place of a generated table")
    add("--smoke", action="store_true", help="use tiny tables, to check that each row works")
    add("--reuse-peers", action="store_true", help="time only our side where a peer's figures are kept")
    add("--python", default="python3", help="an interpreter that has the Python peers")
    add("--rscript", default="Rscript", help="an Rscript that has shadowsel, Boruta and ranger")
    add("--binaries", type=Path, required=True, help="a folder with shadowsel and parts, in place of a build")
    return parser.parse_args()


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.split(":", 1)[1].strip() for line in lines if line.startswith("model name"))
    return f"{next(names, platform.machine())}, {os.cpu_count()} cores"


def run_piece(name: str, bench: Bench) -> None:
    print(f"Running {name}", file=sys.stderr)
    rows = []
    try:
        for row in PIECES[name](bench):
            rows.append(row)
            print(f"  {row.work}: {row.ours}; {row.against} {row.theirs}; {row.ratio}", file=sys.stderr)
    except NoResult as problem:
        rows.append(Row(name, met="unknown", quality=str(problem)))
    piece = {"format_version": 1, "time": f"{datetime.now():%Y-%m-%d %H:%M}", "rows": list(map(asdict, rows))}
    (bench.kept / f"{name}.json").write_text(json.dumps(piece, indent=1))


def show(kept: Path, setting: str) -> None:
    paths = {name: kept / f"{name}.json" for name in PIECES}
    pieces = {name: json.loads(path.read_text()) for name, path in paths.items() if path.exists()}
    times = sorted(piece["time"] for piece in pieces.values())
    print(f"{processor()}; {setting}." + (f" Measured from {times[0]} to {times[-1]}." if times else ""))
    print(f"\n{markdown(Row(**row) for piece in pieces.values() for row in piece['rows'])}")
    if absent := [name for name in PIECES if name not in pieces]:
        print(f"\nNot run: {', '.join(absent)}.")


def main() -> None:
    options = vars(parse_options())
    only, is_show = options.pop("only"), options.pop("show")
    tables = (
        "tiny tables" if options["smoke"] else "real Madelon" if options["madelon"] else "generated Madelon"
    )
    setting = f"{options['threads']} threads, {tables}"
    kept = ROOT / "target/compare" / setting.lower().replace(",", "").replace(" ", "-")
    kept.mkdir(parents=True, exist_ok=True)
    for name in [] if is_show else only:
        with tempfile.TemporaryDirectory(dir=kept) as scratch:
            run_piece(name, Bench(**options, kept=kept, scratch=Path(scratch)))
    show(kept, setting)


if __name__ == "__main__":
    main()
