"""The box plot, drawn with matplotlib so that the user can restyle it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .found import DECISIONS, Found

_COLOURS = {"accepted": "#0072b2", "tentative": "#e69f00", "rejected": "#d55e00", "shadow": "#8c8c8c"}
_SHADOWS = ("max", "mean", "median", "min")
_LONGEST_LABEL = 40


class Box(NamedTuple):
    label: str
    kind: str
    scores: NDArray[np.float64]


def choose_boxes(found: Found, decisions: NDArray[Any], which: str, most: int) -> tuple[list[Box], int]:
    """Boxes by falling median, and how many features were left out: rejected and weak ones go first."""
    history = found.history().T
    scored = zip(found.labels, decisions, (scores[~np.isnan(scores)] for scores in history), strict=True)
    boxes = [Box(str(name), kind, scores) for name, kind, scores in scored if len(scores)]
    boxes = [box for box in boxes if which in ("all", box.kind)]
    boxes.sort(key=lambda box: (DECISIONS.index(box.kind), -np.median(box.scores)))
    shadows: Mapping[str, Any] = found.shadow_history() if found.result["trials"] else {}
    shown = boxes[:most] + [Box(f"shadow {key}", "shadow", shadows[key]) for key in _SHADOWS if shadows]
    return sorted(shown, key=lambda box: -np.median(box.scores)), max(len(boxes) - most, 0)


def draw_boxes(ax: Any, boxes: list[Box], left_out: int, *, linear: bool, upright: bool) -> None:
    from matplotlib.patches import Patch

    for place, box in enumerate(boxes):
        low, first, median, third, high = np.percentile(box.scores, [0, 25, 50, 75, 100])
        whisker, bar, mark = (ax.vlines, ax.bar, ax.hlines) if upright else (ax.hlines, ax.barh, ax.vlines)
        whisker(place, low, high, color=_COLOURS[box.kind], linewidth=1)
        bar(place, third - first, 0.7, first, color=_COLOURS[box.kind])
        mark(median, place - 0.35, place + 0.35, color="black", linewidth=1, zorder=3)

    names, values = (ax.xaxis, ax.yaxis) if upright else (ax.yaxis, ax.xaxis)
    names.set_ticks(range(len(boxes)), [_shortened(box.label) for box in boxes], parse_math=False)
    names.set_label_text(f"{left_out} weaker features are not shown" if left_out else "")
    values.set_label_text("Importance over the trials")
    values.grid(True, color="#e4e4e4")
    ax.set_axisbelow(True)
    ax.use_sticky_edges = False
    if not linear:
        _log_scale(ax.set_yscale if upright else ax.set_xscale, boxes)
    ax.autoscale_view()
    ax.set(**({"xlim": (-0.7, len(boxes) - 0.3)} if upright else {"ylim": (len(boxes) - 0.3, -0.7)}))
    kinds = [kind for kind in _COLOURS if any(box.kind == kind for box in boxes)]
    handles = [Patch(color=_COLOURS[kind], label=kind) for kind in kinds]
    ax.legend(handles=handles, loc="upper right" if upright else "lower right")


def _log_scale(set_scale: Any, boxes: list[Box]) -> None:
    """With zero or negative scores, the axis is linear near zero."""
    scores = np.concatenate([[], *(box.scores for box in boxes)])
    if len(scores) and scores.min() > 0:
        set_scale("log")
    elif scores.any():
        set_scale("symlog", linthresh=10 ** np.ceil(np.log10(np.percentile(np.abs(scores[scores != 0]), 10))))


def _shortened(label: str) -> str:
    label = "".join(letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}" for letter in label)
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
