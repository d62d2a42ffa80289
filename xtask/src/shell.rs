//! Running other programs.

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The repository's top folder.
pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// A command that runs in the repository's top folder.
pub fn command(
    program: impl AsRef<OsStr>,
    arguments: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> Command {
    let mut command = Command::new(program);
    command.args(arguments).current_dir(root());
    command
}

pub fn cargo(arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
    command(env!("CARGO"), arguments)
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| format!("could not start {command:?}"))?;
    ensure!(status.success(), "{command:?} failed with {status}");
    Ok(())
}

/// The `PATH`, with these folders first.
pub fn path_with(first: &[&Path]) -> Result<OsString> {
    search_path("PATH", first)
}

/// A variable's list of folders, with these first.
pub fn search_path(variable: &str, first: &[&Path]) -> Result<OsString> {
    let inherited = env::var_os(variable).unwrap_or_default();
    Ok(env::join_paths(first.iter().map(PathBuf::from).chain(env::split_paths(&inherited)))?)
}

/// Installs packages from conda-forge in a folder.
pub fn micromamba(folder: &Path, packages: &[&str]) -> Result<()> {
    let create =
        ["create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"];
    run(command("micromamba", create).arg(folder).args(packages))
}

/// Runs a command, and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    let output =
        command.stderr(Stdio::inherit()).output().with_context(|| format!("could not start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed with {}", output.status);
    Ok(String::from_utf8(output.stdout)?)
}

/// Where Cargo puts what it builds.
pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// One of our programs, as the release build leaves it.
pub fn program(name: &str) -> PathBuf {
    target().join(format!("release/{name}{}", env::consts::EXE_SUFFIX))
}

/// Builds one of bench-suite's programs. Beside the command line, it shares that one's compiled crates.
pub fn build_study(name: &str) -> Result<PathBuf> {
    let packages = ["--package", "shadowsel", "--package", "shadowsel-bench-suite"];
    run(cargo(["build", "--release", "--bin", name]).args(packages))?;
    Ok(program(name))
}

/// This checkout's folder in the user's cache. From there, Python cannot import the source by accident.
pub fn outside() -> PathBuf {
    let cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache"))).unwrap_or_else(env::temp_dir);
    let mut checkout = DefaultHasher::new();
    root().hash(&mut checkout);
    cache.join(format!("shadowsel-xtask/{:016x}", checkout.finish()))
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from).with_context(|| format!("could not read {}", from.display()))? {
        let entry = entry?;
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name()))?,
            false => drop(fs::copy(entry.path(), to.join(entry.file_name()))?),
        }
    }
    Ok(())
}

/// Makes the folder, and empties it if it was there.
pub fn empty_folder(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// The paths in a folder that end in this extension, in order.
pub fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    Ok(paths)
}

/// A named part of a chore.
pub type Step<'a> = (&'a str, &'a dyn Fn() -> Result<()>);

/// Runs the steps that `wanted` names, or all if it is empty.
pub fn run_steps(steps: &[Step], wanted: &[String]) -> Result<()> {
    let names: Vec<&str> = steps.iter().map(|&(name, _)| name).collect();
    for name in wanted {
        ensure!(names.contains(&name.as_str()), "there is no step {name}; choose among {}", names.join(", "));
    }
    for (name, step) in
        steps.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name))
    {
        eprintln!("== {name}");
        let start = Instant::now();
        step().with_context(|| format!("the step {name} failed"))?;
        eprintln!("== {name} passed in {} s", start.elapsed().as_secs());
    }
    Ok(())
}
