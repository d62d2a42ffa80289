//! Runs the code in the README and the manual.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::python::Environment;
use crate::r;
use crate::shell::{cargo, command, copy_folder, empty_folder, files_in, output, root, run, target};

/// Commands that would recurse or install. `cargo xtask package` covers installing.
const SKIPPED: [&str; 5] = ["cargo xtask", "cargo install", "cargo bench", "pip install", "R CMD INSTALL"];

/// Other people's crates whose types or traits are part of our interface.
const PUBLIC_DEPENDENCIES: [&str; 3] = ["ndarray", "serde", "serde_json"];

pub fn check(environment: &Environment) -> Result<()> {
    check_pages(
        environment,
        &[vec![root().join("README.md")], files_in(&root().join("docs"), "md")?].concat(),
    )
}

pub fn check_pages(environment: &Environment, pages: &[PathBuf]) -> Result<()> {
    let libraries = build_libraries()?;
    let inherited = env::var_os("PATH").unwrap_or_default();
    let first = [target().join("release"), environment.programs()];
    let path = env::join_paths(first.into_iter().chain(env::split_paths(&inherited)))?;

    for page in pages {
        eprintln!("{}", page.display());
        let text = fs::read_to_string(page).with_context(|| format!("could not read {}", page.display()))?;
        // Inside the checkout, so that `cargo run` finds the workspace.
        let scratch = empty_folder(root().join("target/examples"))?;
        copy_folder(&root().join("datasets"), &scratch.join("datasets"))?;
        for mut example in commands(page, &text, &scratch, &libraries)? {
            example.current_dir(&scratch).env("PATH", &path).env("MPLBACKEND", "agg").stdin(Stdio::null());
            run(&mut example).with_context(|| format!("an example in {} failed", page.display()))?;
        }
    }
    Ok(())
}

/// Each shell block runs alone. A page's Python blocks are one program, as in a notebook, and so are its R blocks.
fn commands(page: &Path, text: &str, scratch: &Path, libraries: &[String]) -> Result<Vec<Command>> {
    let shell = |block: &String| command("sh", ["-ec", &without_skipped(block)]);
    let mut commands: Vec<Command> = blocks(text, "sh").iter().map(shell).collect();
    let python = blocks(text, "python");
    if !python.is_empty() {
        fs::write(scratch.join("example.py"), python.join("\n"))?;
        commands.push(command("python", ["example.py"]));
    }
    let r = blocks(text, "r");
    if !r.is_empty() && r::has("shadowsel", "the page's R code") {
        fs::write(scratch.join("example.R"), r.join("\n"))?;
        commands.push(r::rscript(&["example.R"]));
    }
    if !blocks(text, "rust").is_empty() {
        let mut rustdoc = command("rustdoc", ["--edition", "2024", "--test"]);
        rustdoc.arg(page).args(libraries);
        commands.push(rustdoc);
    }
    Ok(commands)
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

/// The fenced blocks of a language, without the indent of their fences.
pub fn blocks(markdown: &str, language: &str) -> Vec<String> {
    let (mut found, mut lines) = (Vec::new(), markdown.lines());
    while let Some(line) = lines.next() {
        let Some(label) = line.trim().strip_prefix("```") else { continue };
        let indent = &line[..line.len() - line.trim_start().len()];
        let body = lines.by_ref().take_while(|line| line.trim() != "```");
        let body: String = body.flat_map(|line| [line.strip_prefix(indent).unwrap_or(line), "\n"]).collect();
        if label.split(',').next() == Some(language) {
            found.push(body);
        }
    }
    found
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
    fn blocks_are_found_by_language_and_lose_their_indent() {
        let page =
            "```text\nno\n```\nprose\n```python\na\n```\n1. step\n   ```python\n   if b:\n       c\n   ```\n";
        assert_eq!(blocks(page, "python"), ["a\n", "if b:\n    c\n"]);
        assert!(blocks(page, "").is_empty());
    }

    #[test]
    fn only_commands_that_recurse_or_install_are_dropped() {
        let script =
            "cargo run --release # or cargo install\ncargo xtask compare \\\n  --smoke\npip install .\nls\n";
        assert_eq!(without_skipped(script), "cargo run --release # or cargo install\nls\n");
    }
}
