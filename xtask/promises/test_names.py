"""Every name that a release's user docs show is still there. Rust's are in the examples."""

import re

import names
from product import attempt


def is_understood(arguments):
    """Tries the arguments, since a flag that works may be hidden from the help."""
    complaint = attempt(*arguments.split()).stderr
    return not re.search("unexpected argument|unrecognized subcommand|invalid value", complaint)


def test_commands_flags_and_values(release):
    assert not any(map(is_understood, ["unknown", "select --unknown", "select --task unknown"]))
    assert [
        line for line in (release / "arguments.txt").read_text().splitlines() if not is_understood(line)
    ] == []


def test_packages_json_keys_and_python_names(release):
    assert set((release / "names.txt").read_text().splitlines()) - names.offered() == set()
