//! Python environments, and our package in them.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{command, empty_folder, files_in, micromamba, outside, root, run, target};

pub const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

pub fn package_folder() -> PathBuf {
    root().join("crates/python")
}

pub struct Environment {
    folder: PathBuf,
    /// The folder of its interpreter.
    programs: PathBuf,
}

impl Environment {
    /// The environment that the chores share, and keep between runs.
    pub fn shared() -> Result<Self> {
        Self::open(outside().join("venv"))?.with_pinned("tools")
    }

    /// Makes a virtual environment, unless a working one is there.
    pub fn open(folder: PathBuf) -> Result<Self> {
        let environment =
            Self { programs: folder.join(if cfg!(windows) { "Scripts" } else { "bin" }), folder };
        if !environment.works() {
            run(command(SYSTEM_PYTHON, ["-m", "venv", "--clear"]).arg(&environment.folder))
                .context("this needs Python 3.10 or later with its venv module (on Debian, python3-venv)")?;
        }
        Ok(environment)
    }

    /// An environment with another Python than the system's, which is kept between runs.
    pub fn of_version(python: &str) -> Result<Self> {
        let folder = outside().join(format!("python-{python}"));
        let environment =
            Self { programs: if cfg!(windows) { folder.clone() } else { folder.join("bin") }, folder };
        if !environment.works() {
            micromamba(&environment.folder, &[&format!("python={python}"), "pip"])
                .with_context(|| format!("this needs micromamba on PATH, to install Python {python}"))?;
        }
        Ok(environment)
    }

    /// Installs one of the lists in `xtask/requirements`, unless it is the one that was last installed.
    pub fn with_pinned(self, list: &str) -> Result<Self> {
        let (pins, installed) =
            (root().join(format!("xtask/requirements/{list}.txt")), self.folder.join("pins.txt"));
        if fs::read(&installed).ok() != Some(fs::read(&pins)?) {
            run(self.pip("install").args(["--no-deps", "--no-compile", "--requirement"]).arg(&pins))?;
            fs::copy(pins, installed)?;
        }
        Ok(self)
    }

    fn works(&self) -> bool {
        self.python(["-c", "import pip"]).output().is_ok_and(|output| output.status.success())
    }

    pub fn programs(&self) -> &Path {
        &self.programs
    }

    pub fn python(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut python = command(self.programs.join("python"), arguments);
        // On Windows, Python would read and write text in the locale's code page.
        python.env("PYTHONUTF8", "1");
        // Packages are installed uncompiled, so without a cache each process would compile all that it imports.
        python.env_remove("PYTHONDONTWRITEBYTECODE");
        python
    }

    pub fn pip(&self, action: &str) -> Command {
        self.python(["-m", "pip", action, "--quiet", "--disable-pip-version-check"])
    }

    /// Runs maturin, and gives the one file that it writes in `out`.
    pub fn maturin(&self, arguments: &[&str], out: PathBuf, target: &Path) -> Result<PathBuf> {
        let out = empty_folder(out)?;
        let mut maturin = command(self.programs.join("maturin"), arguments);
        maturin.arg("--out").arg(&out).current_dir(package_folder());
        run(maturin
            .env("CARGO_TARGET_DIR", target)
            .env("PATH", crate::shell::path_with(&[&self.programs])?))?;
        [files_in(&out, "whl")?, files_in(&out, "gz")?].concat().pop().context("maturin wrote no package")
    }

    /// pip keeps an installed package that has the same version, whatever its code.
    pub fn uninstall_package(&self) -> Result<()> {
        run(self.pip("uninstall").args(["--quiet", "--yes", "shadowsel"]))
    }

    /// Installs the checkout's package from an optimised wheel. This fails if the pins lack what it needs.
    pub fn install_package(&self, extras: &str) -> Result<()> {
        let mut wheel = checkout_wheel()?.into_os_string();
        wheel.push(extras);
        self.uninstall_package()?;
        run(self.pip("install").arg("--no-index").arg(wheel))
    }
}

/// A wheel for this machine.
pub fn checkout_wheel() -> Result<PathBuf> {
    Environment::shared()?.maturin(&["build", "--release"], outside().join("wheel"), &target())
}

/// The shared environment, with the checkout's package in it.
pub fn with_package() -> Result<Environment> {
    let environment = Environment::shared()?;
    environment.install_package("[test,dask]")?;
    Ok(environment)
}
