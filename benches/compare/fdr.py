"""Sets `shadowsel select --fdr` beside ipss, on tables that `cargo xtask calibrate --write FOLDER` wrote.

Run it in benches/, as `python -m compare.fdr FOLDER/*.csv`. Both tools are timed as processes.
"""

import argparse
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .bench import ROOT
from .process import NoResult, execute

ROLE_COLUMNS = {"subject", "batch", "weight"}


@dataclass(frozen=True)
class Table:
    path: Path
    kind: str
    seed: int
    relevant: int

    @classmethod
    def open(cls, text: str) -> "Table":
        path = Path(text)
        kind, _, seed = path.stem.rpartition("-")
        if not (path.is_file() and kind and seed.isdigit()):
            raise argparse.ArgumentTypeError(f"{path} must be a file named KIND-SEED.csv")
        with path.open() as file:
            *features, _ = file.readline().split(",")
        if ROLE_COLUMNS.intersection(features):
            raise argparse.ArgumentTypeError(f"{path} has groups, strata or weights, which ipss cannot take")
        if not all(name.startswith(("rel", "noise")) for name in features):
            raise argparse.ArgumentTypeError(
                f"{path} must be a generated table, with columns rel… and noise…"
            )
        return cls(path, kind, int(seed), sum(name.startswith("rel") for name in features))


@dataclass(frozen=True)
class Run:
    accepted: list[str]
    seconds: float

    @property
    def found(self) -> int:
        return sum(name.startswith("rel") for name in self.accepted)

    @property
    def noise(self) -> int:
        return len(self.accepted) - self.found


def run_shadowsel(table: Table, options: argparse.Namespace) -> Run:
    command = [options.shadowsel, "select", table.path, "--target", "y", "--format", "json"]
    flags = ["--fdr", options.fdr, "--threads", options.threads, "--seed", table.seed]
    seconds, result = execute([*command, *flags], options.threads, options.timeout)
    return Run([each["name"] for each in result["features"] if each["decision"] == "accepted"], seconds)


def run_ipss(table: Table, options: argparse.Namespace) -> Run:
    script = [options.python, "-m", "compare.peers.stability"]
    arguments = [table.path, options.fdr, options.threads, table.seed]
    seconds, result = execute([*script, *arguments], options.threads, options.timeout)
    return Run(result["accepted"], seconds)


TOOLS: dict[str, Callable[[Table, argparse.Namespace], Run]] = {"shadowsel": run_shadowsel, "ipss": run_ipss}


def measure(tool: str, tables: list[Table], options: argparse.Namespace) -> list[str]:
    """A row's cells: means over the tables, or why the tool gave no result."""
    try:
        runs = [TOOLS[tool](table, options) for table in tables]
    except NoResult as problem:
        return ["", "", "", "", str(problem)]
    return [
        str(len(runs)),
        f"{statistics.mean(run.found for run in runs):.1f} of {tables[0].relevant}",
        f"{statistics.mean(run.noise for run in runs):.1f}",
        f"{statistics.mean(run.noise / max(len(run.accepted), 1) for run in runs):.1%}",
        f"{statistics.mean(run.seconds for run in runs):.2f}",
    ]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m compare.fdr", description=__doc__)
    add = parser.add_argument
    add("tables", nargs="+", type=Table.open, help="files named KIND-SEED.csv")
    add("--fdr", type=float, default=0.05, help="the false discovery rate that both tools aim at")
    add("--only", choices=list(TOOLS), help="runs one tool alone")
    add("--shadowsel", type=Path, default=ROOT / "target/release/shadowsel", help="our program")
    add("--python", default=sys.executable, help="a Python that has ipss")
    add("--threads", type=int, default=1)
    add("--timeout", type=float, default=600, help="the seconds that one run may take")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    print("| Table | Tool | Runs | Relevant found | Noise accepted | Noise share | Seconds |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for kind in dict.fromkeys(table.kind for table in options.tables):
        tables = [table for table in options.tables if table.kind == kind]
        for tool in [options.only] if options.only else TOOLS:
            print(f"| `{kind}` | {tool} | {' | '.join(measure(tool, tables, options))} |", flush=True)


if __name__ == "__main__":
    main()
