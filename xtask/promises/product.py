"""Today's product as the checks see it, and the releases that it is held to."""

import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
RELEASES = sorted((Path(__file__).parent / "releases").glob("*"))


def attempt(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    command = [os.environ["SHADOWSEL_BINARY"], *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)


def command_line(*arguments: str | Path) -> str:
    finished = attempt(*arguments)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def read_json(path: Path) -> Any:
    return json.loads(path.read_text())


def leaves(value: Any, path: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], Any]]:
    """Each plain value in a JSON document, with the keys and positions that lead to it."""
    if value and isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(part, (*path, key))
    else:
        yield path, value
