//! The rules that the study compares, and what one of them accepts on one table.

use std::collections::HashSet;
use std::time::Instant;

use anyhow::Result;
use shadowsel::{Decision, Selector};
use shadowsel_bench_suite::Structure;

use crate::case::{Case, Truth};
use crate::rank_test;

/// The error rate that every rule aims at.
pub const LEVEL: f64 = 0.05;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Rule {
    /// The rule that needs no flag
    Default,
    /// --strict
    Strict,
    /// --fdr 0.05
    Fdr,
    /// The baseline: a rank test of each column, with Bonferroni's correction
    RankTest,
}

/// What one selection accepted.
pub struct Tally {
    pub accepted: usize,
    pub found: usize,
    pub noise: usize,
    pub meets_expectation: bool,
    pub trials: usize,
    pub seconds: f64,
}

impl Rule {
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::Strict => "strict",
            Self::Fdr => "fdr",
            Self::RankTest => "rank-test",
        }
    }

    /// The rank test takes rows to be independent and of equal weight, and knows one plain target.
    pub fn applies_to(self, case: &Case) -> bool {
        self != Self::RankTest
            || (matches!(case.structure, Structure::Independent) && case.question.is_plain())
    }

    pub fn tally(self, selector: Selector, case: &Case) -> Result<Tally> {
        let data = case.data()?;
        let select = |selector: Selector| -> Result<(Vec<String>, usize)> {
            let results = selector.select(&data)?;
            let names = results.with_decision(Decision::Accepted).map(|feature| feature.name.clone());
            Ok((names.collect(), results.trials))
        };
        let start = Instant::now();
        let (names, trials) = match self {
            Self::Default => select(selector)?,
            Self::Strict => select(selector.strict(true))?,
            Self::Fdr => select(selector.fdr(LEVEL))?,
            Self::RankTest => (rank_test::accepted(case, !data.classes().is_empty(), LEVEL), 0),
        };
        let seconds = start.elapsed().as_secs_f64();

        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let lookup: HashSet<&str> = names.iter().copied().collect();
        let accepted = Vec::from_iter(case.features().into_iter().filter(|(name, _)| lookup.contains(name)));
        Ok(Tally {
            accepted: names.len(),
            found: accepted.iter().filter(|feature| feature.1 == Truth::Relevant).count(),
            noise: accepted.iter().filter(|feature| feature.1 == Truth::Noise).count(),
            meets_expectation: case.expectation.is_some_and(|expectation| expectation.is_met_by(&names)),
            trials,
            seconds,
        })
    }
}
