//! `cargo xtask lint`: format, lints, types and API docs.

use anyhow::Result;

use crate::python::{Environment, package_folder};
use crate::shell::{cargo, command, run, run_steps};

pub fn lint(wanted: &[String]) -> Result<()> {
    run_steps(
        &[
            ("fmt", &fmt),
            ("ruff", &ruff),
            ("lintr", &crate::r::lint),
            ("mypy", &mypy),
            ("imports", &imports),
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

fn imports() -> Result<()> {
    let mut linter = command(Environment::shared()?.programs().join("lint-imports"), ["--no-cache"]);
    run(linter.current_dir(package_folder()).env("PYTHONPATH", "python"))
}
