//! What all scans share: the columns, the rows, and the way from a scan's scores to a selection's evidence.

use std::ops::Range;

use shadowsel_boruta::{Evidence, SelectionError, Trial};
use shadowsel_core::{Codes, derive_seed};
use shadowsel_report::Evidence as Kind;
use shadowsel_scan::{Response, Scan};

use crate::Error;
use crate::dataset::{Observations, Table};
use crate::options::Plan;

/// The error rate is divided among the kinds of evidence, and the model gets what these leave.
pub(crate) struct Shares;

impl Shares {
    /// Most relevant columns show alone, and this much keeps nearly all the power of a plain rank test.
    pub const ALONE: f64 = 0.7;
    /// Each round has this much.
    pub const RESIDUAL: f64 = 0.03;
    pub const PAIR: f64 = 0.04;
    /// The least that is left. With less, 100 trials could not make a lone discovery at 5%.
    pub const MODEL: f64 = 0.2;
}

/// A feature is strong on some evidence if its p-value, adjusted for testing all features, is at most this. Only
/// strong ones earn hits against residuals or in pairs.
pub(super) const STRONG: f64 = 0.05;

/// Keeps the scans' seeds apart from the others of their trial.
const SCAN_STREAM: u64 = u64::MAX;

pub(crate) struct Scanner<'a> {
    pub(super) table: &'a Table,
    pub(super) plan: &'a Plan,
    pub(super) observations: &'a Observations,
    pub(super) response: Response,
    /// The tested columns, by their numbers in the table and as codes in the rows at hand.
    pub(super) numbers: Vec<usize>,
    pub(super) columns: Vec<&'a Codes>,
    pub(super) kept: Vec<&'a Codes>,
    /// The trial's features, and each one's part of the columns.
    pub(super) features: Vec<(u32, Range<usize>)>,
    seed: u64,
}

impl<'a> Scanner<'a> {
    /// `codes_of` gives a column's codes in the observed rows, which need not be the table's own.
    pub fn new(
        trial: &Trial,
        (table, plan): (&'a Table, &'a Plan),
        observations: &'a Observations,
        codes_of: impl Fn(usize) -> &'a Codes,
    ) -> Result<Self, Error> {
        let (mut numbers, mut features) = (Vec::new(), Vec::new());
        for &feature in trial.features() {
            let set = table.features.get(feature as usize).ok_or(SelectionError::Foreign(trial.index()))?;
            features.push((feature, numbers.len()..numbers.len() + set.columns.len()));
            numbers.extend(set.columns.clone());
        }
        let kept = (table.tested.len()..).zip(&table.kept).filter(|(_, kept)| !kept.codes.is_constant());
        let Observations { response, weights, design } = observations;
        Ok(Self {
            table,
            plan,
            observations,
            response: Response::new(response.columns(), weights.as_deref(), design)?,
            columns: numbers.iter().map(|&number| codes_of(number)).collect(),
            kept: kept.map(|(number, _)| codes_of(number)).collect(),
            numbers,
            features,
            seed: derive_seed(trial.seed(), SCAN_STREAM),
        })
    }

    pub(super) fn seed(&self, kind: Kind, part: usize) -> u64 {
        derive_seed(derive_seed(self.seed, kind as u64), part as u64)
    }

    /// The error rate that the run aims at.
    pub(super) fn level(&self) -> f64 {
        let rule = &self.plan.rule;
        rule.q_limit().unwrap_or(rule.alpha())
    }

    /// The shuffles without which evidence with this share could never make a lone discovery.
    pub(super) fn shuffles_needed(&self, share: f64) -> usize {
        /// Enough for an error rate of 0.001, and a bound on time and memory for any lower one.
        const MOST: usize = 2047;
        ((1.0 / (self.level() * share)).ceil() as usize).min(MOST)
    }

    /// A feature scores as its best column does.
    pub(super) fn by_feature(&self, by_column: &[f64]) -> Vec<f64> {
        let best = |columns: &Range<usize>| by_column[columns.clone()].iter().copied().fold(0.0, f64::max);
        self.features.iter().map(|(_, columns)| best(columns)).collect()
    }

    /// The evidence of a scan, whose scores `in_place` turns into one for each column.
    pub(super) fn evidence(
        &self,
        (kind, share): (Kind, f64),
        scan: &Scan,
        in_place: impl Fn(&[f64]) -> Vec<f64>,
    ) -> Evidence {
        let by_feature = |scores: &[f64]| self.by_feature(&in_place(scores));
        let shuffled: Vec<Vec<f64>> = scan.shuffled().iter().map(|scores| by_feature(scores)).collect();
        Evidence::new(
            kind.as_str(),
            share,
            &by_feature(scan.observed()),
            &shuffled,
            self.plan.rule.percentile(),
        )
    }
}
