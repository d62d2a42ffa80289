"""Rows of the scoreboard, and their Markdown."""

from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass

from .timing import Figures

HEADINGS = ["Work", "Against", "Ours", "Theirs", "Ratio", "Target", "Met", "Quality"]


@dataclass(frozen=True)
class Row:
    work: str
    against: str = ""
    ours: str = ""
    theirs: str = ""
    ratio: str = ""
    target: str = ""
    met: str = ""
    quality: str = ""


def describe_time(figures: Figures) -> str:
    runs = f"{figures['runs']} run{'s' * (figures['runs'] > 1)}{', earlier' * figures.get('reused', False)}"
    return f"{figures['seconds']:.3g} s ({runs})"


def verdict(is_met: bool) -> str:
    return "yes" if is_met else "**no**"


def race(
    work: str,
    against: str,
    ours: Figures,
    theirs: Figures,
    target: float,
    quality: str,
    is_right: bool = True,
) -> Row:
    """A row for being `target` times as fast. Speed does not count unless the answer `is_right`."""
    if "problem" in theirs:
        return Row(
            work, against, describe_time(ours), theirs["problem"], "", f"≥ {target:g}×", "unknown", quality
        )
    ratio = theirs["seconds"] / ours["seconds"]
    met = verdict(ratio >= target) if is_right else "**no** (quality)"
    against = f"{against} {theirs.get('version', '')}".strip()
    times = describe_time(ours), describe_time(theirs)
    return Row(
        work, against, *times, f"{ratio:.{0 if ratio >= 100 else 2}f}×", f"≥ {target:g}×", met, quality
    )


def both(describe: Callable[[Figures], str], ours: Figures, theirs: Figures) -> str:
    return f"ours {describe(ours)}" + ("" if "problem" in theirs else f"; theirs {describe(theirs)}")


def markdown(rows: Iterable[Row]) -> str:
    lines = [HEADINGS, ["---"] * len(HEADINGS), *(astuple(row) for row in rows)]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)
