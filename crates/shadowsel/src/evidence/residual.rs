//! A column that explains most of the target hides weaker ones. So the strong columns are modelled, and the others
//! are scanned against what that model leaves.

use shadowsel_boruta::Evidence;
use shadowsel_core::{Codes, Training};
use shadowsel_forest::{Forest, Learner};
use shadowsel_report::Evidence as Kind;
use shadowsel_scan::{Alone, Response, Shuffles};

use super::scanner::{STRONG, Scanner, Shares, best_scan};
use crate::Error;
use crate::dataset::Observations;
use crate::models::out_of_bag;

/// The columns that the first round finds may in turn hide others.
const ROUNDS: usize = 2;
/// These few shuffles show whether any column stands out. Only then are more worth their time.
const FIRST_SHUFFLES: usize = 63;
/// Bounds the model's time. Among so many strong columns, most are near copies or add little.
const MOST_MODELLED: usize = 200;

impl Scanner<'_> {
    /// A round of evidence for as long as there are new strong features. `scores` are those of the columns alone.
    pub(super) fn residuals(&self, alone: &Evidence, scores: &[f64]) -> Result<Vec<Evidence>, Error> {
        let mut strong = self.strong_columns(alone);
        strong.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        strong.truncate(MOST_MODELLED);
        let (mut rounds, mut has_news) = (Vec::new(), strong.len() + self.kept.len() > 0);
        while has_news && rounds.len() < ROUNDS && strong.len() < self.columns.len() {
            let evidence = self.round(&strong, rounds.len())?;
            let found = self.strong_columns(&evidence);
            has_news = !found.is_empty();
            strong.extend(found.into_iter().take(MOST_MODELLED));
            rounds.push(evidence);
        }
        Ok(rounds)
    }

    fn strong_columns(&self, evidence: &Evidence) -> Vec<usize> {
        let features = self.features.iter().zip(evidence.adjusted_p_values());
        features
            .filter(|(_, p_value)| **p_value <= STRONG)
            .flat_map(|((_, columns), _)| columns.clone())
            .collect()
    }

    fn round(&self, strong: &[usize], round: usize) -> Result<Evidence, Error> {
        let modelled = strong.iter().map(|&column| self.modelled(column)).chain(self.kept.iter().copied());
        let (modelled, seed) = (Vec::from_iter(modelled), self.seed(Kind::Model, round));
        let responses = self.outcomes.iter().map(|outcome| self.unexplained(outcome, &modelled, seed));
        let responses: Vec<Response> = responses.collect::<Result<_, _>>()?;
        let others: Vec<usize> = (0..self.columns.len()).filter(|column| !strong.contains(column)).collect();
        let columns: Vec<&Codes> = others.iter().map(|&column| self.columns[column]).collect();
        let in_place = |scores: &[f64]| {
            let mut all = vec![0.0; self.columns.len()];
            others.iter().zip(scores).for_each(|(&column, &score)| all[column] = score);
            all
        };
        let tests = Alone::new(&columns);
        let evidence = |shuffles: usize| -> Result<Evidence, Error> {
            let shuffles = Shuffles::new(shuffles, self.seed(Kind::Residual, round));
            let scan = best_scan(&responses, |response| tests.scan(&columns, response, shuffles))?;
            Ok(self.evidence((Kind::Residual, Shares::RESIDUAL), &scan, in_place).with_hits_within(STRONG))
        };
        let first = evidence(FIRST_SHUFFLES)?;
        let needed = self.shuffles_needed(Shares::RESIDUAL);
        if needed <= FIRST_SHUFFLES || self.strong_columns(&first).is_empty() {
            Ok(first)
        } else {
            evidence(needed)
        }
    }

    /// The target less its out-of-bag prediction from these columns.
    fn unexplained(
        &self,
        observations: &Observations,
        columns: &[&Codes],
        seed: u64,
    ) -> Result<Response, Error> {
        let target = observations.relabel(self.plan.ranks_target)?;
        let data = Training::new(columns, &target.columns, target.weights.as_deref())?;
        let fitted = forest(observations.rows(), columns.len()).fit(&data, &observations.design, seed)?;
        let (predictions, weights) = (out_of_bag(&fitted, &data), observations.weights.as_deref());
        Ok(observations.response.unexplained(&target.columns, &predictions, weights, &observations.design)?)
    }
}

/// Random thresholds make a smooth model, which leaves less of a strong column's effect behind.
fn forest(rows: usize, columns: usize) -> Forest {
    const MOST_TREE_ROWS: usize = 20_000;
    /// Every row goes down the trees that have not seen it, so long tables get fewer.
    const ROWS_TIMES_TREES: usize = 400_000;
    const ROWS_A_LEAF_ROW: usize = 400;
    const MOST_TRIED: usize = 32;
    let tree_rows = rows.min(MOST_TREE_ROWS);
    Forest::random()
        .with_cuts(Some(1))
        .with_trees((ROWS_TIMES_TREES / rows).clamp(20, 300))
        .with_tree_rows(tree_rows)
        .with_min_leaf((tree_rows / ROWS_A_LEAF_ROW).clamp(1, 20))
        .with_mtry(columns.min(MOST_TRIED))
}
