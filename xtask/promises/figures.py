"""Whole runs that must give a release's exact figures. Each names its metric, as the default may change."""

import hashlib
import json

from tables import select

RUNS = [
    "numbers --importance shap",
    "numbers --importance oob-shap",
    "numbers --importance permutation",
    "numbers --importance gain",
    "numbers --importance split-count",
    "binary --importance shap",
    "classes --importance shap",
    "classes --importance oob-shap",
    "classes --importance permutation",
    "numbers-missing --importance shap",
    "classes-categories --importance shap",
    "binary-categories-missing --importance shap",
    "numbers-weights --importance shap --weights weight",
    "numbers-groups --importance shap --groups subject",
    "classes-groups --importance oob-shap --groups subject",
    "numbers --importance shap --block 8",
    "numbers --importance shap --keep a",
    "binary-long --importance shap --trials 10",
    "binary-wide --importance shap --trials 20",
    "numbers --importance shap --learner extra-trees",
    "classes --importance permutation --learner boosting --trials 10",
    "numbers --importance oob-shap --strict",
    "classes --importance shap --strict",
    *(
        f"{name} --preset {preset}"
        for preset in ["r", "borutapy", "borutashap"]
        for name in ["numbers", "classes"]
    ),
]


def digest(run: str) -> str:
    """Covers only the decisions and their evidence, so that a result is free to gain keys."""
    result = select(run)
    features = [
        [feature[key] for key in ["name", "decision", "hits", "history"]] for feature in result["features"]
    ]
    shadows = [
        [trial[key] for key in ["min", "mean", "median", "max", "threshold"]] for trial in result["shadows"]
    ]
    return hashlib.sha256(json.dumps([features, shadows]).encode()).hexdigest()[:16]
