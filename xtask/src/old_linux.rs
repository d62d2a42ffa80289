//! Runs a wheel on glibc 2.17, that of CentOS 7 and of manylinux2014.

use std::path::Path;

use anyhow::Result;

use crate::shell::{command, micromamba, run};

/// It fails unless the old library is the one that is loaded.
const CHECK: &str = "import os\nassert os.confstr('CS_GNU_LIBC_VERSION') == 'glibc 2.17'\n";

/// Installs the wheel as pip would on such a system, and runs Python code with it. conda-forge has that glibc, and
/// builds its Python for it.
pub fn run_python(wheel: &Path, code: &str, folder: &Path) -> Result<()> {
    let (system, packages) = (folder.join("system"), folder.join("packages"));
    micromamba(&system, &["python=3.10", "patchelf", "pip", "sysroot_linux-64=2.17"])?;
    let python = system.join("bin/python");
    let install =
        ["-m", "pip", "install", "--quiet", "--only-binary=:all:", "--platform=manylinux2014_x86_64"];
    run(command(&python, install).arg("--target").arg(&packages).arg(wheel))?;

    let glibc = system.join("x86_64-conda-linux-gnu/sysroot/lib64");
    // Started as a program, that loader cannot relocate Python, so a copy of Python is made to name it.
    let old_python = system.join("bin/old-python");
    let mut patch = command(system.join("bin/patchelf"), ["--set-interpreter"]);
    run(patch.arg(glibc.join("ld-linux-x86-64.so.2")).arg("--output").arg(&old_python).arg(python))?;
    let mut old = command(old_python, ["-c", &[CHECK, code].concat()]);
    run(old.env("LD_LIBRARY_PATH", glibc).env("PYTHONPATH", packages).current_dir(folder))
}
