//! Measures how often selections accept noise and find what is relevant, on tables with known answers.

mod case;
mod check;
mod designs;
mod interval;
mod overrides;
mod plan;
mod rank_test;
mod ranks;
mod real;
mod rule;
mod summary;
mod variant;
mod workers;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use case::SortKey;
use check::NullRuns;
use overrides::Overrides;
use plan::{Kind, Tables};
use real::Files;
use rule::Rule;

/// Prints Markdown tables with 95% confidence intervals. Each seed draws a table and runs a selection.
#[derive(Parser)]
struct Arguments {
    /// Kinds of table, or the groups nulls, tidy, awkward, real, real-shuffled, real-planted, real-null,
    /// real-confounded, studies, undeclared and held-out [default: all]
    #[arg(long, value_delimiter = ',')]
    tables: Vec<String>,
    /// Tables of each kind [default: 2 to 200, by kind]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    seeds: Option<u64>,
    /// Multiplies the number of tables of each kind, down to 2
    #[arg(long, default_value_t = 1.0, conflicts_with = "seeds")]
    share: f64,
    #[arg(long, default_value_t = 0)]
    first_seed: u64,
    /// The rules to measure
    #[arg(long, value_delimiter = ',', default_value = "default,strict,fdr,rank-test")]
    rules: Vec<Rule>,
    /// Runs only a small study of null tables
    #[arg(long, conflicts_with = "tables")]
    quick: bool,
    /// Runs only this many null tables of random designs, each under one rule
    #[arg(long, value_name = "RUNS", conflicts_with_all = ["tables", "quick", "seeds", "rules", "write"])]
    designs: Option<u64>,
    /// Sorts each table's rows first
    #[arg(long, conflicts_with = "designs")]
    sort_by: Option<SortKey>,
    /// Fails if significantly more than 5% of a rule's, a table's or a design's null runs accept anything
    #[arg(long)]
    check: bool,
    /// Writes each table to FOLDER/KIND-SEED.csv, and selects nothing
    #[arg(long, value_name = "FOLDER", conflicts_with = "check")]
    write: Option<PathBuf>,
    #[command(flatten)]
    files: Files,
    #[command(flatten, next_help_heading = "Settings to try in place of the automatic ones")]
    settings: Overrides,
}

impl Arguments {
    fn seeds(&self, kind: &Kind, rule: Rule) -> Vec<u64> {
        let planned = ((kind.runs(rule) as f64 * self.share).round() as u64).max(2);
        (self.first_seed..).take(self.seeds.unwrap_or(planned) as usize).collect()
    }
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    ensure!(arguments.share > 0.0 && arguments.share.is_finite(), "--share must be a positive number");
    if let Some(runs) = arguments.designs {
        let seeds: Vec<u64> = (arguments.first_seed..).take(runs as usize).collect();
        let null_runs = designs::measure(&seeds, &arguments.settings.selector())?;
        null_runs.print("Random designs");
        return if arguments.check { null_runs.check() } else { Ok(()) };
    }
    let kinds =
        if arguments.quick { plan::quick() } else { plan::choose(&arguments.tables, &arguments.files)? };
    // Files are read first, so that a missing one does not end a long study halfway.
    let sorted = |tables: Tables| match arguments.sort_by {
        Some(key) => Box::new(move |seed| tables(seed)?.sorted(key)),
        None => tables,
    };
    let tables =
        kinds.iter().map(|kind| kind.open(&arguments.files).map(sorted)).collect::<Result<Vec<Tables>>>()?;
    let study: Vec<(Kind, Tables)> = kinds.into_iter().zip(tables).collect();
    match &arguments.write {
        Some(folder) => write_tables(&study, &arguments, folder),
        None => measure(&study, &arguments),
    }
}

fn write_tables(study: &[(Kind, Tables)], arguments: &Arguments, folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (kind, draw) in study {
        for seed in arguments.seeds(kind, Rule::Default) {
            draw(seed)?.write_csv(&folder.join(format!("{}-{seed}.csv", kind.name)))?;
        }
    }
    Ok(())
}

fn measure(study: &[(Kind, Tables)], arguments: &Arguments) -> Result<()> {
    let (mut null_runs, mut by_table) = (NullRuns::default(), NullRuns::default());
    for group in study.chunk_by(|(a, _), (b, _)| a.group == b.group) {
        println!("## {}\n\n{}", group[0].0.group.heading, summary::HEADER);
        for (kind, draw) in group {
            let example = draw(arguments.first_seed)?;
            for &rule in arguments.rules.iter().filter(|rule| rule.applies_to(&example)) {
                let run = |seed: u64| {
                    (rule.tally(arguments.settings.selector().seed(seed), &draw(seed)?))
                        .with_context(|| format!("{} failed with seed {seed}", kind.name))
                };
                let tallies = workers::for_each_seed(&arguments.seeds(kind, rule), run)?;
                println!("{}", summary::row(&kind.name, rule, &example, &tallies));
                std::io::stdout().flush()?;
                // The baseline is not ours to answer for.
                if example.is_null() && rule != Rule::RankTest {
                    null_runs.add(rule.name(), summary::runs_with_noise(&tallies));
                    by_table.add(
                        &format!("{} on {}", rule.name(), kind.name),
                        summary::runs_with_noise(&tallies),
                    );
                }
            }
        }
        println!();
    }
    null_runs.print("All null tables, pooled");
    if arguments.check { null_runs.check().and(by_table.check()) } else { Ok(()) }
}
