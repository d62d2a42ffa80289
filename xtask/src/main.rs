//! The project's chores, run as `cargo xtask CHORE`.

#[cfg(test)]
mod circles;
mod compare;
mod examples;
mod layers;
mod lint;
mod package;
mod promises;
mod python;
mod r;
mod shell;
mod test;
mod versions;

use anyhow::{Result, bail};

use shell::{cargo, run};

const USAGE: &str = "usage: cargo xtask CHORE [ARGUMENTS]

  test        run the Rust and Python tests, and the code in the manual
  versions    run Python tests with the oldest and the newest libraries
  promises    hold the code to what each release offered and wrote
  lint        check format, lints, types and API docs
  package     install and use the product in every way that a user can
  compare     time shadowsel beside other tools
  reproduce   run the experiments of the BorutaShap article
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
        "compare" => compare::compare(rest),
        "reproduce" | "calibrate" => study(chore, rest),
        _ => bail!(USAGE),
    }
}

/// Runs one of bench-suite's programs, built as users build the product.
fn study(name: &str, arguments: &[String]) -> Result<()> {
    run(cargo(["run", "--release", "--package", "shadowsel-bench-suite", "--bin", name, "--"])
        .args(arguments))
}
