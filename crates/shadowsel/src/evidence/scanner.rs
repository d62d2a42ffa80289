//! What all scans share: the columns, the rows, and the way from a scan's scores to a selection's evidence.

use std::ops::Range;

use rayon::prelude::*;
use shadowsel_boruta::{Evidence, SelectionError};
use shadowsel_core::{Codes, derive_seed};
use shadowsel_report::Evidence as EvidenceKind;
use shadowsel_scan::{Alone, Response, Scan, ScanError, Shuffles, Sums};

use crate::Error;
use crate::dataset::{Observations, Table};
use crate::options::Plan;

/// What one scan is given.
#[derive(Clone, Copy)]
pub(super) struct Task {
    pub kind: EvidenceKind,
    /// Its part of the error rate.
    pub share: f64,
    pub seed: u64,
}

impl Task {
    /// One of so many pieces of evidence that divide the share.
    pub fn one_of(self, pieces: usize) -> Self {
        Self { share: self.share / pieces as f64, ..self }
    }

    /// The adjusted p-value up to which a minor kind of evidence earns hits. Each kind is one more chance for a lucky
    /// feature to be left tentative.
    pub fn hit_level(self) -> f64 {
        STRONG.min(self.share)
    }

    pub fn shuffles(self, count: usize, part: usize) -> Shuffles {
        Shuffles::new(count, derive_seed(self.seed, part as u64))
    }
}

/// A feature is strong on some evidence if its p-value, adjusted for testing all features, is at most this.
pub(super) const STRONG: f64 = 0.05;

/// Where shuffles are too few, p-values go on beyond them. A score is −ln p, so its excess over any level should have a
/// mean of 1. Twice that allows for a tail that is heavier than it should be.
pub(super) const MEAN_EXCESS: f64 = 2.0;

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
    /// The kept columns that vary, with the covariates among them, and the covariates alone.
    pub(super) kept: Vec<&'a Codes>,
    pub(super) covariates: Vec<&'a Codes>,
    /// The table's own rows choose the columns' ranges, so that all parts of a partitioned one agree on them.
    pub(super) tests: Alone,
    /// The trial's features, and each one's part of the columns.
    pub(super) features: Vec<(u32, Range<usize>)>,
    /// The sums of all other rows of a partitioned table, which the test of columns alone takes in.
    pub other_rows: Option<Sums>,
    seed: u64,
}

/// Each column's best score against any of the responses, of which there is at least one.
pub(super) fn best_scan(
    responses: &[Response],
    scan: impl Fn(&Response) -> Result<Scan, ScanError>,
) -> Result<Scan, ScanError> {
    responses[1..].iter().try_fold(scan(&responses[0])?, |best, response| Ok(best.best_of(&scan(response)?)))
}

impl<'a> Scanner<'a> {
    /// `codes_of` gives a column's codes in the observed rows, which need not be the table's own.
    pub fn new(
        (tested, seed): (&[u32], u64),
        (table, plan): (&'a Table, &'a Plan),
        outcomes: Vec<&'a Observations>,
        codes_of: impl Fn(usize) -> &'a Codes,
    ) -> Result<Self, Error> {
        let (mut numbers, mut features) = (Vec::new(), Vec::new());
        for &feature in tested {
            let set = table.features.get(feature as usize).ok_or(SelectionError::Foreign(0))?;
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
            covariates: (kept.clone().filter(|(_, kept)| table.roles.adjust.contains(&kept.name)))
                .map(|(number, _)| codes_of(number))
                .collect(),
            kept: kept.map(|(number, _)| codes_of(number)).collect(),
            tests: Alone::new(&Vec::from_iter(numbers.iter().map(|&number| &table.column(number).codes))),
            numbers,
            features,
            other_rows: None,
            seed: derive_seed(seed, SCAN_STREAM),
        })
    }

    pub(super) fn rows(&self) -> usize {
        self.outcomes[0].rows()
    }

    /// The columns that a screen could cut in two, at most.
    pub(super) fn dense_columns(&self) -> usize {
        self.columns.iter().filter(|codes| codes.sparse().is_none()).count()
    }

    /// A column's codes for a model. Covariates need a whole table, so its rows are those at hand.
    pub(super) fn modelled(&self, column: usize) -> &'a Codes {
        self.table.column(self.numbers[column]).own_part.as_ref().unwrap_or(self.columns[column])
    }

    /// Each column's score alone, as far as the fewest shuffles tell.
    pub(super) fn glance(&self) -> Result<Vec<f64>, Error> {
        let scan =
            |response: &Response| self.tests.scan(&self.columns, response, Shuffles::new(0, self.seed(0)));
        Ok(best_scan(&self.responses, scan)?.observed().to_vec())
    }

    /// The feature that holds a column. A covariate is in none.
    pub(super) fn owner(&self, column: usize) -> Option<u32> {
        self.features.get(self.features.partition_point(|(_, it)| it.end <= column)).map(|it| it.0)
    }

    /// Stream 0 is for models, and the others are the scans'.
    pub(super) fn seed(&self, stream: usize) -> u64 {
        derive_seed(self.seed, stream as u64)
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
        Task { kind, share, .. }: Task,
        mut scans: impl Iterator<Item = Result<Scan, ScanError>>,
        in_place: impl Fn(&[f64]) -> Vec<f64> + Sync,
    ) -> Result<Evidence, Error> {
        let first = scans.next().expect("there is a scan")?;
        // A score is −ln p, so this is Bonferroni's correction for a set's number of columns.
        let handicaps: Vec<f64> = self.features.iter().map(|(_, it)| (it.len() as f64).ln()).collect();
        let by_feature = |scores: &[f64]| -> Vec<f64> {
            let mut best = in_place(scores);
            if self.table.has_sets() {
                best = self.best_by_feature(&best);
                best.iter_mut().zip(&handicaps).for_each(|(score, handicap)| *score -= handicap);
            }
            best
        };
        let of_scan =
            |scan: &Scan| -> Vec<_> { scan.shuffled().par_iter().map(|it| by_feature(it)).collect() };
        // The same columns and rows passed every check in the first.
        let more = scans.flatten().flat_map(|scan| of_scan(&scan));
        let shuffled = of_scan(&first).into_iter().chain(more);
        Ok(Evidence::new(
            kind.as_str(),
            share,
            &by_feature(first.observed()),
            shuffled,
            self.plan.rule.percentile(),
        ))
    }
}
