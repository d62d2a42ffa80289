//! The project's chores, run as `cargo xtask CHORE`.

#[cfg(test)]
mod circles;
mod compare;
mod examples;
mod layers;
mod lint;
mod markdown;
mod old_linux;
mod package;
mod platforms;
mod promises;
mod python;
mod r;
mod shell;
mod test;
#[cfg(test)]
mod tree;
mod versions;

use anyhow::{Result, bail};

use shell::{build_study, command, run};

const USAGE: &str = "usage: cargo xtask CHORE [ARGUMENTS]

  test        run the Rust, Python and R tests, and the code in the manual
  versions    run Python tests with the oldest and the newest libraries
  promises    hold the code to what each release offered and wrote
  lint        check format, lints, types and API docs
  package     install and use the product in every way that a user can
  platforms   run on emulated ARM, and type-check for macOS and Windows
  compare     time shadowsel beside other tools
  reproduce   run the experiments of the BorutaShap article
  standard    hold selections on real studies to R's standard analyses
  calibrate   measure error rates and power on tables with known answers";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some((chore, rest)) = arguments.split_first() else { bail!(USAGE) };
    match chore.as_str() {
        "test" => test::test(rest),
        "versions" => versions::versions(rest),
        "promises" => promises::promises(rest),
        "lint" => lint::lint(rest),
        "package" => package::package(rest),
        "platforms" => platforms::platforms(rest),
        "compare" => compare::compare(rest),
        "standard" => r::standard_analyses(rest),
        "reproduce" | "calibrate" => run(&mut command(build_study(chore)?, rest)),
        _ => bail!(USAGE),
    }
}
