use std::alloc::System;
use std::ffi::OsString;
use std::panic::catch_unwind;

use pyo3::prelude::*;
use shadowsel::cli::{self, Checked};

#[global_allocator]
static ALLOCATOR: Checked<System> = Checked(System);

/// Runs the command line, and ends the process as its own program would, without waiting for idle threads.
#[pyfunction]
pub(crate) fn run_command_line(py: Python<'_>, words: Vec<OsString>) {
    const PANICKED: u8 = 101;
    py.detach(|| std::process::exit(catch_unwind(|| cli::main(words)).unwrap_or(PANICKED).into()))
}
