//! Runs the code in the README and the manual, and holds it to the output that they show.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::markdown::{ANY_LINES, Block, blocks, is_shown};
use crate::python::Environment;
use crate::r;
use crate::shell::{
    cargo, command, copy_folder, empty_folder, files_in, output, path_with, program, root, target,
};

/// Commands that would recurse or install. `cargo xtask package` covers installing.
const SKIPPED: [&str; 5] = ["cargo xtask", "cargo install", "cargo bench", "pip install", "R CMD INSTALL"];

/// Other people's crates whose types or traits are part of our interface.
const PUBLIC_DEPENDENCIES: [&str; 3] = ["ndarray", "serde", "serde_json"];

/// The README and the manual.
pub fn pages() -> Result<Vec<PathBuf>> {
    Ok([vec![root().join("README.md"), root().join("CHANGELOG.md")], files_in(&root().join("docs"), "md")?]
        .concat())
}

pub fn check(environment: &Environment) -> Result<()> {
    check_pages(environment, &pages()?)?;
    let mut plot =
        command(program("shadowsel"), ["select", "datasets/ozone.csv", "--target", "V4", "--plot"]);
    output(plot.arg(scratch().join("ozone.svg")))?;
    let is_fresh = fs::read(scratch().join("ozone.svg"))? == fs::read(root().join("docs/figures/ozone.svg"))?;
    ensure!(is_fresh, "docs/figures/ozone.svg is not what the README's command draws");
    Ok(())
}

/// Inside the checkout, so that `cargo run` finds the workspace.
fn scratch() -> PathBuf {
    root().join("target/examples")
}

pub fn check_pages(environment: &Environment, pages: &[PathBuf]) -> Result<()> {
    let libraries = build_libraries()?;
    let path = path_with(&[&target().join("release"), environment.programs()])?;
    for page in pages {
        eprintln!("{}", page.display());
        let text = fs::read_to_string(page).with_context(|| format!("could not read {}", page.display()))?;
        copy_folder(&root().join("datasets"), &empty_folder(scratch())?.join("datasets"))?;
        for (mut example, shown) in examples(page, &text, environment, &libraries)? {
            example.current_dir(scratch()).env("PATH", &path).stdin(Stdio::null());
            example.env("MPLBACKEND", "agg").env("CARGO_TERM_QUIET", "true");
            let ran = example.output().with_context(|| format!("could not start {example:?}"))?;
            let [printed, errors] = [&ran.stdout, &ran.stderr].map(|bytes| String::from_utf8_lossy(bytes));
            ensure!(ran.status.success(), "an example in {} failed:\n{printed}{errors}", page.display());
            ensure!(
                is_shown(&printed, &shown),
                "{} shows\n{shown}\nbut its code prints\n{printed}",
                page.display()
            );
        }
    }
    Ok(())
}

/// Each command, with what the page shows of its output. A shell block runs alone. A page's Python blocks are one
/// program, as in a notebook, and so are its R blocks.
fn examples(
    page: &Path,
    text: &str,
    python: &Environment,
    libraries: &[String],
) -> Result<Vec<(Command, String)>> {
    let mut examples = Vec::new();
    let shell = blocks(text, "sh");
    if cfg!(windows) && !shell.is_empty() && command("sh", ["-c", ":"]).output().is_err() {
        eprintln!("NOT RUN: the page's code, since no sh is on the PATH. Git for Windows has one.");
        return Ok(examples);
    }
    for Block { code, shown } in shell {
        examples.push((command("sh", ["-ec", &format!("exec 2>&1\n{}", without_skipped(&code))]), shown));
    }
    let programs = [
        ("python", "example.py", python.python(["example.py"])),
        ("r", "example.R", r::rscript(&["example.R"])),
    ];
    for (language, file, program) in programs {
        let blocks = blocks(text, language);
        let code = String::from_iter(blocks.iter().map(|block| &*block.code));
        let mut r_packages = code.lines().filter_map(|line| line.strip_prefix("library(")?.strip_suffix(')'));
        if !code.is_empty() && r_packages.all(|package| r::has(package, "the page's R code")) {
            fs::write(scratch().join(file), code)?;
            examples.push((program, blocks.into_iter().map(|block| block.shown).collect()));
        }
    }
    if !blocks(text, "rust").is_empty() {
        let mut rustdoc = command("rustdoc", ["--edition", "2024", "--test"]);
        rustdoc.arg(page).args(libraries);
        examples.push((rustdoc, ANY_LINES.to_owned()));
    }
    Ok(examples)
}

/// Builds the command line, and returns the flags that let Rust examples use its libraries.
pub fn build_libraries() -> Result<Vec<String>> {
    let messages = output(&mut cargo(["build", "--release", "--message-format", "json-render-diagnostics"]))?;
    let flag = |line: &str| {
        let message: Value = serde_json::from_str(line).ok()?;
        let name = message["target"]["name"].as_str()?;
        let mut files = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
        let library = files.find(|file| file.ends_with(".rlib"))?;
        (name.starts_with("shadowsel") || PUBLIC_DEPENDENCIES.contains(&name))
            .then(|| format!("--extern={name}={library}"))
    };
    let search_path = format!("-L{}", target().join("release/deps").display());
    Ok(messages.lines().filter_map(flag).chain([search_path]).collect())
}

/// Drops single commands, so that the rest of their block still runs.
fn without_skipped(script: &str) -> String {
    let is_skipped = |line: &str| {
        let code = line.split(" #").next().unwrap_or(line);
        SKIPPED.iter().any(|words| code.contains(words))
    };
    script
        .replace("\\\n", "")
        .lines()
        .filter(|line| !is_skipped(line))
        .flat_map(|line| [line, "\n"])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_commands_that_recurse_or_install_are_dropped() {
        let script =
            "cargo run --release # or cargo install\ncargo xtask compare \\\n  --smoke\npip install .\nls\n";
        assert_eq!(without_skipped(script), "cargo run --release # or cargo install\nls\n");
    }
}
