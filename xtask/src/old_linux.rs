//! Runs a wheel on glibc 2.17, that of CentOS 7 and of manylinux2014.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::shell::{command, micromamba, run};

/// It fails unless the old library is the one that is loaded.
const CHECK: &str = "import os\nassert os.confstr('CS_GNU_LIBC_VERSION') == 'glibc 2.17'\n";

/// Installs the wheel as pip would on such a system, and runs Python code with it. conda-forge has that glibc, and
/// builds its Python for it.
pub fn run_python(wheel: &Path, code: &str, folder: &Path) -> Result<()> {
    let (system, packages) = (folder.join("system"), folder.join("packages"));
    micromamba(&system, &["python=3.10", "pip", "sysroot_linux-64=2.17"])?;
    let python = system.join("bin/python");
    let install =
        ["-m", "pip", "install", "--quiet", "--only-binary=:all:", "--platform=manylinux2014_x86_64"];
    run(command(&python, install).arg("--target").arg(&packages).arg(wheel))?;

    let glibc = system.join("x86_64-conda-linux-gnu/sysroot/lib64");
    let libraries = std::env::join_paths([&glibc, &system.join("lib")])?;
    fs::write(folder.join("use.py"), [CHECK, code].concat())?;
    let mut loader = command(glibc.join("ld-linux-x86-64.so.2"), ["--inhibit-cache", "--library-path"]);
    run(loader.arg(libraries).arg(python).arg("use.py").env("PYTHONPATH", packages).current_dir(folder))
}
