"""Rows for the parts of a trial: SHAP and the fit. Both sides are timed inside their processes."""

from collections.abc import Iterator
from functools import partial

from .bench import Bench
from .process import NoResult
from .scoreboard import Row, both, race
from .timing import Figures

TOLERANCES = {"f32": 1e-6, "f64": 1e-12}
NAMES = {"onedal": "oneDAL", "sklearn": "scikit-learn", "xgboost": "XGBoost"}


def shap(bench: Bench, tool: str, trees: str, targets: dict[str, list[float]]) -> Iterator[Row]:
    """The peer fits and saves the model, so both sides explain the same trees, for the same rows."""
    table, folder = bench.table("madelon", shadows=True), bench.kept / tool
    folder.mkdir(exist_ok=True)
    command = [*bench.script("explain"), tool, table, folder, bench.threads, bench.repeats]
    theirs = bench.peer(tool, partial(bench.run, *command))
    if "problem" in theirs:
        raise NoResult(f"{tool}: {theirs['problem']}")

    def explain(precision: str, *options: str) -> tuple[Figures, str, bool]:
        values = bench.scratch / "values"
        model = ["--sklearn" if tool == "shap" else "--model", folder / "model.json"]
        ours = bench.parts(
            "shap", table, *model, "--values", values, *["--f64"] * (precision == "f64"), *options
        )
        errors = bench.run(*bench.script("exact"), folder, values)
        their_ns = ours["ns_a_row_and_leaf"] * theirs["seconds"] / ours["seconds"]
        quality = (
            f"{ours['ns_a_row_and_leaf']:.3g} against {their_ns:.3g} ns a row and leaf; "
            f"{ours['leaves_a_tree']:.0f} leaves a tree; error {errors['ours']:.1e} against "
            f"{errors['theirs']:.1e}; gap {errors['gap']:.1e}"
        )
        return ours, quality, errors["ours"] <= TOLERANCES[precision]

    against = NAMES.get(tool, tool)
    for precision, (target, *lesser_targets) in targets.items():
        work = f"SHAP of {trees}, `{precision}`"
        ours, quality, is_exact = explain(precision)
        yield race(f"{work}, {ours['simd']}", against, ours, theirs, target, quality, is_exact)
        for lesser in lesser_targets:
            yield race("The same, lesser target", against, ours, theirs, lesser, "as above", is_exact)
        if precision == "f32":
            yield share_of_peak(bench, ours)
        try:
            ours, quality, is_exact = explain(precision, "--simd", "avx2")
            yield race(f"{work}, avx2 forced", against, ours, theirs, target / 2, quality, is_exact)
        except NoResult as problem:
            yield Row(f"{work}, avx2 forced", ours=str(problem), met="unknown")


def explainer(bench: Bench, target: float) -> Iterator[Row]:
    result = bench.run(*bench.script("explainer"), bench.table("madelon"), bench.threads, bench.repeats)
    work, gap = "Python `TreeExplainer`, conversion included, madelon", result["gap"]
    yield race(work, "shap", result["ours"], result["theirs"], target, f"gap {gap:.1e}", gap <= 1e-5)


def explainer_mode(bench: Bench, kind: str, mode: str, peer: str, target: float) -> Iterator[Row]:
    arguments = bench.table("spam"), bench.threads, bench.repeats, kind, mode, peer
    result = bench.run(*bench.script("modes"), *arguments)
    model = {"xgboost": "300 boosted trees of depth 6", "forest": "100 trees of depth 12"}[kind]
    what = {"some": "100 background rows", "all": "all rows as background"}.get(mode, "interaction values")
    name, gap = {"woodelf": "Woodelf", "xgboost": "XGBoost"}.get(peer, peer), result["gap"]
    work = f"Python `TreeExplainer`, {model}, {what}"
    yield race(work, name, result["ours"], result["theirs"], target, f"gap {gap:.1e}", gap <= 1e-6)


def share_of_peak(bench: Bench, ours: Figures) -> Row:
    rate = ours["operations_a_second"]
    peak = bench.parts("peak", *["--rounds", 10_000] * bench.smoke)["operations_a_second"]
    return Row(
        "The same, as a rate of arithmetic",
        "peak multiply-adds",
        f"{rate / 1e9:.3g} G/s",
        f"{peak / 1e9:.3g} G/s",
        f"{rate / peak:.0%}",
        quality="6 operations a row, split and point, over the whole time",
    )


def fit(bench: Bench, name: str, targets: dict[str, float], permutation: bool = False) -> Iterator[Row]:
    table, trees = bench.table(name, shadows=True), 20 if name == "tall" else 100
    work = f"Fit of {trees} full trees{' with permutation importance' * permutation}, {name}"
    for tool, target in targets.items():
        ours = bench.parts("fit", table, "--trees", trees, "--accuracy", *["--permutation"] * permutation)
        command = [*bench.script("fit"), tool, table, trees, bench.threads, bench.repeats]
        theirs = bench.peer(f"{tool}-{name}", partial(bench.run, *command))
        yield race(work, NAMES.get(tool, tool), ours, theirs, target, both(describe_forest, ours, theirs))


def describe_forest(figures: Figures) -> str:
    leaves = figures["leaves_a_tree"]
    return f"{figures['accuracy']:.1%} held out, " + (
        f"{leaves:.0f} leaves a tree" if leaves else "leaves not exposed"
    )
