//! Virtual environments, and the Python package in them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{command, empty_folder, files_in, micromamba, outside, root, run};

pub const SYSTEM_PYTHON: &str = "python3";

pub fn package_folder() -> PathBuf {
    root().join("crates/python")
}

pub struct Environment {
    folder: PathBuf,
}

impl Environment {
    /// The environment that the chores share, and keep between runs.
    pub fn shared() -> Result<Self> {
        Self::open(outside().join("venv"))
    }

    /// Makes the environment, unless a working one is there.
    pub fn open(folder: PathBuf) -> Result<Self> {
        let environment = Self { folder };
        if !environment.has("pip") {
            run(command(SYSTEM_PYTHON, ["-m", "venv", "--clear"]).arg(&environment.folder))
                .context("this needs Python 3.10 or later with its venv module (on Debian, python3-venv)")?;
        }
        Ok(environment)
    }

    /// An environment with another Python than the system's, which is kept between runs.
    pub fn of_version(python: &str) -> Result<Self> {
        let environment = Self { folder: outside().join(format!("python-{python}")) };
        if !environment.has("pip") {
            micromamba(&environment.folder, &[&format!("python={python}"), "pip"])
                .with_context(|| format!("this needs micromamba on PATH, to install Python {python}"))?;
        }
        Ok(environment)
    }

    pub fn programs(&self) -> PathBuf {
        self.folder.join(if cfg!(windows) { "Scripts" } else { "bin" })
    }

    pub fn python(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        command(self.programs().join("python"), arguments)
    }

    pub fn has(&self, module: &str) -> bool {
        let import = self.python(["-c", &format!("import {module}")]).output();
        import.is_ok_and(|output| output.status.success())
    }

    pub fn pip(&self, action: &str) -> Command {
        self.python(["-m", "pip", action, "--quiet", "--disable-pip-version-check"])
    }

    /// Builds the wheel in `out`. It is optimised, as users get it.
    pub fn build_wheel(&self, out: PathBuf, target: &Path) -> Result<PathBuf> {
        self.maturin(&["build", "--release"], out, "whl", target)
    }

    pub fn build_sdist(&self, out: PathBuf, target: &Path) -> Result<PathBuf> {
        self.maturin(&["sdist"], out, "gz", target)
    }

    fn maturin(&self, arguments: &[&str], out: PathBuf, extension: &str, target: &Path) -> Result<PathBuf> {
        run(self.pip("install").arg("maturin>=1.9.4,<2"))?;
        let out = empty_folder(out)?;
        let mut maturin = command(self.programs().join("maturin"), arguments);
        run(maturin.arg("--out").arg(&out).env("CARGO_TARGET_DIR", target).current_dir(package_folder()))?;
        files_in(&out, extension)?.pop().context("maturin wrote no package")
    }

    /// pip keeps an installed package that has the same version, whatever its code.
    pub fn uninstall_package(&self) -> Result<()> {
        run(self.pip("uninstall").args(["--quiet", "--yes", "shadowsel"]))
    }

    /// Installs the checkout's package from a wheel, with all that its tests need.
    pub fn install_package(&self) -> Result<()> {
        let mut wheel = self.build_wheel(outside().join("wheel"), &crate::shell::target())?.into_os_string();
        wheel.push("[test,dask]");
        self.uninstall_package()?;
        run(self.pip("install").arg(wheel))
    }
}
