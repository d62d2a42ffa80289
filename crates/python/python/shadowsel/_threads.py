"""The meaning of `n_jobs`."""

from numbers import Integral

import joblib  # type: ignore[import-untyped]

from ._native import MOST_THREADS


def thread_count(n_jobs: object) -> int:
    """As in scikit-learn: None is one thread, -1 is one for each core, -2 is one fewer, and so on."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or isinstance(n_jobs, bool) or n_jobs == 0:
        raise ValueError(f"n_jobs must be a whole number other than 0 (-1 for all cores), not {n_jobs!r}")
    wanted = int(n_jobs)
    if wanted > MOST_THREADS:
        raise ValueError(f"n_jobs is {wanted}, but must be at most {MOST_THREADS}; -1 is one for each core")
    return wanted if wanted > 0 else max(joblib.cpu_count() + 1 + wanted, 1)
