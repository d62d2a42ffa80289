//! `cargo xtask lint`: format, lints, types and API docs.

use anyhow::{Context, Result};

use crate::python::{Environment, package_folder};
use crate::shell::{cargo, command, files_in, micromamba, outside, path_with, root, run, run_steps};

pub fn lint(wanted: &[String]) -> Result<()> {
    run_steps(
        &[
            ("fmt", &fmt),
            ("ruff", &ruff),
            ("lintr", &crate::r::lint),
            ("mypy", &mypy),
            ("imports", &imports),
            ("workflows", &workflows),
            ("clippy", &clippy),
            ("doc", &doc),
        ],
        wanted,
    )
}

fn fmt() -> Result<()> {
    run(&mut cargo(["fmt", "--all", "--check"]))
}

fn clippy() -> Result<()> {
    run(&mut cargo(["clippy", "--workspace", "--all-targets", "--all-features", "--", "-D", "warnings"]))?;
    // The library as the README tells a program to depend on it.
    run(&mut cargo(["clippy", "--package", "shadowsel", "--no-default-features", "--", "-D", "warnings"]))
}

fn doc() -> Result<()> {
    run(cargo(["doc", "--workspace", "--lib", "--all-features", "--no-deps"])
        .env("RUSTDOCFLAGS", "-D warnings"))
}

fn ruff() -> Result<()> {
    let environment = Environment::shared()?;
    run(&mut environment.python(["-m", "ruff", "check"]))?;
    run(&mut environment.python(["-m", "ruff", "format", "--check"]))
}

fn mypy() -> Result<()> {
    let environment = Environment::shared()?;
    run(environment.python(["-m", "mypy"]).current_dir(package_folder()))?;
    let scoreboard = ["benches/compare", "--strict", "--ignore-missing-imports", "--no-site-packages"];
    run(environment.python(["-m", "mypy"]).args(scoreboard))
}

fn workflows() -> Result<()> {
    let folder = outside().join("actionlint");
    if !folder.join("bin/actionlint").exists() {
        micromamba(&folder, &["actionlint=1.7"]).context("this needs micromamba on PATH")?;
    }
    run(command(folder.join("bin/actionlint"), files_in(&root().join(".github/workflows"), "yml")?)
        .env("PATH", path_with(&[&folder.join("bin")])?))
}

fn imports() -> Result<()> {
    let mut linter = command(Environment::shared()?.programs().join("lint-imports"), ["--no-cache"]);
    run(linter.current_dir(package_folder()).env("PYTHONPATH", "python"))
}
