//! Evidence on columns that act together. A team's score is −ln p even far out in the tail, so Bonferroni's bound over
//! all teams takes the place of hundreds of shuffles.

use std::ops::Range;

use shadowsel_boruta::Evidence;
use shadowsel_scan::{Response, Screen, Screened};

use super::scanner::{Scanner, Task};
use crate::Error;

impl Scanner<'_> {
    /// From the score of each column's best team, the number of teams, and the number that hold a column.
    pub(super) fn of_teams(
        &self,
        task: Task,
        scores: &[f64],
        teams: f64,
        teams_of: impl Fn(usize) -> f64,
    ) -> Evidence {
        let scores = self.best_by_feature(scores);
        let bound = |teams: f64, score: f64| (teams.max(1.0) * (-score).exp()).min(1.0);
        let own = |((_, columns), &score): (&(u32, Range<usize>), &f64)| {
            bound(columns.clone().map(&teams_of).sum(), score)
        };
        let adjusted = scores.iter().map(|&score| bound(teams, score)).collect();
        let least_for_a_hit = (teams.max(1.0) / task.hit_level()).ln();
        Evidence::new(task.kind.as_str(), task.share, &scores, [[least_for_a_hit]], 100.0)
            .with_p_values(self.features.iter().zip(&scores).map(own).collect(), adjusted)
    }

    /// For each feature, the one that holds the partner of its best column.
    pub(super) fn partners(
        &self,
        scores: &[f64],
        partner: impl Fn(usize) -> Option<usize>,
    ) -> Vec<Option<u32>> {
        let best = |columns: &Range<usize>| columns.clone().max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        self.features.iter().map(|(_, columns)| self.owner(partner(best(columns)?)?)).collect()
    }

    pub(super) fn screened(
        &self,
        screen: Screen,
        response: &Response,
        task: Task,
    ) -> Result<Evidence, Error> {
        let Screened { best, teams, teams_a_column, .. } = screen.scan(&self.columns, response, task.seed)?;
        let scores = Vec::from_iter(best.iter().map(|team| team.as_ref().map_or(0.0, |team| team.score)));
        let partner = |column: usize| match best[column].as_ref()?.columns[..] {
            [first, second] => Some(first + second - column),
            _ => None,
        };
        let mut triples = Vec::from_iter(
            best.iter().flatten().filter(|it| it.columns.len() > 2 && it.score > teams_a_column.ln()),
        );
        triples.sort_by(|a, b| b.score.total_cmp(&a.score));
        triples.dedup();
        let owners =
            triples.iter().map(|team| team.columns.iter().filter_map(|&it| self.owner(it)).collect());
        let evidence = self.of_teams(task, &scores, teams, |_| teams_a_column);
        Ok(evidence.with_partners(self.partners(&scores, partner)).with_teams(owners.collect()))
    }
}
