//! Repeats the experiments of the BorutaShap article, and sets its claims beside what we measure.

mod chart;
mod cost;
mod families;
mod forward;
mod learners;
mod madelon;
mod measure;
mod metrics;
mod page;
mod rivals;
mod rule;
mod sampling;
mod setting;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use shadowsel_bench_suite::repository;

use crate::page::{Page, Section};
use crate::setting::Setting;

/// Repeats the experiments of the BorutaShap article, and writes tables, figures and a page of claims.
#[derive(Parser)]
#[command(name = "cargo xtask reproduce")]
struct Options {
    /// The experiments to run. Default: all.
    experiments: Vec<Experiment>,
    /// Uses small tables and few trees, to check in under a minute that everything runs.
    #[arg(long)]
    quick: bool,
    /// The real Madelon, as a table whose last column is the class, in place of a generated one.
    #[arg(long, value_name = "FILE")]
    madelon: Option<PathBuf>,
    /// Also writes the manual's page, reproduce.md, and its figures to this folder.
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, default_missing_value = "docs", conflicts_with = "experiments")]
    docs: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Experiment {
    /// Ozone, breast cancer and Madelon under four metrics.
    Metrics,
    /// The Madelon table, and what a selection finds in it.
    Madelon,
    /// The Boston example, each learner's subset, and smartcore's speed.
    Learners,
    /// Each metric's time against rows and columns.
    Cost,
    /// The ways to choose the rows that SHAP explains.
    Sampling,
    /// Boruta beside filters, a wrapper and the LASSO.
    Families,
    /// The decision rule, and trials in parallel.
    Rule,
}

impl Experiment {
    fn run(self, setting: &Setting) -> Result<Section> {
        match self {
            Self::Metrics => metrics::run(setting),
            Self::Madelon => madelon::run(setting),
            Self::Learners => learners::run(setting),
            Self::Cost => cost::run(setting),
            Self::Sampling => sampling::run(setting),
            Self::Families => families::run(setting),
            Self::Rule => rule::run(setting),
        }
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let setting = Setting::new(options.quick, options.madelon.as_deref())?;
    let is_asked =
        |experiment: &&Experiment| options.experiments.is_empty() || options.experiments.contains(experiment);
    let (mut sections, mut names) = (Vec::new(), Vec::new());
    for experiment in Experiment::value_variants().iter().filter(is_asked) {
        let name =
            experiment.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        let (section, seconds) = measure::timed(|| experiment.run(&setting))?;
        eprintln!("{name}: {seconds:.1} s");
        sections.push(section);
        names.push(name);
    }

    let page = Page { setting: &setting, sections };
    // A run of some experiments leaves the page of all in place.
    let name = if options.experiments.is_empty() {
        "claims".to_owned()
    } else {
        format!("claims-{}", names.join("-"))
    };
    println!("{}", page.write_everything(&repository().join("target/reproduce"), &name)?.display());
    if let Some(folder) = options.docs {
        println!("{}", page.write_manual(&repository().join(folder))?.display());
    }
    Ok(())
}
