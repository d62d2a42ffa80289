use std::sync::Arc;

use shadowsel_core::{DataError, Target};
use shadowsel_report::Task;
use shadowsel_resample::{Design, Term};
use shadowsel_scan::{Response as Scanned, ScanError, normal_scores};

use super::hazard::{self, ByThird, Counts};
use super::response::{Relabelled, Response};
use crate::strata::strata_of;
use crate::{Error, ScoreChoice};

/// A time that ended in the event, or was censored.
#[derive(Debug)]
pub(super) struct Survival {
    times: Target,
    events: Vec<bool>,
    entries: Option<Vec<f64>>,
    /// What covariates say of each row's risk.
    log_risks: Vec<f64>,
    counts: Vec<ByThird>,
}

impl Survival {
    pub fn new(
        (times, events, entries): (Target, Vec<bool>, Option<Vec<f64>>),
        log_risks: Vec<f64>,
        weights: Option<&[f64]>,
        design: &Design,
    ) -> Self {
        let values: Vec<f64> = (0..times.rows()).map(|row| times.value(row, 0)).collect();
        let strata = strata_of(design);
        let counts = hazard::counts((&values, &events, entries.as_deref()), &log_risks, weights, &strata);
        Self { times, events, entries, log_risks, counts }
    }

    fn with_risks(&self, more: &[f64], weights: Option<&[f64]>, design: &Design) -> Self {
        /// A model that extrapolates must not make a risk overflow.
        const MOST_LOG_RISK: f64 = 20.0;
        let sums = self.log_risks.iter().zip(more).map(|(a, b)| (a + b).clamp(-MOST_LOG_RISK, MOST_LOG_RISK));
        Self::new(
            (self.times.clone(), self.events.clone(), self.entries.clone()),
            sums.collect(),
            weights,
            design,
        )
    }

    fn totals(&self) -> impl Iterator<Item = Counts> {
        self.counts.iter().map(hazard::total)
    }
}

impl Response for Survival {
    fn task(&self) -> Task {
        Task::Survival
    }

    fn events(&self) -> Option<&[bool]> {
        Some(&self.events)
    }

    fn entries(&self) -> Option<&[f64]> {
        self.entries.as_deref()
    }

    fn event_counts(&self) -> Vec<[f64; 2]> {
        self.totals().map(|it| [it.observed, it.expected]).collect()
    }

    fn scores(&self) -> &'static [ScoreChoice] {
        &[ScoreChoice::Concordance]
    }

    fn columns(&self) -> &Target {
        &self.times
    }

    /// The rows keep the expected events that the whole table gave them.
    fn take(&self, rows: &[u32]) -> Arc<dyn Response> {
        fn taken<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
            rows.iter().map(|&row| values[row as usize]).collect()
        }
        Arc::new(Self {
            times: self.times.take(rows),
            events: taken(&self.events, rows),
            entries: self.entries.as_ref().map(|entries| taken(entries, rows)),
            log_risks: taken(&self.log_risks, rows),
            counts: taken(&self.counts, rows),
        })
    }

    /// With O observed and E expected events, a row has the value 2(O − E)/(O + E) and the weight (O + E)/2.
    ///
    /// A leaf's mean is then the same ratio for all its rows, which is close to their log hazard ratio, and a
    /// split's gain is close to the log-rank statistic. The mean of O − E itself would grow with the time at
    /// risk, and so make a column that moves only the censoring seem to interact with the real ones.
    fn plain(&self, weights: Option<&[f64]>) -> Relabelled {
        let relabelled = |(row, Counts { observed, expected }): (usize, Counts)| {
            let exposure = observed.midpoint(expected);
            let ratio = if exposure > 0.0 { (observed - expected) / exposure } else { 0.0 };
            (ratio, exposure * weights.map_or(1.0, |weights| weights[row]))
        };
        let (ratios, weights) = self.totals().enumerate().map(relabelled).unzip();
        Relabelled {
            columns: Target::numbers(ratios).expect("they lie from −2 to 2"),
            weights: Some(weights),
        }
    }

    /// Each stratum has had a hazard of its own from the start.
    fn relabel(&self, weights: Option<&[f64]>, _: &[usize]) -> Result<Relabelled, DataError> {
        Ok(self.plain(weights))
    }

    fn less(
        &self,
        _: usize,
        predictions: &[f64],
        weights: Option<&[f64]>,
        design: &Design,
    ) -> Result<Arc<dyn Response>, DataError> {
        Ok(Arc::new(self.with_risks(predictions, weights, design)))
    }

    fn scanned(&self, weights: Option<&[f64]>, design: &Design) -> Result<Scanned, ScanError> {
        let (observed, expected): (Vec<f64>, Vec<f64>) =
            self.totals().map(|it| (it.observed, it.expected)).unzip();
        Scanned::of_events(&observed, &expected, weights, design)
    }

    /// Hazards that cross show in the excess of events in the first third of follow-up, less that in the last. And a
    /// column that goes with the entry varies less among the rows at risk together than among all, which a shuffle
    /// would not allow for, so it is also tested by what the entry leaves of it.
    fn other_views(&self, weights: Option<&[f64]>, design: &Design) -> Result<Vec<Scanned>, Error> {
        const SEGMENTS: usize = 3;
        const FEWEST_ROWS: usize = 50;
        let contrast = |[early, _, late]: &ByThird| {
            let excess = |counts: &Counts| counts.observed - counts.expected;
            (excess(early) - excess(late), early.expected + late.expected)
        };
        let (contrasts, variances): (Vec<f64>, Vec<f64>) = self.counts.iter().map(contrast).unzip();
        let mut views = vec![Scanned::unranked(&contrasts, weights, design)?.with_variances(&variances)?];
        if let Some(entries) = self.entries.as_ref().filter(|entries| entries.len() >= FEWEST_ROWS) {
            let design =
                design.clone().with_covariates([Term::broken_line(&normal_scores(entries), SEGMENTS)])?;
            views.push(self.scanned(weights, &design)?);
        }
        Ok(views)
    }

    fn unexplained(
        &self,
        _: &Target,
        predictions: &[f64],
        weights: Option<&[f64]>,
        design: &Design,
    ) -> Result<Scanned, ScanError> {
        self.with_risks(predictions, weights, design).scanned(weights, design)
    }
}
