//! The R package: installing it, its tests and lints, and its source archive.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{
    VERSION, cargo, command, copy_folder, empty_folder, outside, program, root, run, search_path, target,
};

fn package_folder() -> PathBuf {
    root().join("crates/r")
}

/// Where the checkout's package is installed, so that the user's own library is left alone.
fn library() -> PathBuf {
    outside().join("r-library")
}

/// R's library path, with the checkout's package first.
pub fn libraries() -> OsString {
    search_path("R_LIBS", &[&library()]).unwrap_or_else(|_| library().into())
}

pub fn rscript(arguments: &[&str]) -> Command {
    let mut rscript = command("Rscript", arguments);
    rscript.env("R_LIBS", libraries());
    rscript
}

/// Whether R is on the `PATH` with this package. If not, this says what is left out.
pub fn has(package: &str, left_out: &str) -> bool {
    let is_found =
        rscript(&["-e", &format!("library({package})")]).output().is_ok_and(|it| it.status.success());
    if !is_found {
        eprintln!("NOT RUN: {left_out}, since no R with the package {package} is on the PATH.");
    }
    is_found
}

pub fn install() -> Result<()> {
    let library = empty_folder(library())?;
    let mut install = command("R", ["CMD", "INSTALL", "--clean", "-l"]);
    run(install.arg(library).arg(package_folder()).env("CARGO_TARGET_DIR", target()))
}

/// Tests the installed package.
pub fn test() -> Result<()> {
    // testthat writes beside the tests when one fails.
    let tests = empty_folder(outside().join("r-tests"))?;
    copy_folder(&package_folder().join("tests"), &tests)?;
    run(rscript(&["testthat.R"]).env("SHADOWSEL_BINARY", program("shadowsel")).current_dir(tests))
}

/// Selects on real studies beside R's own models of them.
pub fn standard_analyses(arguments: &[String]) -> Result<()> {
    run(&mut cargo(["build", "--release"]))?;
    run(rscript(&["xtask/standard/run.R"]).args(arguments).env("SHADOWSEL_BINARY", program("shadowsel")))
        .context("a study failed, or R lacks the packages lme4 and jsonlite")
}

pub fn lint() -> Result<()> {
    if has("lintr", "lintr") { run(&mut rscript(&["xtask/lint.R"])) } else { Ok(()) }
}

/// Makes the source archive, and has R check it offline. `crates` holds our crates as they would be published.
pub fn check_archive(crates: &Path, folder: &Path) -> Result<PathBuf> {
    let staged = folder.join("shadowsel");
    copy_folder(&package_folder(), &staged)?;
    vendor(crates, &empty_folder(staged.join("src/rust"))?)?;
    run(command("R", ["CMD", "build", "shadowsel"]).current_dir(folder))?;
    let archive = folder.join(format!("shadowsel_{VERSION}.tar.gz"));

    let mut check = command("R", ["CMD", "check", "--as-cran"]);
    if command("pdflatex", ["--version"]).output().is_err() {
        eprintln!("NOT RUN: the check of the help pages as PDF, since pdflatex is not on the PATH.");
        check.arg("--no-manual");
    }
    check.env("_R_CHECK_CRAN_INCOMING_REMOTE_", "false").env("_R_CHECK_SYSTEM_CLOCK_", "false");
    run(check.arg(&archive).current_dir(folder))?;
    let log = fs::read_to_string(folder.join("shadowsel.Rcheck/00check.log"))?;
    let status = log.lines().find(|line| line.starts_with("Status:")).context("the check has no status")?;
    ensure!(!status.contains("WARNING"), "R CMD check ended with {status}");
    Ok(archive)
}

/// Fills a folder with the binding's crate, and an archive of all that it depends on.
fn vendor(crates: &Path, rust: &Path) -> Result<()> {
    copy_folder(&crates.join(format!("shadowsel-r-{VERSION}/src")), &rust.join("src"))?;
    let manifest = fs::read_to_string(crates.join(format!("shadowsel-r-{VERSION}/Cargo.toml")))?;
    let tree = ["tree", "--package", "shadowsel-r", "--edges", "normal", "--prefix", "none"];
    let tree = crate::shell::output(&mut cargo(tree))?;
    let mut ours: Vec<&str> = tree.lines().skip(1).filter_map(|line| line.split(' ').next()).collect();
    ours.retain(|name| name.starts_with("shadowsel"));
    ours.sort_unstable();
    ours.dedup();
    // Ours are outside the workspace, so the lock file leaves out what only their other features need.
    let mut patches = String::from("\n[workspace]\nexclude = [\"vendor\"]\n\n[patch.crates-io]\n");
    for name in ours {
        let (from, to) = (crates.join(format!("{name}-{VERSION}")), rust.join("vendor/ours").join(name));
        copy_folder(&from, &to)?;
        for unused in ["tests", "examples"].map(|name| to.join(name)).iter().filter(|it| it.exists()) {
            fs::remove_dir_all(unused)?;
        }
        patches += &format!("{name} = {{ path = \"vendor/ours/{name}\" }}\n");
    }
    fs::write(rust.join("Cargo.toml"), manifest + &patches)?;
    fs::copy(root().join("Cargo.lock"), rust.join("Cargo.lock"))?;
    run(cargo(["vendor", "--quiet", "vendor/others"]).current_dir(rust))?;
    for unwanted in ["smartcore", "parquet", "calamine", "resvg"] {
        ensure!(!rust.join("vendor/others").join(unwanted).exists(), "the R package brings in {unwanted}");
    }
    run(command("tar", ["-cJf", "vendor.tar.xz", "vendor"]).current_dir(rust))?;
    Ok(fs::remove_dir_all(rust.join("vendor"))?)
}
