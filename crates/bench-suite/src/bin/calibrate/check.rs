//! Pools the runs on tables where nothing is relevant, and holds each rule to its error rate.

use anyhow::{Result, ensure};

use crate::interval::Share;
use crate::rule::{LEVEL, Rule};

/// For each rule, the runs that accepted anything.
#[derive(Default)]
pub struct NullRuns(Vec<(Rule, Share)>);

impl NullRuns {
    pub fn add(&mut self, rule: Rule, runs: Share) {
        match self.0.iter_mut().find(|(known, _)| *known == rule) {
            Some((_, pool)) => {
                *pool = Share { count: pool.count + runs.count, total: pool.total + runs.total }
            }
            None => self.0.push((rule, runs)),
        }
    }

    pub fn print(&self) {
        if !self.0.is_empty() {
            println!(
                "## All null tables, pooled\n\n| Rule | Runs | Runs that accept anything |\n|---|--:|--:|"
            );
            self.0.iter().for_each(|(rule, runs)| println!("| {} | {} | {runs} |", rule.name(), runs.total));
        }
    }

    /// Fails if a rule's whole interval lies above the level. The baseline is not ours to answer for.
    pub fn check(&self) -> Result<()> {
        let ours = || self.0.iter().filter(|(rule, _)| *rule != Rule::RankTest);
        ensure!(ours().count() > 0, "--check needs a null table, and a rule other than rank-test");
        let too_often = ours().filter(|(_, runs)| runs.interval().0 > LEVEL);
        let failures: Vec<String> =
            too_often.map(|(rule, runs)| format!("{} in {runs}", rule.name())).collect();
        ensure!(
            failures.is_empty(),
            "noise is accepted in more than {}% of runs on null tables: {}",
            100.0 * LEVEL,
            failures.join(", ")
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(rule: Rule, counts_of_50: &[usize]) -> bool {
        let mut runs = NullRuns::default();
        counts_of_50.iter().for_each(|&count| runs.add(rule, Share { count, total: 50 }));
        runs.check().is_ok()
    }

    #[test]
    fn only_a_significant_excess_of_the_pool_fails() {
        assert!(passes(Rule::Default, &[0, 0]));
        assert!(passes(Rule::Default, &[10, 0]));
        assert!(!passes(Rule::Default, &[6, 5]));
    }

    #[test]
    fn a_check_of_nothing_fails() {
        assert!(!passes(Rule::Default, &[]));
        assert!(!passes(Rule::RankTest, &[0]));
    }
}
