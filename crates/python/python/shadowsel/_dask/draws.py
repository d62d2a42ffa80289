"""Draws rows at random from a partitioned table, knowing only how many of each class lie where."""

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]

# A class needs a row to be learnt from and one to be judged by.
_FEWEST = 2


def quotas(counts: Counts, rows: int, balanced: bool, random: np.random.Generator) -> Counts:
    """How many rows of each class each partition gives to a draw of about `rows` without replacement.

    `counts` is partitions by classes. Every row of a class is as likely as any other, wherever it lies.
    """
    sizes = counts.sum(axis=0)
    shares = _even_shares(sizes, rows) if balanced else (sizes * (rows / sizes.sum())).astype(np.int64)
    shares = np.minimum(np.maximum(shares, _FEWEST), sizes)
    drawn = np.empty_like(counts)
    for label, (size, share) in enumerate(zip(sizes, shares, strict=True)):
        places = np.sort(random.choice(size, share, replace=False, shuffle=False))
        drawn[:, label] = np.diff(np.searchsorted(places, counts[:, label].cumsum()), prepend=0)
    return drawn


def pick(counts: Counts, quota: Counts, seed: int) -> NDArray[np.int64]:
    """One partition's part of a draw, as ascending places among its rows when sorted by class."""
    random, starts = np.random.default_rng(seed), counts.cumsum() - counts
    places = [
        starts[label] + random.choice(counts[label], quota[label], replace=False, shuffle=False)
        for label in np.flatnonzero(quota)
    ]
    return np.sort(np.concatenate([np.empty(0, np.int64), *places]))


def _even_shares(sizes: Counts, rows: int) -> Counts:
    """What a small class cannot fill goes to the larger ones."""
    shares = np.empty_like(sizes)
    for served, label in enumerate(np.argsort(sizes, kind="stable")):
        shares[label] = min(sizes[label], rows // (len(sizes) - served))
        rows -= int(shares[label])
    return shares
