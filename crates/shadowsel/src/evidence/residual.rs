//! A column that explains most of the target hides weaker ones. So the strong columns are modelled, and the others
//! are scanned against what that model leaves, and against its size.

use shadowsel_boruta::Evidence;
use shadowsel_core::{Codes, Training};
use shadowsel_report::{Evidence as EvidenceKind, Task as TargetKind};
use shadowsel_resample::{Design, Term};
use shadowsel_scan::{Alone, Response};

use super::scan::Scan;
use super::scanner::{MEAN_EXCESS, STRONG, Scanner, Task, best_scan};
use crate::dataset::{Observations, Relabelled, term_of_codes};
use crate::helper_forest::out_of_bag_predictions;
use crate::strata::has_small_strata;
use crate::{Error, budget};

/// With the real target, these few shuffles fill one batch. They show whether any column stands out, and only then are
/// more worth their time.
const FIRST_SHUFFLES: usize = 15;
const FEWEST_MORE_SHUFFLES: usize = 63;
const MOST_SHUFFLES: usize = 383;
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
    fn shares(&self) -> &'static [(EvidenceKind, f64)] {
        &[(EvidenceKind::Residual, 0.06), (EvidenceKind::Spread, 0.02)]
    }

    fn wants_a_glance(&self, _: &Scanner) -> bool {
        true
    }

    fn run(&self, scanner: &Scanner, tasks: &[Task], glance: &[f64]) -> Result<Vec<Evidence>, Error> {
        let least = ((glance.len() * scanner.responses.len()) as f64 / STRONG).ln();
        let mut strong = Vec::from_iter((0..glance.len()).filter(|&column| glance[column] >= least));
        strong.sort_by(|&a, &b| glance[b].total_cmp(&glance[a]));
        strong.truncate(MOST_MODELLED);
        let others = Vec::from_iter((0..glance.len()).filter(|column| !strong.contains(column)));
        if others.is_empty() {
            return Ok(Vec::new());
        }
        let (mut residuals, mut sizes) = (Vec::new(), Vec::new());
        for (outcome, observations) in scanner.table.outcomes.iter().zip(&scanner.outcomes) {
            let (target, weights) =
                (observations.relabel(scanner.plan.ranks_target)?, observations.weights.as_deref());
            let predictions = scanner.predictions(observations, &target, &strong)?;
            let design = scanner.adjusted_for(&strong, &observations.design)?;
            if let Some(predictions) = &predictions {
                residuals.push(observations.response.unexplained(
                    &target.columns,
                    predictions,
                    weights,
                    &design,
                )?);
            }
            // The spread of a class or an event follows from its chance, and two rows are equally far from their mean.
            let is_a_quantity =
                scanner.table.targets[outcome.target].response.task() == TargetKind::Regression;
            if is_a_quantity && !has_small_strata(&observations.strata()) {
                let mut left = target.values(0);
                left.iter_mut()
                    .zip(predictions.iter().flatten())
                    .for_each(|(value, prediction)| *value -= prediction);
                sizes.push(scanner.sizes(&left, weights, &design, &others)?);
            }
        }
        let scans = [(residuals, scanner.tests.subset(&others)), (sizes, scanner.spread_tests(&others))];
        let scans = scans.iter().zip(tasks).filter(|((responses, _), _)| !responses.is_empty());
        scans.map(|((responses, tests), &task)| scanner.beside(&others, tests, responses, task)).collect()
    }
}

impl Scanner<'_> {
    /// Scans the columns that are not strong.
    fn beside(
        &self,
        others: &[usize],
        tests: &Alone,
        responses: &[Response],
        task: Task,
    ) -> Result<Evidence, Error> {
        let columns: Vec<&Codes> = others.iter().map(|&column| self.columns[column]).collect();
        let in_place = |scores: &[f64]| {
            let mut all = vec![0.0; self.columns.len()];
            others.iter().zip(scores).for_each(|(&column, &score)| all[column] = score);
            all
        };
        let scan = |(shuffles, batch): (usize, usize)| {
            best_scan(responses, |response| tests.scan(&columns, response, task.shuffles(shuffles, batch)))
        };
        let first = self.evidence(task, std::iter::once(scan((FIRST_SHUFFLES, 0))), in_place)?;
        let beats_them_all = |&p_value: &f64| p_value <= 1.0 / (1 + FIRST_SHUFFLES) as f64;
        if !first.adjusted_p_values().iter().any(beats_them_all) {
            return Ok(first.with_hits_within(task.hit_level()));
        }
        let affordable = budget::RESIDUALS / columns.len() / (self.rows() + budget::ROWS_A_SCORE);
        let shuffles = affordable.clamp(FEWEST_MORE_SHUFFLES, MOST_SHUFFLES);
        let at_once = (MOST_SCORES / columns.len()).max(FEWEST_MORE_SHUFFLES);
        let batches = (0..shuffles).step_by(at_once).map(|done| at_once.min(shuffles - done)).zip(1..);
        // So few shuffles would leave even an overwhelming effect at the very limit of the error rate.
        Ok(self
            .evidence(task, batches.map(scan), in_place)?
            .with_exponential_tail(MEAN_EXCESS)
            .with_hits_within(task.hit_level()))
    }

    /// The target's out-of-bag prediction from the strong and the kept columns, if there are any but covariates. What
    /// those explain is out of the outcomes already.
    fn predictions(
        &self,
        observations: &Observations,
        target: &Relabelled,
        strong: &[usize],
    ) -> Result<Option<Vec<f64>>, Error> {
        let columns = Vec::from_iter(
            strong.iter().map(|&column| self.modelled(column)).chain(self.kept.iter().copied()),
        );
        if columns.len() == self.covariates.len() {
            return Ok(None);
        }
        let data = Training::new(&columns, &target.columns, target.weights.as_deref())?;
        Ok(Some(out_of_bag_predictions(&data, &observations.design, budget::RESIDUAL_FOREST, self.seed(0))?))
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
