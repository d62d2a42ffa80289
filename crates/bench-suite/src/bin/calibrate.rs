//! Measures how often selections accept noise and find what is relevant, on tables with known answers.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use clap::Parser;
use rayon::prelude::*;
use shadowsel::{Cuts, Data, Decision, ImportanceChoice, Mtry, SampleChoice, Selector};
use shadowsel_bench_suite::{Dataset, workload};
use statrs::distribution::{Beta, ContinuousCDF, StudentsT};

/// Each kind of table, and how many of them the study draws for the default and for the strict rule.
const STUDY: &[(&str, [u64; 2])] = &[
    ("null", [200, 200]),
    ("null-blocks", [200, 200]),
    ("null-mixed", [200, 200]),
    ("grouped-null", [100, 100]),
    ("batched-null", [100, 100]),
    ("ar1-null", [60, 60]),
    ("omics-null", [40, 40]),
    ("grouped", [10, 10]),
    ("batched", [10, 10]),
    ("ar1", [10, 10]),
    ("signal", [200, 30]),
    ("cardinality", [40, 20]),
    ("friedman", [40, 20]),
    ("xor", [40, 20]),
    ("wide", [30, 10]),
    ("omics", [15, 6]),
    ("tall", [6, 2]),
    ("rare", [6, 2]),
    ("faint", [6, 2]),
    ("madelon", [10, 10]),
];

/// Prints a Markdown table with 95% confidence intervals. Each seed draws a table and runs a selection.
#[derive(Parser)]
struct Arguments {
    /// The kinds of table [default: all]
    #[arg(long, value_delimiter = ',')]
    tables: Vec<String>,
    /// Tables of each kind [default: 2 to 200, by kind]
    #[arg(long)]
    seeds: Option<u64>,
    #[arg(long, default_value_t = 0)]
    first_seed: u64,
    /// The rules to measure
    #[arg(long, value_delimiter = ',', default_values = ["default", "strict"], value_parser = ["default", "strict"])]
    rules: Vec<String>,
    /// The real Madelon, with its target last, in place of the generated one
    #[arg(long)]
    madelon: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Settings to try in place of the automatic ones")]
    settings: Overrides,
}

#[derive(clap::Args)]
struct Overrides {
    #[arg(long)]
    importance: Option<ImportanceChoice>,
    #[arg(long)]
    trees: Option<usize>,
    #[arg(long)]
    max_depth: Option<usize>,
    #[arg(long)]
    min_leaf: Option<usize>,
    #[arg(long)]
    cuts: Option<Cuts>,
    #[arg(long)]
    mtry: Option<Mtry>,
    #[arg(long)]
    tree_rows: Option<usize>,
    #[arg(long)]
    sample: Option<SampleChoice>,
    #[arg(long)]
    min_shadows: Option<usize>,
}

/// What one selection accepted.
struct Tally {
    relevant: usize,
    found: usize,
    noise: usize,
    trials: usize,
    seconds: f64,
}

fn main() -> Result<()> {
    let Arguments { tables, seeds, first_seed, rules, madelon, settings } = Arguments::parse();
    let selector = (Selector::new().threads(1).importance(settings.importance).trees(settings.trees))
        .max_depth(settings.max_depth)
        .min_leaf(settings.min_leaf)
        .cuts(settings.cuts)
        .mtry(settings.mtry)
        .tree_rows(settings.tree_rows)
        .sample(settings.sample)
        .min_shadows(settings.min_shadows);
    let real_madelon = madelon.as_deref().map(read_madelon).transpose()?;
    let names =
        if tables.is_empty() { STUDY.iter().map(|(name, _)| name.to_string()).collect() } else { tables };

    println!(
        "| Table | Rule | Runs | Runs that accept noise | Noise accepted | Relevant found | Trials | Seconds |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for name in &names {
        for rule in &rules {
            let strict = rule == "strict";
            let planned =
                STUDY.iter().find(|(kind, _)| kind == name).map(|(_, runs)| runs[usize::from(strict)]);
            let run = |seed: u64| {
                let data = match &real_madelon {
                    Some(data) if name == "madelon" => data.clone(),
                    _ => workload(name, seed)
                        .with_context(|| format!("no table is named {name}"))?
                        .data()
                        .build()?,
                };
                tally(&selector.clone().seed(seed).strict(strict), &data)
            };
            let seeds = Vec::from_iter(first_seed..first_seed + seeds.or(planned).unwrap_or(2).max(2));
            let tallies: Vec<Tally> =
                seeds.into_par_iter().with_max_len(1).map(run).collect::<Result<_>>()?;
            println!("| `{name}` | {rule} | {} |", summarise(&tallies)?.join(" | "));
        }
    }
    Ok(())
}

/// Its columns are named as the generated tables' are.
fn read_madelon(path: &Path) -> Result<Data> {
    let mut table = Dataset::real_madelon(path)?;
    for (index, name) in table.names.iter_mut().enumerate() {
        *name = format!("{}{index}", if table.relevant.contains(name) { "rel" } else { "noise" });
    }
    table.data()
}

fn tally(selector: &Selector, data: &Data) -> Result<Tally> {
    let start = Instant::now();
    let results = selector.select(data)?;
    let accepted = |kind: &str| {
        results.with_decision(Decision::Accepted).filter(|feature| feature.name.starts_with(kind)).count()
    };
    Ok(Tally {
        relevant: data.feature_names().filter(|name| name.starts_with("rel")).count(),
        found: accepted("rel"),
        noise: accepted("noise"),
        trials: results.trials,
        seconds: start.elapsed().as_secs_f64(),
    })
}

fn summarise(tallies: &[Tally]) -> Result<[String; 6]> {
    let column = |value: fn(&Tally) -> f64| tallies.iter().map(value).collect::<Vec<f64>>();
    let found = match tallies[0].relevant {
        0 => String::new(),
        relevant => format!("{} of {relevant}", mean_with_interval(&column(|tally| tally.found as f64))?),
    };
    Ok([
        tallies.len().to_string(),
        share_with_interval(tallies.iter().filter(|tally| tally.noise > 0).count(), tallies.len())?,
        mean_with_interval(&column(|tally| tally.noise as f64))?,
        found,
        format!("{:.0}", mean(&column(|tally| tally.trials as f64))),
        format!("{:.2}", mean(&column(|tally| tally.seconds))),
    ])
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// With Student's interval.
fn mean_with_interval(values: &[f64]) -> Result<String> {
    let (mean, count) = (mean(values), values.len() as f64);
    let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let half_width = StudentsT::new(0.0, 1.0, count - 1.0)?.inverse_cdf(0.975) * (variance / count).sqrt();
    Ok(if variance == 0.0 { format!("{mean}") } else { format!("{mean:.2} ± {half_width:.2}") })
}

/// With Clopper and Pearson's exact interval.
fn share_with_interval(count: usize, total: usize) -> Result<String> {
    let (yes, no) = (count as f64, (total - count) as f64);
    let low = if count == 0 { 0.0 } else { Beta::new(yes, no + 1.0)?.inverse_cdf(0.025) };
    let high = if count == total { 1.0 } else { Beta::new(yes + 1.0, no)?.inverse_cdf(0.975) };
    Ok(format!("{:.1}% ({:.0}–{:.0})", 100.0 * yes / total as f64, 100.0 * low, 100.0 * high))
}
