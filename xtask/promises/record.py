"""Records what this checkout promises. Its argument is the release's folder."""

import json
import pickle
import re
import sys
from pathlib import Path
from textwrap import dedent
from typing import Any

import names
import stored
from product import ROOT
from tables import select

import shadowsel


def code_blocks(markdown: str, unlabelled: str = "text") -> str:
    found = re.findall(r"^( *)```([^\n]*)\n(.*?)^ *```$", markdown, re.MULTILINE | re.DOTALL)
    blocks = [(label or unlabelled, dedent(body)) for _, label, body in found]
    return "".join(
        f"```{label}\n{body}```\n" for label, body in blocks if label in ["sh", "python", "r", "rust"]
    )


def record_examples(folder: Path) -> None:
    pages = {
        page.name: code_blocks(page.read_text()) for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    }
    pages["crates.md"] = ""
    for package in names.published_packages():
        front_page = (Path(package["manifest_path"]).parent / "src/lib.rs").read_text()
        comments = re.findall(r"^//! ?(.*\n)", front_page, re.MULTILINE)
        pages["crates.md"] += code_blocks("".join(comments), unlabelled="rust")
    for example in sorted(ROOT.glob("crates/shadowsel/examples/*.rs")):
        pages["crates.md"] += f"```rust\n{example.read_text().partition('#[test]')[0]}```\n"
    folder.mkdir()
    # These two pages run only chores, which are no part of the product.
    for name in pages.keys() - {"development.md", "speed.md"}:
        if pages[name]:
            (folder / name).write_text(pages[name])


def record_names(folder: Path) -> None:
    for name, lines in [("names.txt", names.documented()), ("arguments.txt", set(names.command_line_uses()))]:
        (folder / name).write_text("".join(f"{line}\n" for line in sorted(lines)))


def record_files(folder: Path) -> None:
    select(stored.RESULT_RUN, "--save", folder / "result.json")
    expected: dict[str, Any] = {}
    for name, run in stored.CHECKPOINT_RUNS.items():
        checkpoint = folder / f"{name}.checkpoint"
        expected[name] = stored.first_trials(run(checkpoint))
        # Lines are only added, so this is what a kill leaves: the format, the header and the first trials.
        lines = checkpoint.read_bytes().splitlines(keepends=True)
        checkpoint.write_bytes(b"".join(lines[: 2 + stored.STORED_TRIALS]))

    X, y = stored.features_and_target(stored.MODEL_TABLE)
    selector = shadowsel.BorutaSelector(n_trials=10, keep=["noise3"], minimal=True).fit(X, y)
    expected["selector"] = {"parameters": selector.get_params(), "result": json.loads(selector.to_json())}
    expected["selected"] = selector.get_feature_names_out().tolist()
    model = stored.fitted_model()
    shadowsel.save_model(model, folder / "model.json")
    explainer = shadowsel.TreeExplainer(model)
    expected["shap"] = {
        "values": explainer.shap_values(X[:8]).tolist(),
        "base": explainer.expected_value.tolist(),
    }
    for name, value in [("selector", selector), ("explainer", explainer)]:
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(value, protocol=4))
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    release = Path(sys.argv[1])
    release.mkdir(parents=True)
    record_examples(release / "examples")
    record_names(release)
    record_files(release)
