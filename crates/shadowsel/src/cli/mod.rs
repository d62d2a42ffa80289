//! The command line: results on standard output, all else on standard error.
//!
//! It lies in the library so that the Python package can carry it too. Nothing here is promised to stay.

mod allocator;
mod args;
mod columns;
mod console;
mod explain;
mod interrupt;
mod lists;
mod load;
mod model_rows;
mod opening;
mod outputs;
mod reading;
mod saved;
mod select;
mod sets;
mod wording;

use std::ffi::OsString;
use std::io::{self, Write};

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};

pub use self::allocator::Checked;
use self::args::{Arguments, Command};
use self::console::BAD_INPUT;

/// Runs the command in the words after the program's name, and gives its exit status. It takes over the process's
/// signals and rayon's global pool, so call it once.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    allocator::watch();
    let outcome = match Arguments::try_parse_from(["shadowsel".into()].into_iter().chain(words)) {
        Ok(arguments) => run(arguments),
        Err(usage) if usage.use_stderr() => {
            usage.to_string().lines().for_each(console::say);
            return BAD_INPUT;
        }
        Err(help) => console::print_with(|_| help.print()),
    };
    if let Err(error) = &outcome {
        console::error(error);
    }
    io::stdout().flush().ok();
    match outcome {
        _ if interrupt::has_come() => interrupt::status(),
        Ok(()) => 0,
        Err(_) => BAD_INPUT,
    }
}

fn run(Arguments { command, threads }: Arguments) -> Result<()> {
    interrupt::listen()?;
    let threads = threads.map(usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
    pool.build_global().context("could not start threads; ask for fewer with --threads")?;
    match command {
        Command::Select(arguments) => select::Job::new(*arguments, threads)?.run(),
        Command::Plot(arguments) => saved::plot(&arguments),
        Command::Report(arguments) => saved::report(arguments, threads),
        Command::Subset(arguments) => saved::subset(arguments),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, as to a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "shadowsel", &mut script);
            console::print(script)
        }
    }
}
