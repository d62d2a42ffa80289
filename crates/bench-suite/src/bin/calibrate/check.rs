//! Counts the runs that accept anything on tables where nothing is relevant, and holds them to the error rate.

use anyhow::{Result, ensure};

use crate::interval::Share;
use crate::rule::LEVEL;

/// For each kind of run, those that accepted anything.
#[derive(Default)]
pub struct NullRuns(Vec<(String, Share)>);

impl NullRuns {
    pub fn add(&mut self, kind: &str, runs: Share) {
        match self.0.iter_mut().find(|(known, _)| known == kind) {
            Some((_, pool)) => {
                *pool = Share { count: pool.count + runs.count, total: pool.total + runs.total }
            }
            None => self.0.push((kind.to_owned(), runs)),
        }
    }

    pub fn print(&self, heading: &str) {
        if !self.0.is_empty() {
            println!("## {heading}\n\n| Kind | Runs | Runs that accept anything |\n|---|--:|--:|");
            self.0.iter().for_each(|(kind, runs)| println!("| {kind} | {} | {runs} |", runs.total));
        }
    }

    /// Fails if the whole interval of any kind lies above the level.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.0.is_empty(), "--check needs a null table, and a rule other than rank-test");
        let too_often = self.0.iter().filter(|(_, runs)| runs.interval().0 > LEVEL);
        let failures: Vec<String> = too_often.map(|(kind, runs)| format!("{kind} in {runs}")).collect();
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

    fn passes(counts_of_50: &[(&str, usize)]) -> bool {
        let mut runs = NullRuns::default();
        counts_of_50.iter().for_each(|&(kind, count)| runs.add(kind, Share { count, total: 50 }));
        runs.check().is_ok()
    }

    #[test]
    fn only_a_significant_excess_of_a_kind_fails() {
        assert!(passes(&[("a", 0), ("a", 0)]));
        assert!(passes(&[("a", 10), ("a", 0)]));
        assert!(!passes(&[("a", 6), ("a", 5)]));
        assert!(!passes(&[("a", 10), ("b", 0)]));
    }

    #[test]
    fn a_check_of_nothing_fails() {
        assert!(!passes(&[]));
    }
}
