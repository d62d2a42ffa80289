"""Exact SHAP values, by Shapley's formula at each leaf, and errors against them. Arguments: FOLDER VALUES.

Let z be a feature's share of the cover along a leaf's path, and o be 1 if the row follows the path at all
of its splits. The coefficient of s^k in the product of (z + o s) over the other features sums the
coalitions of size k. All terms are positive, and are long doubles. There is no quadrature.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from math import comb, inf
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

# For each feature on a path: its share of the cover, and the interval (low, high] that follows the path.
Conditions = dict[int, tuple[Any, float, float]]


class Tree(NamedTuple):
    """A row goes left if its value is at most the threshold. `left` is -1 at a leaf."""

    left: list[int]
    right: list[int]
    feature: list[int]
    threshold: list[float]
    cover: list[float]
    value: list[float]


def leaves(tree: Tree, node: int, path: Conditions) -> Iterator[tuple[float, Conditions]]:
    left, right, feature, threshold = (
        tree.left[node],
        tree.right[node],
        tree.feature[node],
        tree.threshold[node],
    )
    if left == -1:
        yield tree.value[node], path
        return
    share, low, high = path.get(feature, (np.longdouble(1), -inf, inf))
    unit = share / (np.longdouble(tree.cover[left]) + tree.cover[right])
    yield from leaves(tree, left, path | {feature: (unit * tree.cover[left], low, min(high, threshold))})
    yield from leaves(tree, right, path | {feature: (unit * tree.cover[right], max(low, threshold), high)})


def exact_values(trees: list[Tree], rows: Any) -> Any:
    by_length = defaultdict(list)
    for tree in trees:
        for value, path in leaves(tree, 0, {}):
            if path:
                by_length[len(path)].append((value, list(path), list(path.values())))
    values = np.zeros(rows.shape, np.longdouble)
    for length, group in by_length.items():
        leaf_values, features, conditions = (np.array(part) for part in zip(*group, strict=True))
        z, low, high = np.moveaxis(conditions, 2, 0)
        weights = 1 / np.array([length * comb(length - 1, size) for size in range(length)], np.longdouble)
        for row, phi in zip(rows, values, strict=True):
            o = (low < row[features]) & (row[features] <= high)
            np.add.at(phi, features, leaf_values[:, None] * (o - z) * (coalitions(z, o) @ weights))
    return values


def coalitions(z: Any, o: Any) -> Any:
    """The product's coefficients, by leaf, feature left out and power."""
    count, length = z.shape
    product = np.zeros((count, length, length), np.longdouble)
    product[:, :, 0] = 1
    for factor in range(length):
        grown = product * z[:, factor, None, None]
        grown[o[:, factor], :, 1:] += product[o[:, factor], :, :-1]
        grown[:, factor] = product[:, factor]
        product = grown
    return product


def main(folder: str, values: str) -> None:
    saved = np.load(Path(folder, "values.npz"))
    theirs, exact = saved["theirs"], saved["exact"]
    ours = np.fromfile(values, "<f8").reshape(theirs.shape)
    errors = {
        "ours": ours[: len(exact)] - exact,
        "theirs": theirs[: len(exact)] - exact,
        "gap": ours - theirs,
    }
    print(
        json.dumps(
            {name: float(np.abs(error).max() / saved["output_range"]) for name, error in errors.items()}
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
