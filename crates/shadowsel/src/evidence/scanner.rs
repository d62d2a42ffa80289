//! What all scans share: the columns, the rows, and the way from a scan's scores to a selection's evidence.

use std::ops::Range;

use rayon::prelude::*;
use shadowsel_boruta::{Evidence, SelectionError, Trial};
use shadowsel_core::{Codes, derive_seed};
use shadowsel_report::Evidence as Kind;
use shadowsel_scan::{Alone, Response, Scan, ScanError};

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
    /// The rows at hand for each outcome, of which there is at least one, and what the scans make of each.
    pub(super) outcomes: Vec<&'a Observations>,
    pub(super) responses: Vec<Response>,
    /// The tested columns, by their numbers in the table and as codes in the rows at hand.
    pub(super) numbers: Vec<usize>,
    pub(super) columns: Vec<&'a Codes>,
    pub(super) kept: Vec<&'a Codes>,
    /// The table's own rows choose the columns' ranges, so that all parts of a partitioned one agree on them.
    pub(super) tests: Alone,
    /// The trial's features, and each one's part of the columns.
    pub(super) features: Vec<(u32, Range<usize>)>,
    seed: u64,
}

/// Each column's best score against any of the responses, of which there is at least one.
pub(super) fn best_scan(
    responses: &[Response],
    scan: impl Fn(&Response) -> Result<Scan, ScanError>,
) -> Result<Scan, ScanError> {
    responses[1..]
        .iter()
        .try_fold(scan(&responses[0])?, |best, response| Ok(best.best_of(&scan(response)?, 0.0)))
}

impl<'a> Scanner<'a> {
    /// `codes_of` gives a column's codes in the observed rows, which need not be the table's own.
    pub fn new(
        trial: &Trial,
        (table, plan): (&'a Table, &'a Plan),
        outcomes: Vec<&'a Observations>,
        codes_of: impl Fn(usize) -> &'a Codes,
    ) -> Result<Self, Error> {
        let (mut numbers, mut features) = (Vec::new(), Vec::new());
        for &feature in trial.features() {
            let set = table.features.get(feature as usize).ok_or(SelectionError::Foreign(trial.index()))?;
            features.push((feature, numbers.len()..numbers.len() + set.columns.len()));
            numbers.extend(set.columns.clone());
        }
        let kept = (table.tested.len()..).zip(&table.kept).filter(|(_, kept)| !kept.codes.is_constant());
        let scanned = |it: &&Observations| it.response.scanned(it.weights.as_deref(), &it.design);
        Ok(Self {
            table,
            plan,
            responses: outcomes.iter().map(scanned).collect::<Result<_, _>>()?,
            outcomes,
            columns: numbers.iter().map(|&number| codes_of(number)).collect(),
            kept: kept.map(|(number, _)| codes_of(number)).collect(),
            tests: Alone::new(&Vec::from_iter(numbers.iter().map(|&number| &table.column(number).codes))),
            numbers,
            features,
            seed: derive_seed(trial.seed(), SCAN_STREAM),
        })
    }

    pub(super) fn rows(&self) -> usize {
        self.outcomes[0].rows()
    }

    /// A column's codes for a model or a pair. Covariates need a whole table, so its rows are those at hand.
    pub(super) fn modelled(&self, column: usize) -> &'a Codes {
        self.table.column(self.numbers[column]).own_part.as_ref().unwrap_or(self.columns[column])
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

    /// The score of each feature's best column.
    pub(super) fn best_by_feature(&self, by_column: &[f64]) -> Vec<f64> {
        let best = |columns: &Range<usize>| by_column[columns.clone()].iter().copied().fold(0.0, f64::max);
        self.features.iter().map(|(_, columns)| best(columns)).collect()
    }

    /// The evidence of scans of the same columns under different shuffles, of which there is at least one.
    /// `in_place` turns a scan's scores into one for each column.
    pub(super) fn evidence(
        &self,
        (kind, share): (Kind, f64),
        first: &Scan,
        more: impl Iterator<Item = Scan>,
        in_place: impl Fn(&[f64]) -> Vec<f64> + Sync,
    ) -> Evidence {
        // A score is −ln p, so this is Bonferroni's correction for a set's number of columns.
        let handicaps: Vec<f64> = self.features.iter().map(|(_, it)| (it.len() as f64).ln()).collect();
        let by_feature = |scores: &[f64]| -> Vec<f64> {
            let mut best = in_place(scores);
            if self.table.roles.has_sets {
                best = self.best_by_feature(&best);
                best.iter_mut().zip(&handicaps).for_each(|(score, handicap)| *score -= handicap);
            }
            best
        };
        let of_scan =
            |scan: &Scan| -> Vec<_> { scan.shuffled().par_iter().map(|it| by_feature(it)).collect() };
        let shuffled = of_scan(first).into_iter().chain(more.flat_map(|scan| of_scan(&scan)));
        Evidence::new(
            kind.as_str(),
            share,
            &by_feature(first.observed()),
            shuffled,
            self.plan.rule.percentile(),
        )
    }
}
