#!/bin/sh
# Pins every Python package that the chores install, to the newest version that fits. It needs uv.
set -eu
cd "$(dirname "$0")"

pin() {
    uv pip compile --quiet --upgrade --no-header --no-annotate "$@"
}

pin ../../crates/python/pyproject.toml tools.in --extra test --extra dask --universal --python-version 3.10 -o tools.txt
pin oldest.in --python-version 3.10 -o oldest.txt
pin newest.in --python-version 3.13 -o newest.txt
