//! The command line.

use std::process::ExitCode;

use mimalloc::MiMalloc;
use shadowsel::cli::{self, Checked};

/// A table's raw cells are freed once they are binned. glibc's allocator would keep that memory from the trials' threads.
#[global_allocator]
static ALLOCATOR: Checked<MiMalloc> = Checked(MiMalloc);

fn main() -> ExitCode {
    cli::main(std::env::args_os().skip(1)).into()
}
