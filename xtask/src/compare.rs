//! `cargo xtask compare`: builds our programs and installs the peers, for the scoreboard in benches/compare.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::python::{SYSTEM_PYTHON, checkout_wheel};
use crate::shell::{build_study, cargo, command, micromamba, path_with, root, run, target};

pub fn compare(arguments: &[String]) -> Result<()> {
    let is_given = |flag: &str| arguments.iter().any(|argument| argument.split('=').next() == Some(flag));
    let is_timing = !["--help", "-h", "--show"].into_iter().any(is_given);
    let mut scoreboard = command(SYSTEM_PYTHON, ["-m", "compare", "--binaries"]);
    scoreboard.arg(target().join("release")).env("PYTHONPATH", root().join("benches"));
    if is_timing && !is_given("--binaries") {
        run(&mut cargo(["build", "--release"]))?;
        build_study("parts")?;
    }
    if is_timing && !is_given("--python") {
        let python = install("python", python_peers).join("bin/python");
        if python.exists() {
            let wheel = checkout_wheel()?;
            let install = ["-m", "pip", "install", "--quiet", "--force-reinstall", "--no-deps"];
            run(command(&python, install).arg(wheel))?;
        }
        scoreboard.arg("--python").arg(python);
    }
    if is_timing && !is_given("--rscript") {
        let programs = install("r", r_peers).join("bin");
        if programs.exists() {
            // This R compiles with the programs beside it.
            let path = path_with(&[&programs])?;
            run(command(programs.join("R"), ["CMD", "INSTALL", "--clean", "crates/r"]).env("PATH", path))?;
        }
        scoreboard.arg("--rscript").arg(programs.join("Rscript"));
    }
    run(scoreboard.args(arguments))
}

/// Installs once. A failure only warns, since the scoreboard reports the peers that are missing.
fn install(name: &str, fill: fn(&Path) -> Result<()>) -> PathBuf {
    let folder = root().join("target/compare").join(name);
    let finished = folder.join("finished");
    if !finished.exists()
        && let Err(error) = fill(&folder).and_then(|()| Ok(fs::write(finished, "")?))
    {
        eprintln!("warning: the {name} peers were not installed, which needs micromamba on PATH: {error:#}");
    }
    folder
}

fn python_peers(folder: &Path) -> Result<()> {
    micromamba(folder, &["python=3.12", "pip"])?;
    run(&mut command(
        folder.join("bin/python"),
        ["-m", "pip", "install", "-r", "benches/compare/requirements.txt"],
    ))
}

fn r_peers(folder: &Path) -> Result<()> {
    micromamba(folder, &["r-boruta=9", "r-ranger", "r-survival"])
}
