"""Runs one selection package as its manual shows. Arguments: TOOL TABLE THREADS SEED [TRIALS].

Its time is that of reading the table and selecting, without starting Python or importing.
"""

import json
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.metadata import version
from typing import Any

from ..timing import timed
from .tables import as_categories, read

Select = Callable[[], Any]
"""Returns whether each column is accepted."""


def bankai(x: Any, y: Any, threads: int, seed: int, trials: int = 100) -> Select:
    from bankai_boruta import BankaiBoruta
    from bankai_random_forest import BankaiRandomForestClassifier

    # Its default forest, written out to set the threads.
    forest = BankaiRandomForestClassifier(
        extra_trees=True, extra_trees_backend="exact", importance_type="gain", max_depth=6, n_jobs=threads
    )
    selector = BankaiBoruta(forest, max_iter=trials, random_state=seed)
    return lambda: selector.fit(x.to_numpy(), y.to_numpy()).support_


def fru(x: Any, y: Any, threads: int, seed: int, trials: int = 100) -> Select:
    from boruta_fru import Boruta

    def select() -> Any:
        selector = Boruta(max_runs=trials, seed=seed, threads=threads)
        selector.fit(x.rechunk(), as_categories(y).rechunk())
        return selector.final_decision() == "Confirmed"

    return select


def borutapy(module: str, x: Any, y: Any, threads: int, seed: int, trials: int = 100) -> Select:
    from sklearn.ensemble import RandomForestClassifier

    forest = RandomForestClassifier(class_weight="balanced", max_depth=5, n_jobs=threads)
    selector = import_module(module).BorutaPy(forest, n_estimators="auto", max_iter=trials, random_state=seed)
    return lambda: selector.fit(x.to_numpy(), y.to_numpy()).support_


def borutashap(module: str, x: Any, y: Any, threads: int, seed: int, trials: int = 20) -> Select:
    from sklearn.ensemble import RandomForestClassifier

    selector = import_module(module).BorutaShap(RandomForestClassifier(n_jobs=threads))

    def select() -> Any:
        selector.fit(x.to_pandas(), y.to_pandas(), n_trials=trials, random_state=seed, verbose=False)
        return [name in selector.accepted for name in x.columns]

    return select


def mdr(x: Any, y: Any, threads: int, seed: int, trials: int = 0) -> Select:
    """An exhaustive search for the one best pair of genotypes."""
    from fast_select import MDR

    genotypes, search = x.to_numpy().round().clip(0, 2), MDR(k=2, backend="cpu")
    # The first fit compiles its kernel.
    search.fit(genotypes[:, :3], y.to_numpy())

    def select() -> Any:
        pair = search.fit(genotypes, y.to_numpy()).best_interaction_
        return [column in pair for column in range(x.width)]

    return select


TOOLS: dict[str, tuple[str, Callable[..., Select]]] = {
    "bankai": ("bankai-boruta", bankai),
    "mdr": ("fast-select", mdr),
    "fru": ("boruta-fru", fru),
    "borutapy": ("boruta", partial(borutapy, "boruta")),
    "borutashap": ("borutashap-modern", partial(borutashap, "BorutaShap")),
    "compat-borutapy": ("shadowsel", partial(borutapy, "shadowsel.compat")),
    "compat-borutashap": ("shadowsel", partial(borutashap, "shadowsel.compat")),
}


def main(tool: str, table: str, *numbers: str) -> None:
    package, prepare = TOOLS[tool]
    reading, (x, y) = timed(lambda: read(table))
    seconds, support = timed(prepare(x, y, *map(int, numbers)))
    accepted = [name for name, is_accepted in zip(x.columns, support, strict=True) if is_accepted]
    print(
        json.dumps(
            {
                "accepted": accepted,
                "fit_seconds": seconds,
                "read_seconds": reading,
                "version": version(package),
            }
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
