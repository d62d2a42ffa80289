"""BorutaShap reports each trial's scores as z-scores."""

import json
from dataclasses import replace

import numpy as np

from .._selection.found import Found

ShadowScores = list[list[tuple[int, float]]]
"""For each trial, each shadow's score, with the feature that it copies."""


def as_z_scores(found: Found, shadows: ShadowScores) -> tuple[Found, ShadowScores]:
    """Features and shadows share one mean and deviation, so the hits stay as they were."""
    result, scaled = json.loads(found.json), []
    for trial, (summary, scores) in enumerate(zip(result["shadows"], shadows, strict=True)):
        histories = [it["history"] for it in result["features"] if trial < len(it["history"])]
        values = [history[trial] for history in histories] + [score for _, score in scores]
        mean, deviation = float(np.mean(values)), float(np.std(values)) or 1.0
        for history in histories:
            history[trial] = (history[trial] - mean) / deviation
        summary.update({key: (score - mean) / deviation for key, score in summary.items()})
        scaled.append([(feature, (score - mean) / deviation) for feature, score in scores])
    return replace(found, json=json.dumps(result)), scaled
