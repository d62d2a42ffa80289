//! `cargo xtask package`: installs the product outside the checkout, in every way that a user can, and uses it.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::layers::COMMAND_LINE_ONLY;
use crate::markdown::blocks;
use crate::python::Environment;
use crate::shell::{
    VERSION, cargo, command, empty_folder, files_in, output, outside, program, root, run, run_steps,
};
use crate::{old_linux, r};

const ZIG: &str = "ziglang==0.15.2";
const STANDALONE: [&str; 6] = ["treeshap", "sampling", "forest", "boruta", "scan", "signals"];

const PYTHON_SELECTION: &str = "
import numpy as np
from shadowsel import BorutaSelector

x = np.random.default_rng(0).normal(size=(500, 8))
support = BorutaSelector().fit(x, x[:, 1] + x[:, 4]).get_support()
assert support[[1, 4]].all() and support.sum() <= 3, support
";

pub fn package(wanted: &[String]) -> Result<()> {
    let sdist = || {
        let archive = Environment::shared()?.maturin(&["sdist"], folder("sdist")?, &target())?;
        pip_install(&archive)?;
        deliver(&archive)
    };
    run_steps(
        &[
            ("standalone", &standalone),
            ("crates", &crates),
            ("cargo-git", &cargo_git),
            ("binary", &binary),
            ("wheel", &wheel),
            ("sdist", &sdist),
            ("r", &r_archive),
            ("pip-git", &|| pip_install(format!("git+{}", git_url()))),
        ],
        wanted,
    )
}

/// Every step builds here, so that other people's crates compile once.
fn target() -> PathBuf {
    outside().join("package/target")
}

fn folder(name: &str) -> Result<PathBuf> {
    empty_folder(outside().join("package").join(name))
}

fn within<'a>(command: &'a mut Command, folder: &Path) -> &'a mut Command {
    command.current_dir(folder).env("CARGO_TARGET_DIR", target())
}

/// Installing from it takes the last commit.
fn git_url() -> String {
    format!("file://{}", root().display())
}

/// On Linux, zig links it against the old glibc that manylinux2014 stands for.
fn wheel() -> Result<()> {
    let (environment, is_linux) = (Environment::shared()?, cfg!(target_os = "linux"));
    let mut build = vec!["build", "--release"];
    if is_linux {
        run(environment.pip("install").arg(ZIG))?;
        build.extend(["--zig", "--compatibility", "manylinux2014"]);
    }
    let wheel = environment.maturin(&build, folder("wheel")?, &target())?;
    pip_install(&wheel)?;
    pipx_install(&wheel)?;
    if is_linux && cfg!(target_arch = "x86_64") {
        old_linux::run_python(&wheel, PYTHON_SELECTION, &folder("old-linux")?)?;
    }
    deliver(&wheel)
}

fn binary() -> Result<()> {
    run(&mut cargo(["build", "--release", "--locked"]))?;
    let named = folder("binary")?.join(format!("shadowsel-{VERSION}-{OS}-{ARCH}{EXE_SUFFIX}"));
    fs::copy(program("shadowsel"), &named)?;
    select_with(&named)?;
    deliver(&named)
}

/// Puts a file that has passed its check among those of a release.
fn deliver(file: &Path) -> Result<()> {
    let delivered = root().join("target/dist").join(file.file_name().unwrap_or_default());
    fs::create_dir_all(root().join("target/dist"))?;
    fs::copy(file, &delivered)?;
    eprintln!("Made {}", delivered.display());
    Ok(())
}

fn r_archive() -> Result<()> {
    if !r::has("testthat", "the check of R's source archive") {
        return Ok(());
    }
    deliver(&r::check_archive(&unpack_crates()?, &folder("r")?)?)
}

fn cargo_git() -> Result<()> {
    let home = folder("cargo-git")?;
    let mut install = cargo(["install", "--locked", "--git", &git_url(), "shadowsel", "--root"]);
    run(within(install.arg(&home), &home))?;
    select_with(&home.join("bin/shadowsel"))
}

fn crates() -> Result<()> {
    let facade = unpack_crates()?.join(format!("shadowsel-{VERSION}"));
    keep_versions(&facade)?;
    run(within(&mut cargo(["build", "--release"]), &facade))?;
    select_with(&target().join("release/shadowsel"))
}

/// Unpacks the crates in a folder below which Cargo takes them in place of the registry's.
fn unpack_crates() -> Result<PathBuf> {
    let (unpacked, packed) = (folder("crates")?, empty_folder(target().join("package"))?);
    // Building the unpacked crates verifies them.
    let mut package =
        cargo(["package", "--quiet", "--workspace", "--no-verify", "--allow-dirty", "--exclude-lockfile"]);
    run(within(&mut package, root()))?;
    let mut patches = String::from("[patch.crates-io]\n");
    for archive in files_in(&packed, "crate")? {
        // With the archive's fixed dates, Cargo would take an earlier build for fresh.
        run(command("tar", ["-xmzf"]).arg(&archive).current_dir(&unpacked))?;
        let stem = archive.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem.strip_suffix(&format!("-{VERSION}")).context("a crate has another version")?;
        if name.starts_with("shadowsel-") {
            patches += &format!("{name} = {{ path = \"{stem}\" }}\n");
        }
    }
    fs::create_dir(unpacked.join(".cargo"))?;
    fs::write(unpacked.join(".cargo/config.toml"), patches)?;
    Ok(unpacked)
}

/// Starts a project from the workspace's versions of other people's crates.
fn keep_versions(project: &Path) -> Result<()> {
    fs::copy(root().join("Cargo.lock"), project.join("Cargo.lock"))?;
    Ok(())
}

fn standalone() -> Result<()> {
    let unpacked = unpack_crates()?;
    for name in STANDALONE {
        let project = unpacked.join(format!("uses-{name}"));
        let manifest = format!(
            "[package]\nname = \"uses-{name}\"\nedition = \"2024\"\n[dependencies]\nshadowsel-{name} = \"{VERSION}\"\n"
        );
        let library = fs::read_to_string(unpacked.join(format!("shadowsel-{name}-{VERSION}/src/lib.rs")))?;
        fs::create_dir_all(project.join("src"))?;
        fs::write(project.join("Cargo.toml"), manifest)?;
        fs::write(project.join("src/main.rs"), front_page_program(&library)?)?;
        keep_versions(&project)?;

        let tree = output(within(&mut cargo(["tree", "--quiet", "--prefix", "none"]), &project))?;
        let unwanted = tree.split_whitespace().find(|word| COMMAND_LINE_ONLY.contains(word));
        ensure!(unwanted.is_none(), "shadowsel-{name} brings in {}", unwanted.unwrap_or_default());
        run(within(&mut cargo(["run", "--quiet"]), &project))?;
    }
    Ok(())
}

fn front_page_program(library: &str) -> Result<String> {
    let page: Vec<&str> = library.lines().filter_map(|line| line.strip_prefix("//!")).collect();
    let example = blocks(&page.join("\n"), "").into_iter().next().context("the front page has no example")?;
    let lines: Vec<&str> = example.code.lines().map(|line| line.strip_prefix("# ").unwrap_or(line)).collect();
    Ok(format!("fn main() -> impl std::process::Termination {{\n{}\n}}\n", lines.join("\n")))
}

fn pip_install(source: impl AsRef<OsStr>) -> Result<()> {
    // It holds none of the extras, so the package must work without them.
    let environment = Environment::open(outside().join("package/venv"))?;
    let empty = folder("pip")?;
    environment.uninstall_package()?;
    run(within(environment.pip("install").arg(source), &empty))?;
    run(within(&mut environment.python(["-c", PYTHON_SELECTION]), &empty))?;
    select_with(&environment.programs().join("shadowsel"))
}

fn pipx_install(wheel: &Path) -> Result<()> {
    let (environment, home) = (Environment::open(outside().join("package/pipx"))?, folder("pipx-home")?);
    run(environment.pip("install").arg("pipx"))?;
    let mut install = environment.python(["-m", "pipx", "install", "--quiet"]);
    run(install.arg(wheel).env("PIPX_HOME", &home).env("PIPX_BIN_DIR", home.join("bin")))?;
    select_with(&home.join("bin/shadowsel"))
}

/// Temperature drives ozone, and the day of the week does not.
fn select_with(program: &Path) -> Result<()> {
    let options = ["select", "--target", "V4", "--format", "json"];
    let mut select = command(program, options);
    select.arg(root().join("datasets/ozone.csv")).current_dir(outside());
    let results: Value = serde_json::from_str(&output(&mut select)?)?;
    let features = results["features"].as_array().context("the results list no features")?;
    let is_accepted =
        |name: &str| features.iter().any(|it| it["name"] == name && it["decision"] == "accepted");
    ensure!(is_accepted("V9") && !is_accepted("V3"), "the selection on ozone is wrong: {results}");
    Ok(())
}
