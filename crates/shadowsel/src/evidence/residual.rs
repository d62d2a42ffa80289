//! A column that explains most of the target hides weaker ones. So the strong columns are modelled, and the others
//! are scanned against what that model leaves.

use shadowsel_boruta::Evidence;
use shadowsel_core::{Codes, Training};
use shadowsel_forest::{Forest, Learner};
use shadowsel_report::Evidence as Kind;
use shadowsel_scan::{Response, Scan, Shuffles};

use super::scanner::{STRONG, Scanner, Shares, best_scan};
use crate::Error;
use crate::dataset::Observations;
use crate::models::out_of_bag;
use crate::options::MOST_LEAF_VALUES;

/// The columns that the first round finds may in turn hide others.
const ROUNDS: usize = 2;
/// These few shuffles show whether any column stands out. Only then are more worth their time.
const FIRST_SHUFFLES: usize = 63;
/// The scores of shuffles that are held at once.
const MOST_SCORES: usize = 1 << 20;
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
        let tests = self.tests.subset(&others);
        let scan = |shuffles: usize, batch: usize| {
            let shuffles = Shuffles::new(shuffles, self.seed(Kind::Residual, batch * ROUNDS + round));
            best_scan(&responses, |response| tests.scan(&columns, response, shuffles))
        };
        let first = scan(FIRST_SHUFFLES, 0)?;
        let evidence = |more: &mut dyn Iterator<Item = Scan>| {
            self.evidence((Kind::Residual, Shares::RESIDUAL), &first, more, in_place).with_hits_within(STRONG)
        };
        let glance = evidence(&mut std::iter::empty());
        let missing = self.shuffles_needed(Shares::RESIDUAL).saturating_sub(FIRST_SHUFFLES);
        if missing == 0 || self.strong_columns(&glance).is_empty() {
            return Ok(glance);
        }
        let at_once = (MOST_SCORES / columns.len().max(1)).max(FIRST_SHUFFLES);
        let batches = (0..missing).step_by(at_once).map(|done| at_once.min(missing - done)).zip(1..);
        let again = |(shuffles, batch)| scan(shuffles, batch).expect("the same columns were scanned before");
        Ok(evidence(&mut batches.map(again)))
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
        let fitted = forest(observations.rows(), columns.len(), target.columns.outputs()).fit(
            &data,
            &observations.design,
            seed,
        )?;
        let (predictions, weights) = (out_of_bag(&fitted, &data), observations.weights.as_deref());
        Ok(observations.response.unexplained(&target.columns, &predictions, weights, &observations.design)?)
    }
}

/// Random thresholds make a smooth model, which leaves less of a strong column's effect behind.
fn forest(rows: usize, columns: usize, outputs: usize) -> Forest {
    const MOST_TREE_ROWS: usize = 20_000;
    /// Every row goes down the trees that have not seen it, so long tables get fewer.
    const ROWS_TIMES_TREES: usize = 400_000;
    const ROWS_A_LEAF_ROW: usize = 400;
    const MOST_TRIED: usize = 32;
    let (tree_rows, trees) = (rows.min(MOST_TREE_ROWS), (ROWS_TIMES_TREES / rows).clamp(20, 300));
    let affordable_leaf = (trees * tree_rows * outputs).div_ceil(MOST_LEAF_VALUES);
    Forest::random()
        .with_cuts(Some(1))
        .with_trees(trees)
        .with_tree_rows(tree_rows)
        .with_min_leaf((tree_rows / ROWS_A_LEAF_ROW).clamp(1, 20).max(affordable_leaf))
        .with_mtry(columns.min(MOST_TRIED))
}
