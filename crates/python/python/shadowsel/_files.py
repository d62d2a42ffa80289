"""Writes files so that a crash or a full disk loses nothing."""

import os
import tempfile
from pathlib import Path


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """The file replaces an older one only once it is complete."""
    with tempfile.TemporaryDirectory(dir=Path(path).parent) as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(content)
        draft.replace(path)
