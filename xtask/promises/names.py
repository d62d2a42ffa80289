"""Lists the public names outside Rust's code, as lines of text that can be compared with a release's."""

import inspect
import json
import re
import subprocess
from collections.abc import Iterator
from importlib.metadata import metadata
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from product import ROOT, command_line, leaves
from sklearn.ensemble import RandomForestClassifier
from stored import RESULT_RUN, features_and_target, fitted_model
from tables import select

import shadowsel


def published_packages() -> list[Any]:
    command = ["cargo", "metadata", "--format-version=1", "--no-deps"]
    packages = json.loads(subprocess.check_output(command, cwd=ROOT))["packages"]
    return [package for package in packages if package["publish"] is None]


def package_names() -> Iterator[str]:
    for package in published_packages():
        yield f"crate {package['name']}"
        yield from (f"crate {package['name']}/{feature}" for feature in package["features"])
        yield from (
            f"crate {package['name']} has {name} on" for name in package["features"].get("default", [])
        )
    yield from (f"extra {extra}" for extra in metadata("shadowsel").get_all("Provides-Extra", []))


def command_line_uses(*command: str) -> Iterator[str]:
    """Each command, flag and listed value in the help, as the arguments that use it."""
    text = command_line(*command, "--help")
    for entry in re.split(r"\n {2,6}(?=[-<])|\n\n", text):
        flags = re.match(r"(?:(-\w), )?(--[\w-]+)", entry)
        starts = [[*command, flag] for flag in flags.groups() if flag] if flags else [[*command]]
        values = re.search(r"\[possible values: (.*?)\]", " ".join(entry.split()))
        for start in filter(None, starts):
            yield " ".join(start)
            yield from (" ".join([*start, value]) for value in (values[1].split(", ") if values else []))
        if entry.startswith("Commands:"):
            for name in re.findall(r"^  (?!help )(\S+)", entry, re.MULTILINE):
                yield from command_line_uses(*command, name)


def json_keys() -> Iterator[str]:
    with TemporaryDirectory() as folder:
        shadowsel.save_model(fitted_model(), path := Path(folder, "model.json"))
        documents = [("model", json.loads(path.read_text()))]
    # Between them these fill every optional key. Serial numbers in text are set aside.
    runs = [RESULT_RUN, "numbers --importance shap --trials 3 --rough-fix", "numbers-long-serials --trials 1"]
    for kind, document in documents + [("result", select(run)) for run in runs]:
        for path, _ in leaves(document):
            keys = [key for key in path if isinstance(key, str)]
            yield from (f"{kind} key {'.'.join(keys[: end + 1])}" for end in range(len(keys)))


def python_names() -> Iterator[str]:
    for module in [shadowsel, shadowsel.compat]:
        for name in module.__all__:
            yield from _described(f"python {module.__name__}.{name}", getattr(module, name))

    X, y = features_and_target("binary")
    selector = shadowsel.BorutaSelector(n_trials=8).fit(X, y)
    boruta_py = shadowsel.compat.BorutaPy(RandomForestClassifier(), n_estimators=10, max_iter=8)
    boruta_py.fit(X.values, y.values)
    boruta_shap = shadowsel.compat.BorutaShap()
    boruta_shap.fit(X, y, n_trials=8, verbose=False)
    for fitted in [selector, boruta_py, boruta_shap, shadowsel.TreeExplainer(fitted_model())]:
        for name in dir(fitted):
            if name in ["__call__", "_repr_html_"] or not name.startswith("_"):
                yield from _described(f"python {type(fitted).__name__}.{name}", getattr(fitted, name))


def _described(line: str, value: Any) -> Iterator[str]:
    """The name itself, and then its keys or parameters."""
    yield line
    if isinstance(value, dict):
        yield from (f"{line}[{key}]" for key in value)
    is_ours = callable(value) and getattr(value, "__module__", "").startswith("shadowsel")
    if is_ours and inspect.isroutine(value) or inspect.isclass(value) and not issubclass(value, Warning):
        for position, parameter in enumerate(inspect.signature(value).parameters.values()):
            yield f"{line}({parameter.name})"
            if parameter.kind == parameter.POSITIONAL_OR_KEYWORD:
                yield f"{line}({parameter.name} at {position})"
            if parameter.default is not parameter.empty:
                yield f"{line}({parameter.name} optional)"


def offered() -> set[str]:
    return {*package_names(), *json_keys(), *python_names()}


def documented() -> set[str]:
    """Those of the offered names that the manual or Python's help shows."""
    pages = [page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]]
    ours = [getattr(module, name) for module in [shadowsel, shadowsel.compat] for name in module.__all__]
    members = [it for owner in ours for base in getattr(owner, "__mro__", []) for it in vars(base).values()]
    helps = [f"{it.__name__} {it.__doc__}" for it in ours + members if _has_our_help(it)]
    words = set(re.findall(r"[\w-]+", " ".join(pages + helps)))
    return {line for line in offered() if _own_name(line) in words}


def _has_our_help(value: Any) -> bool:
    return (
        inspect.isroutine(value) | inspect.isclass(value)
        and value.__doc__
        and "shadowsel" in str(getattr(value, "__module__", ""))
    )


def _own_name(line: str) -> str:
    return re.findall(r"[\w-]+", re.sub(r" (at \d+|optional|on)\)?$", "", line))[-1]
