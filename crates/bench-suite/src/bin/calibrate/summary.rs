//! The rows of the study's Markdown tables.

use crate::case::{Case, Truth};
use crate::interval::{Share, mean, mean_with_interval};
use crate::rule::{Rule, Tally};

pub const HEADER: &str = "\
| Table | Rule | Runs | Runs that accept noise | Noise accepted | Noise share | Relevant found | Accepted | Trials | Seconds | Runs that accept |
|---|---|--:|--:|--:|--:|--:|--:|--:|--:|---|";

pub fn runs_with_noise(tallies: &[Tally]) -> Share {
    Share { count: tallies.iter().filter(|tally| tally.noise > 0).count(), total: tallies.len() }
}

/// `example` is any table of the kind. A cell is empty where nothing is known to fill it.
pub fn row(name: &str, rule: Rule, example: &Case, tallies: &[Tally]) -> String {
    let each = |value: fn(&Tally) -> f64| tallies.iter().map(value).collect::<Vec<f64>>();
    let count = |value: fn(&Tally) -> f64| mean_with_interval(&each(value), 2, "");
    let when = |is_known: bool, cell: String| if is_known { cell } else { String::new() };
    let (relevant, noise) = (example.count(Truth::Relevant), example.count(Truth::Noise));
    let is_null = example.is_null();
    let noise_shares = each(|tally| 100.0 * tally.noise as f64 / tally.accepted.max(1) as f64);
    let as_expected = tallies.iter().filter(|tally| tally.meets_expectation).count();
    let cells = [
        tallies.len().to_string(),
        when(noise > 0, runs_with_noise(tallies).to_string()),
        when(noise > 0, count(|tally| tally.noise as f64)),
        when(noise > 0 && !is_null, mean_with_interval(&noise_shares, 1, "%")),
        when(relevant > 0, format!("{} of {relevant}", count(|tally| tally.found as f64))),
        when(!is_null, count(|tally| tally.accepted as f64)),
        when(rule != Rule::RankTest, format!("{:.0}", mean(&each(|tally| tally.trials as f64)))),
        format!("{:.2}", mean(&each(|tally| tally.seconds))),
        example
            .expectation
            .map_or_else(String::new, |expected| format!("{}: {as_expected}", expected.describe())),
    ];
    format!("| `{name}` | {} | {} |", rule.name(), cells.join(" | "))
}
