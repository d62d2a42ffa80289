"""Generated tables in which the columns that matter are beyond doubt.

Stored checkpoints belong to these very cells, so add a new table rather than change one.
"""

import json
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from product import command_line

SIGNALS = {"a", "b"}


def table(name: str) -> pd.DataFrame:
    """The target `y` follows `a` and `b`. The name is a list of traits, joined by dashes."""
    traits = name.split("-")
    # Python promises the same stream from `random` in every version, and NumPy does not.
    draw = Random(0).random
    rows = []
    for position in range(6000 if "long" in traits else 40 if "wide" in traits else 240):
        noise = [f"noise{number}" for number in range(60 if "wide" in traits else 4)]
        row: dict[str, Any] = {column: int(1000 * draw()) for column in ["a", "b", *noise]}
        total = row["a"] + row["b"] + int(200 * draw())
        if "numbers" in traits:
            row["y"] = total / 8
        elif "binary" in traits:
            row["y"] = "yes" if total > 1100 else "no"
        else:
            row["y"] = "low" if total < 900 else "middle" if total < 1300 else "high"
        if "categories" in traits:
            row.update({column: "qzamtk"[row[column] // 167] for column in ["b", "noise0"]})
        if "missing" in traits:
            row.update({column: None for column in ["a", "b", "noise1"] if draw() < 0.1})
        if "weights" in traits:
            row["weight"] = 0.5 + int(8 * draw()) / 4
        if "groups" in traits:
            row["subject"] = f"s{position // 4}"
        if "serials" in traits:
            row["serial"] = f"n{position}"
        rows.append(row)
    return pd.DataFrame(rows)


def select(run: str, *more: str | Path) -> Any:
    """The result of a run, which is a table's name and then flags."""
    name, *flags = run.split()
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        table(name).to_csv(path, index=False)
        return json.loads(command_line("select", path, "--target=y", "--format=json", *flags, *more))


def assert_signals_found(result: Any) -> None:
    decisions = {feature["name"]: feature["decision"] for feature in result["features"]}
    accepted = {name for name, decision in decisions.items() if decision == "accepted"}
    assert accepted >= SIGNALS, decisions
    # The default rule may accept a column of noise that fits this table by chance.
    assert len(accepted - SIGNALS) <= (0 if result["rule"] == "max-t" else 1), decisions
    assert "rejected" in decisions.values(), decisions
