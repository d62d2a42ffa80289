//! `cargo xtask promises`: holds today's code to what each release offered and wrote.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::examples::{self, build_libraries};
use crate::python::{self, Environment};
use crate::shell::{cargo, command, empty_folder, files_in, outside, program, root, run, run_steps, target};

pub fn promises(wanted: &[String]) -> Result<()> {
    let checkout = Checkout::build()?;
    if wanted == ["record"] {
        return checkout.record();
    }
    run_steps(
        &[
            ("names", &|| checkout.names()),
            ("files", &|| checkout.files()),
            ("decisions", &|| run(&mut checkout.pytest("test_decisions.py"))),
            ("figures", &|| run(&mut checkout.pytest("test_figures.py"))),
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

    fn names(&self) -> Result<()> {
        for release in releases()? {
            run(self.rustc(release.join("names.rs")).args(["--crate-type=lib", "--emit=metadata"]))?;
        }
        run(&mut self.pytest("test_names.py"))
    }

    fn files(&self) -> Result<()> {
        run(&mut self.rustc(folder().join("rewrite_result.rs")))?;
        let program = self.scratch.join(format!("rewrite_result{EXE_SUFFIX}"));
        run(self.pytest("test_files.py").env("SHADOWSEL_REWRITE_RESULT", program))
    }

    fn examples(&self) -> Result<()> {
        for release in releases()? {
            examples::check_pages(&self.environment, &files_in(&release.join("examples"), "md")?)?;
        }
        Ok(())
    }

    fn record(&self) -> Result<()> {
        let release = folder().join("releases").join(env!("CARGO_PKG_VERSION"));
        ensure!(!release.exists(), "{} is recorded already; raise the version first", release.display());
        // rustdoc's JSON is unstable, so only recording reads it, and the checks need no more than rustc.
        run(cargo(["doc", "--workspace", "--lib", "--all-features", "--no-deps"])
            .env("RUSTC_BOOTSTRAP", "1")
            .env("RUSTDOCFLAGS", "-Z unstable-options --output-format json"))?;
        run(self.python().arg(folder().join("record.py")).arg(release).arg(target().join("doc")))
    }

    fn rustc(&self, source: PathBuf) -> Command {
        let mut rustc = command("rustc", ["--edition=2024", "--out-dir"]);
        rustc.arg(&self.scratch).arg(source).args(&self.libraries);
        rustc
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
