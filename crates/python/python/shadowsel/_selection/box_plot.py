"""The box plot, drawn with matplotlib so that the user can restyle it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .found import DECISIONS, Found

_COLOURS = {"accepted": "#0072b2", "tentative": "#e69f00", "rejected": "#d55e00", "shadow": "#8c8c8c"}
_SHADOWS = ("max", "mean", "median", "min")
_LONGEST_LABEL = 40
_THRESHOLD_STYLE = {"color": "#59636e", "linestyle": "--", "linewidth": 1}
_MARK = "\N{DAGGER}"


class Box(NamedTuple):
    label: str
    kind: str
    scores: NDArray[np.float64]
    is_below_line: bool = False
    found_by: str = ""


def choose_boxes(found: Found, decisions: NDArray[Any], which: str, most: int) -> tuple[list[Box], int]:
    """Boxes by falling median, and how many features were left out: rejected and weak ones go first."""
    history = (scores[~np.isnan(scores)] for scores in found.history().T)
    table = found.table()
    names = [name or "" for name in table["set"]] if found.has_sets else map(str, found.labels)
    columns = (names, decisions, history, found.accepted_below_line(), table["found_by"])
    boxes = [Box(*fields) for fields in zip(*columns, strict=True)]
    if found.has_sets:
        boxes = list({box.label: box for box in boxes}.values())
    boxes = [box for box in boxes if len(box.scores) and which in ("all", box.kind)]
    boxes.sort(key=lambda box: (DECISIONS.index(box.kind), -np.median(box.scores)))
    shadows: Mapping[str, Any] = found.shadow_history() if found.result["trials"] else {}
    shown = boxes[:most] + [Box(f"shadow {key}", "shadow", shadows[key]) for key in _SHADOWS if shadows]
    return sorted(shown, key=lambda box: -np.median(box.scores)), max(len(boxes) - most, 0)


def draw_boxes(
    ax: Any, boxes: list[Box], left_out: int, threshold: float | None, *, linear: bool, upright: bool
) -> None:
    from matplotlib.patches import Patch

    for position, box in enumerate(boxes):
        low, first, median, third, high = np.percentile(box.scores, [0, 25, 50, 75, 100])
        whisker, bar, mark = (ax.vlines, ax.bar, ax.hlines) if upright else (ax.hlines, ax.barh, ax.vlines)
        whisker(position, low, high, color=_COLOURS[box.kind], linewidth=1)
        bar(position, third - first, 0.7, first, **_paint(box.kind, is_hollow=box.is_below_line))
        mark(median, position - 0.35, position + 0.35, color="black", linewidth=1, zorder=3)

    names, values = (ax.xaxis, ax.yaxis) if upright else (ax.yaxis, ax.xaxis)
    names.set_ticks(range(len(boxes)), [_tick_label(box) for box in boxes], parse_math=False)
    names.set_label_text(f"{left_out} weaker features are not shown" if left_out else "")
    values.set_label_text("Importance over the trials")
    values.grid(True, color="#e4e4e4")
    ax.set_axisbelow(True)
    ax.use_sticky_edges = False
    if not linear:
        _log_scale(ax.set_yscale if upright else ax.set_xscale, boxes)
    line_of = ax.axhline if upright else ax.axvline
    lines = [] if threshold is None else [line_of(threshold, label="needed for a hit", **_THRESHOLD_STYLE)]
    ax.autoscale_view()
    _label_values(values)
    ax.set(**({"xlim": (-0.7, len(boxes) - 0.3)} if upright else {"ylim": (len(boxes) - 0.3, -0.7)}))
    kinds = [kind for kind in _COLOURS if any(box.kind == kind for box in boxes)]
    handles = [Patch(color=_COLOURS[kind], label=kind) for kind in kinds]
    if any(box.is_below_line for box in boxes):
        handles.append(Patch(label=_below_line_legend(boxes), **_paint("accepted", is_hollow=True)))
    ax.legend(handles=handles + lines, loc="upper right" if upright else "lower right")


def _paint(kind: str, *, is_hollow: bool) -> dict[str, Any]:
    return {"facecolor": "none", "edgecolor": _COLOURS[kind]} if is_hollow else {"color": _COLOURS[kind]}


def _tick_label(box: Box) -> str:
    return f"{_shortened(box.label)} {_MARK}" if box.is_below_line else _shortened(box.label)


def _below_line_legend(boxes: list[Box]) -> str:
    kinds = sorted({kind for box in boxes if box.is_below_line for kind in box.found_by.split()})
    reason = f"found by {', '.join(kinds)}" if kinds else "by its q-value"
    return f"{_MARK} accepted below the best shadow,\n{reason}"


def _log_scale(set_scale: Any, boxes: list[Box]) -> None:
    """With zero or negative scores, the axis is linear near zero."""
    scores = np.concatenate([[], *(box.scores for box in boxes)])
    if len(scores) and scores.min() > 0:
        set_scale("log")
    elif scores.any():
        set_scale("symlog", linthresh=10 ** np.ceil(np.log10(np.percentile(np.abs(scores[scores != 0]), 10))))


def _label_values(axis: Any) -> None:
    """Plain numbers at round values. matplotlib would crowd a short log axis with powers of ten."""
    from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

    if axis.get_scale() == "log":
        low, high = sorted(axis.get_view_interval())
        multiples = (1, 2, 5) if high / low < 100 else (1, 3) if high / low < 3000 else (1,)
        axis.set_major_locator(
            MaxNLocator(5, steps=[1, 2, 5, 10]) if high / low < 6 else LogLocator(subs=multiples)
        )
    axis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{value:g}".replace("-", "\N{MINUS SIGN}", int(value < 0)))
    )
    axis.set_minor_formatter(NullFormatter())


def _shortened(label: str) -> str:
    label = "".join(letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}" for letter in label)
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
