//! A column that explains most of the target hides weaker ones. So the strong columns are modelled, and the others
//! are scanned against what that model leaves.

use shadowsel_boruta::Evidence;
use shadowsel_core::{Codes, Training};
use shadowsel_report::Evidence as EvidenceKind;
use shadowsel_resample::{Design, Term};
use shadowsel_scan::Response;

use super::scan::{FoundAlone, Scan};
use super::scanner::{STRONG, Scanner, Task, best_scan};
use crate::Error;
use crate::dataset::{Observations, term_of_codes};
use crate::helper_forest::out_of_bag_predictions;

/// These few shuffles show whether any column stands out. Only then are more worth their time.
const FIRST_SHUFFLES: usize = 63;
/// The scores of shuffles that are held at once.
const MOST_SCORES: usize = 1 << 20;
/// Bounds the model's time. Among so many strong columns, most are near copies or add little.
const MOST_MODELLED: usize = 200;

/// Under a design, so many strong columns count as covariates, each with a line of so many segments.
const MOST_ADJUSTED_FOR: usize = 10;
const SEGMENTS: usize = 3;
const ROWS_A_COEFFICIENT: usize = 10;

/// Each column against what the strong ones leave.
pub(super) struct Residuals;

impl Scan for Residuals {
    fn kind(&self) -> EvidenceKind {
        EvidenceKind::Residual
    }

    fn share(&self) -> f64 {
        0.06
    }

    fn run(&self, scanner: &Scanner, task: Task, alone: &FoundAlone) -> Result<Vec<Evidence>, Error> {
        let mut strong = scanner.strong_columns(&alone.evidence);
        strong.sort_by(|&a, &b| alone.scores[b].total_cmp(&alone.scores[a]));
        strong.truncate(MOST_MODELLED);
        // What the covariates explain is out of the outcomes already.
        let has_a_model = strong.len() + scanner.kept.len() > scanner.covariates.len();
        let has_others = strong.len() < scanner.columns.len();
        (has_a_model && has_others).then(|| scanner.beside(&strong, task)).into_iter().collect()
    }
}

impl Scanner<'_> {
    fn strong_columns(&self, evidence: &Evidence) -> Vec<usize> {
        let features = self.features.iter().zip(evidence.adjusted_p_values());
        features
            .filter(|(_, p_value)| **p_value <= STRONG)
            .flat_map(|((_, columns), _)| columns.clone())
            .collect()
    }

    fn beside(&self, strong: &[usize], task: Task) -> Result<Evidence, Error> {
        let modelled = strong.iter().map(|&column| self.modelled(column)).chain(self.kept.iter().copied());
        let (modelled, seed) = (Vec::from_iter(modelled), self.seed(0));
        let responses =
            self.outcomes.iter().map(|outcome| self.unexplained(outcome, &modelled, strong, seed));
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
            best_scan(&responses, |response| tests.scan(&columns, response, task.shuffles(shuffles, batch)))
        };
        let first = scan(FIRST_SHUFFLES, 0)?;
        let evidence = |more: &mut dyn Iterator<Item = shadowsel_scan::Scan>| {
            self.evidence(task, &first, more, in_place).with_hits_within(STRONG)
        };
        let glance = evidence(&mut std::iter::empty());
        let missing = self.shuffles_needed(task.share).saturating_sub(FIRST_SHUFFLES);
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
        strong: &[usize],
        seed: u64,
    ) -> Result<Response, Error> {
        let target = observations.relabel(self.plan.ranks_target)?;
        let data = Training::new(columns, &target.columns, target.weights.as_deref())?;
        let predictions = out_of_bag_predictions(&data, &observations.design, seed)?;
        let weights = observations.weights.as_deref();
        let design = self.adjusted_for(strong, &observations.design)?;
        Ok(observations.response.unexplained(&target.columns, &predictions, weights, &design)?)
    }

    /// The design with the strongest columns among its covariates. A column that goes with those is then tested by
    /// what it has of its own, as in a multiple regression. Independent rows leave such columns to the model.
    fn adjusted_for(&self, strong: &[usize], design: &Design) -> Result<Design, Error> {
        if !design.has_clusters() && design.cells().is_none() {
            return Ok(design.clone());
        }
        let mut room = design.rows() / ROWS_A_COEFFICIENT;
        let has_room = |term: &Term| room.checked_sub(term.degrees()).map(|left| room = left).is_some();
        let terms = strong.iter().map(|&column| term_of_codes(self.columns[column], SEGMENTS));
        Ok(design.clone().with_covariates(terms.take(MOST_ADJUSTED_FOR).filter(has_room))?)
    }
}
