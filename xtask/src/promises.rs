//! `cargo xtask promises`: programs that follow a release's user docs still work, and what it stored still opens.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::examples::{self, build_libraries};
use crate::python::{self, Environment};
use crate::shell::{command, empty_folder, files_in, outside, program, root, run, run_steps};

pub fn promises(wanted: &[String]) -> Result<()> {
    let checkout = Checkout::build()?;
    if let [step, commit] = wanted
        && step == "record"
    {
        return run(checkout
            .python()
            .arg(folder().join("record.py"))
            .arg(folder().join("releases").join(commit)));
    }
    run_steps(
        &[
            ("names", &|| run(&mut checkout.pytest("test_names.py"))),
            ("files", &|| checkout.files()),
            ("examples", &|| checkout.examples()),
        ],
        wanted,
    )
}

fn folder() -> PathBuf {
    root().join("xtask/promises")
}

fn releases() -> Result<Vec<PathBuf>> {
    let releases: Vec<PathBuf> =
        fs::read_dir(folder().join("releases"))?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    ensure!(!releases.is_empty(), "no release is recorded");
    Ok(releases)
}

/// Today's product, built and installed.
struct Checkout {
    environment: Environment,
    libraries: Vec<String>,
    scratch: PathBuf,
}

impl Checkout {
    /// These are the builds that `cargo xtask test` makes, so after it nothing compiles.
    fn build() -> Result<Self> {
        let environment = python::with_package()?;
        let scratch = empty_folder(outside().join("promises"))?;
        Ok(Self { environment, libraries: build_libraries()?, scratch })
    }

    fn files(&self) -> Result<()> {
        let mut rustc = command("rustc", ["--edition=2024", "--out-dir"]);
        run(rustc.arg(&self.scratch).arg(folder().join("rewrite_result.rs")).args(&self.libraries))?;
        let program = self.scratch.join(format!("rewrite_result{EXE_SUFFIX}"));
        run(self.pytest("test_files.py").env("SHADOWSEL_REWRITE_RESULT", program))
    }

    fn examples(&self) -> Result<()> {
        for release in releases()? {
            examples::check_pages(&self.environment, &files_in(&release.join("examples"), "md")?)?;
        }
        Ok(())
    }

    fn pytest(&self, file: &str) -> Command {
        let mut python = self.python();
        python.args(["-m", "pytest", "--quiet", "-p", "no:cacheprovider"]).arg(folder().join(file));
        python
    }

    fn python(&self) -> Command {
        let mut python = self.environment.python(["-B"]);
        python.env("SHADOWSEL_BINARY", program("shadowsel")).current_dir(&self.scratch);
        python
    }
}
