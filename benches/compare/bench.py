"""The tables, our programs and the peers, under one set of options."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .process import NoResult, execute
from .timing import Figures, repeat

ROOT = Path(__file__).resolve().parents[2]

# Kursa and Rudnicki, Journal of Statistical Software 36(11), 2010.
MADELON_RELEVANT = (
    "V29 V49 V65 V106 V129 V154 V242 V282 V319 V337 V339 V379 V434 V443 V452 V454 V456 V473 V476 V494"
).split()


@dataclass(frozen=True)
class Bench:
    binaries: Path
    python: str
    rscript: str
    madelon: Path | None
    spam: Path | None
    threads: int
    repeats: int
    timeout: float
    smoke: bool
    reuse_peers: bool
    kept: Path
    """Holds what outlives this run."""
    scratch: Path

    def run(self, *command: object) -> Figures:
        return execute(command, self.threads, self.timeout)[1]

    def parts(self, *arguments: object) -> Figures:
        return self.run(
            self.binaries / "parts", *arguments, "--threads", self.threads, "--repeats", self.repeats
        )

    def script(self, name: str) -> list[str]:
        return [self.python, "-m", f"compare.peers.{name}"]

    def table(self, name: str, shadows: bool = False) -> Path:
        """A named table as CSV, with the target `y` last."""
        if self.smoke:
            return self.write("signal", "--rows", 200, "--columns", 12, *["--shadows"] * shadows)
        files = {"madelon": self.madelon, "cancer": ROOT / "datasets/cancer.csv"}
        if name == "spam":
            return self.write(self.spam) if self.spam else self.signal(4601, 57)
        return self.write(files.get(name) or name, *["--shadows"] * shadows)

    def signal(self, rows: int, columns: int) -> Path:
        return self.write("signal", *self.size(rows, columns))

    def typed(self, suffix: str, rows: int, columns: int) -> Path:
        """A table of float32 as Parquet or Feather."""
        path, shape = self.scratch / f"table.{suffix}", (2000, 30) if self.smoke else (rows, columns)
        self.run(*self.script("one_fit"), path, self.threads, "dense", *shape)
        return path

    def size(self, rows: int, columns: int) -> list[object]:
        if self.smoke:
            rows, columns = 200 + rows // 1000, 12 + columns // 1000
        return ["--rows", rows, "--columns", columns]

    def write(self, *arguments: object, command: str = "write") -> Path:
        """Replaces the previous table, as some take gigabytes."""
        path = self.scratch / "table.csv"
        self.parts(command, *arguments, path)
        return path

    def selections(self, command: Callable[[int], list[object]]) -> Figures:
        """Times a script with seeds 0, 1 and so on, since the seed sways the number of trials.

        The time is the script's own figure for reading and selecting, which leaves out its start and imports.
        """

        def run(seed: int) -> tuple[float, Figures]:
            result = self.run(*command(seed))
            return result.get("read_seconds", 0) + result["fit_seconds"], result

        figures, results = repeat(run, self.repeats)
        return figures | {"results": results}

    def select_once(self, table: Path, seed: int, threads: int, *options: object) -> tuple[float, Figures]:
        command = [self.binaries / "shadowsel", "select", table, "--target", "y", "--format", "json"]
        flags = ["--threads", threads, "--seed", seed, *options]
        seconds, result = execute([*command, *flags], threads, self.timeout)
        accepted = [each["name"] for each in result["features"] if each["decision"] == "accepted"]
        costs = {name: result[name] for name in ["peak_bytes", "busy_seconds"]}
        return seconds, {"seconds": seconds, "accepted": accepted, **costs}

    def select(self, table: Path, *options: object) -> Figures:
        """Times `shadowsel select`."""
        figures, results = repeat(
            lambda seed: self.select_once(table, seed, self.threads, *options), self.repeats
        )
        return figures | {"results": results}

    def peer(self, name: str, measure: Callable[[], Figures]) -> Figures:
        """A peer's figures, or under `problem` why there are none."""
        path = self.kept / f"peer-{name}.json"
        if self.reuse_peers and path.exists():
            return dict(json.loads(path.read_text()), reused=True)
        path.unlink(missing_ok=True)
        try:
            figures = measure()
        except NoResult as problem:
            return {"problem": str(problem)}
        path.write_text(json.dumps(figures))
        return figures


def count_accepted(figures: Figures) -> tuple[float, float]:
    """The mean numbers of relevant and of other columns that the runs accepted."""
    names = [name for result in figures["results"] for name in result["accepted"]]
    relevant = sum(name.startswith("rel") or name in MADELON_RELEVANT for name in names)
    return relevant / figures["runs"], (len(names) - relevant) / figures["runs"]


def describe_accepted(figures: Figures) -> str:
    return "{:.3g} relevant, {:.3g} noise".format(*count_accepted(figures))
