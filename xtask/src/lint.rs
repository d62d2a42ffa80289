//! `cargo xtask lint`: format, lints, types and API docs.

use anyhow::Result;

use crate::python::{Environment, package_folder};
use crate::shell::{cargo, run, run_steps};

/// Held to one minor version, since each new one brings new complaints.
const RUFF: &str = "ruff~=0.17.8";
const MYPY: &str = "mypy~=2.5.0";

pub fn lint(wanted: &[String]) -> Result<()> {
    run_steps(
        &[
            ("fmt", &fmt),
            ("ruff", &ruff),
            ("lintr", &crate::r::lint),
            ("clippy", &clippy),
            ("doc", &doc),
            ("mypy", &mypy),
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
    run(environment.pip("install").arg(RUFF))?;
    run(&mut environment.python(["-m", "ruff", "check"]))?;
    run(&mut environment.python(["-m", "ruff", "format", "--check"]))
}

fn mypy() -> Result<()> {
    let environment = Environment::shared()?;
    // mypy reads the types of the package's dependencies.
    if !environment.has("shadowsel") {
        environment.install_package()?;
    }
    run(environment.pip("install").arg(MYPY))?;
    run(environment.python(["-m", "mypy"]).current_dir(package_folder()))?;
    let scoreboard = ["benches/compare", "--strict", "--ignore-missing-imports", "--no-site-packages"];
    run(environment.python(["-m", "mypy"]).args(scoreboard))
}
