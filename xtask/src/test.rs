//! `cargo xtask test`: every test that the project has.

use std::cell::OnceCell;

use anyhow::Result;

use crate::python::{self, Environment, package_folder};
use crate::shell::{cargo, empty_folder, outside, program, run, run_steps};
use crate::{examples, r};

pub fn test(wanted: &[String]) -> Result<()> {
    let installed = OnceCell::new();
    let environment = || {
        if let Some(environment) = installed.get() {
            return anyhow::Ok(environment);
        }
        let environment = python::with_package()?;
        Ok(installed.get_or_init(|| environment))
    };
    run_steps(
        &[
            ("rust", &rust),
            ("python", &|| pytest(environment()?, &[])),
            ("stubs", &|| stubs(environment()?)),
            ("r", &r),
            ("front-ends", &|| front_ends(environment()?)),
            ("docs", &|| examples::check(environment()?)),
        ],
        wanted,
    )
}

fn rust() -> Result<()> {
    run(&mut cargo([
        "test",
        "--workspace",
        "--exclude",
        "shadowsel-python",
        "--exclude",
        "shadowsel-r",
        "--all-features",
        "--no-fail-fast",
    ]))
}

/// Holds `_native.pyi` to the compiled module.
fn stubs(environment: &Environment) -> Result<()> {
    let mut stubtest = environment.python(["-m", "mypy.stubtest", "shadowsel._native", "--allowlist"]);
    stubtest.arg(package_folder().join("tests/stubtest-allowlist.txt")).arg("--mypy-config-file");
    run(stubtest
        .arg(package_folder().join("pyproject.toml"))
        .current_dir(empty_folder(outside().join("pytest"))?))
}

fn r() -> Result<()> {
    if !r::has("testthat", "the R package's tests") {
        return Ok(());
    }
    run(&mut cargo(["build", "--release"]))?;
    r::install()?;
    r::test()
}

/// Needs the packages that the steps before it installed.
fn front_ends(environment: &Environment) -> Result<()> {
    if !["shadowsel", "recipes"].iter().all(|package| r::has(package, "the comparison of the front ends")) {
        return Ok(());
    }
    let mut pytest = environment.python(["-B", "-m", "pytest", "-p", "no:cacheprovider", "--numprocesses=2"]);
    run(pytest
        .arg("xtask/front_ends")
        .env("SHADOWSEL_BINARY", program("shadowsel"))
        .env("R_LIBS", r::libraries()))
}

/// Runs these files of Python tests, or all if none is named.
pub fn pytest(environment: &Environment, files: &[&str]) -> Result<()> {
    // The README's first command needs this very build.
    run(&mut cargo(["build", "--release"]))?;
    let tests = package_folder().join("tests");
    run(environment
        .python([
            "-m",
            "pytest",
            "-p",
            "no:cacheprovider",
            "--numprocesses=auto",
            "--maxprocesses=4",
            "--dist=worksteal",
        ])
        .args(files.iter().map(|file| tests.join(file)).chain(files.is_empty().then(|| tests.clone())))
        .env("SHADOWSEL_BINARY", program("shadowsel"))
        .current_dir(empty_folder(outside().join("pytest"))?))
}
