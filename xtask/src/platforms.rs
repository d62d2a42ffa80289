//! `cargo xtask platforms`: from x86-64 Linux, runs the product on emulated ARM, and type-checks it for other systems.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{
    cargo, command, copy_folder, empty_folder, micromamba, output, outside, path_with, program, root, run,
    run_steps,
};

/// A version for which conda-forge has the standard library of each target.
const RUST: &str = "1.94.0";
const ARM: &str = "aarch64-unknown-linux-gnu";
const MACOS: &str = "aarch64-apple-darwin";
const WINDOWS: &str = "x86_64-pc-windows-msvc";
const EMULATOR: [&str; 3] = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"];

/// The crates that have SIMD code or draw random numbers.
const KERNELS: [&str; 7] = ["core", "resample", "forest", "treeshap", "scan", "importance", "sampling"];

/// Between them, these use every learner and kind of evidence.
const RUNS: [&str; 9] = [
    "select datasets/ozone.csv --target V4 --plot out.svg --report out.html",
    "select datasets/cancer.csv --target diagnosis --strict --top 3",
    "select datasets/veteran.csv --target time --event status --fdr 0.1",
    "select datasets/boston.csv --target medv --target chas --adjust lstat --trees 20",
    "select datasets/ozone.csv --target V4 --block 10 --strata V1 --categorical V3 --learner extra-trees",
    "select datasets/cancer.csv --target diagnosis --learner boosting --importance permutation --trials 10",
    "select datasets/ozone.csv --target V4 --importance oob-shap --sample isolation --trees 20 --trials 10",
    "select datasets/ozone.csv --target V4 --learner tree --importance gain --sample kmeans --trials 10",
    "select datasets/veteran.csv --target karno --learner smartcore --trees 8 --trials 10",
];

pub fn platforms(wanted: &[String]) -> Result<()> {
    if !toolchain().join("bin/cargo").exists() {
        let libraries = [ARM, MACOS, WINDOWS].map(|target| format!("rust-std-{target}={RUST}"));
        let rust = format!("rust={RUST}");
        micromamba(&toolchain(), &Vec::from_iter(libraries.iter().chain([&rust]).map(String::as_str)))?;
    }
    run_steps(
        &[
            ("macos", &|| type_check(MACOS)),
            ("windows", &|| type_check(WINDOWS)),
            ("arm-kernels", &arm_kernels),
            ("arm-selection", &arm_selection),
        ],
        wanted,
    )
}

fn toolchain() -> PathBuf {
    outside().join(format!("rust-{RUST}"))
}

fn builds() -> PathBuf {
    outside().join("platforms")
}

/// The other toolchain's Cargo.
fn cross(action: &str, target: &str) -> Result<Command> {
    let programs = toolchain().join("bin");
    let mut cargo = command(programs.join("cargo"), [action, "--locked", "--target", target]);
    cargo.env("PATH", path_with(&[&programs])?).env("CARGO_TARGET_DIR", builds());
    cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
    cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", EMULATOR.join(" "));
    Ok(cargo)
}

fn type_check(target: &str) -> Result<()> {
    let mut check = cross("check", target)?;
    // Criterion compiles C for the target, with no way to skip that.
    check.args(["--workspace", "--exclude", "shadowsel-benches", "--all-targets", "--all-features"]);
    // Nothing is linked, so these libraries' C is not compiled either.
    for library in ["zstd", "mimalloc"] {
        check.arg("--config").arg(format!("target.{target}.{library}.rustc-link-lib=[]"));
    }
    run(check.env("PYO3_NO_PYTHON", "1").env("RUSTFLAGS", "-D warnings"))
}

fn needs_emulator() -> Result<()> {
    let version = |name| output(&mut command(name, ["--version"]));
    let found = version(EMULATOR[0]).and(version("aarch64-linux-gnu-gcc"));
    found.map(drop).context("this needs Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross")
}

fn arm_kernels() -> Result<()> {
    needs_emulator()?;
    let packages = KERNELS.map(|name| format!("--package=shadowsel-{name}"));
    run(cross("test", ARM)?.args(["--lib", "--tests", "--no-fail-fast"]).args(packages))
}

/// Each run must write the same bytes as on this machine.
fn arm_selection() -> Result<()> {
    needs_emulator()?;
    run(&mut cargo(["build", "--release"]))?;
    run(cross("build", ARM)?.arg("--release"))?;
    let folder = empty_folder(builds().join("runs"))?;
    copy_folder(&root().join("datasets"), &folder.join("datasets"))?;
    for words in RUNS {
        eprintln!("{words}");
        let written = |mut program: Command| -> Result<Vec<Vec<u8>>> {
            let json =
                output(program.args(words.split(' ')).args(["--format", "json"]).current_dir(&folder))?;
            let files = words.split(' ').filter(|word| word.starts_with("out."));
            files.map(|file| Ok(fs::read(folder.join(file))?)).chain([Ok(json.into_bytes())]).collect()
        };
        let mut emulated = command(EMULATOR[0], &EMULATOR[1..]);
        emulated.arg(builds().join(ARM).join("release/shadowsel"));
        ensure!(written(Command::new(program("shadowsel")))? == written(emulated)?, "ARM wrote other bytes");
    }
    Ok(())
}
