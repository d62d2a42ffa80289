//! Columns that follow a pattern along the rows: what a file is sorted by, an experiment's factors, the day of the week.
//!
//! Such a *key* gives the target a memory by its effect alone. It has no ups and downs of its own for a whitened test to
//! go by, so it is tested by least squares.

use rayon::prelude::*;
use shadowsel_core::Codes;
use shadowsel_scan::dependence::{
    Grouping, acts_beyond_errors, column_contrasts, column_scores, dot, less_effects, residuals,
};

use super::labels::grouping_by;
use super::order::Order;
use super::rows::{Rows, has_memory};
use crate::dataset::{BinnedColumn, Reading, Table, is_called_id};

/// A pattern shows in the first rows, and a table with more keys than this is no experiment.
const ROWS_LOOKED_AT: usize = 2000;
const MOST_KEYS: usize = 24;
/// With so few values, even numbers may be labels, in any order.
const FEW_VALUES: usize = 12;

pub(super) struct Key<'a> {
    pub column: &'a BinnedColumn,
    values: usize,
    /// The runs of equal values.
    runs: usize,
    /// Labels may come twice over, if they were sorted within something else.
    is_sorted: bool,
}

impl<'a> Key<'a> {
    pub fn all(table: &'a Table, order: &Order) -> Vec<Self> {
        let columns = Vec::from_iter(table.columns().filter(|column| column.codes.sparse().is_none()));
        let mut keys: Vec<Self> =
            columns.into_par_iter().filter_map(|column| Self::of(column, order)).collect();
        keys.sort_by_key(|key| !key.is_sorted);
        keys.truncate(MOST_KEYS);
        keys
    }

    fn of(column: &'a BinnedColumn, order: &Order) -> Option<Self> {
        // A measurement with many values is a key only if it is sorted, which its first few rows mostly rule out.
        let mut few = order.first(4 * FEW_VALUES, column.codes.cells());
        if !column.codes.is_categorical() && !is_monotone(&few) {
            few.sort_unstable();
            if few.chunk_by(u8::eq).count() > FEW_VALUES {
                return None;
            }
        }
        let first = order.first(ROWS_LOOKED_AT, column.codes.cells());
        if !is_predictable(&first) && !is_monotone(&first) {
            return None;
        }
        let cells = order.of(column.codes.cells());
        let (values, runs) =
            (column.codes.counts().iter().filter(|&&rows| rows > 0).count(), cells.chunk_by(u8::eq).count());
        let are_labels = column.codes.is_categorical() || values <= FEW_VALUES;
        let is_sorted = is_monotone(&cells) || (are_labels && runs <= 2 * values && 4 * runs <= cells.len());
        (values > 1 && (is_sorted || values <= FEW_VALUES)).then_some(Self {
            column,
            values,
            runs,
            is_sorted,
        })
    }

    /// The levels of a key that comes only once would fit any slow drift, and leave errors that are too small.
    fn repeats(&self) -> bool {
        self.runs >= 2 * self.values
    }

    /// Whether it is a measurement that stays the same for a while. A cycle may be the calendar's.
    pub fn is_a_slow_measurement(&self) -> bool {
        (self.is_sorted || 3 * self.runs < self.column.codes.rows()) && !is_a_clock(self.column)
    }
}

/// What the measurements that the rows are sorted by leave of a target.
pub(super) fn less_sorted_keys(keys: &[Key], target: &[f64]) -> Vec<f64> {
    let sorted = keys.iter().filter(|key| key.is_sorted && key.is_a_slow_measurement());
    less_effects(&Vec::from_iter(sorted.map(|key| &key.column.codes)), target.to_vec())
}

/// The keys whose effect is no chance likeness. Those that the rows are sorted by need only leave the targets white.
pub(super) fn proven<'a>(rows: &Rows<'a>, order: &Order, keys: Vec<Key<'a>>) -> Vec<Key<'a>> {
    /// The other factors of a balanced design correlate with a key less than this. Their effects are no part of its errors.
    const ORTHOGONAL: f64 = 0.05;
    let is_all_sorting =
        !rows.targets_and_errors().any(|target| has_memory(&order.of(&less_sorted_keys(&keys, target))));
    let scores: Vec<Vec<f64>> = keys.iter().map(|key| column_scores(&key.column.codes)).collect();
    let acts = |(key, own): (&Key, &Vec<f64>)| {
        let others = keys.iter().zip(&scores).filter(|(it, _)| it.repeats() || it.values <= 3);
        let others = others.filter(|(_, scores)| dot(own, scores).abs() < ORTHOGONAL * own.len() as f64);
        let others: Vec<&Codes> = others.map(|(it, _)| &it.column.codes).collect();
        rows.targets.iter().map(|target| less_effects(&others, target.clone())).any(|target| {
            let errors = key.repeats().then(|| less_effects(&[&key.column.codes], target.clone()));
            column_contrasts(&key.column.codes).iter().any(|contrast| {
                let errors = errors.clone().unwrap_or_else(|| residuals(&target, &contrast.values));
                acts_beyond_errors(&order.of(&contrast.values), &order.of(&target), &order.of(&errors))
            })
        })
    };
    let is_proven = |pair: (&Key, _)| {
        (is_all_sorting && pair.0.is_sorted && pair.0.is_a_slow_measurement()) || acts(pair)
    };
    let flags: Vec<bool> = keys.par_iter().zip(&scores).map(is_proven).collect();
    keys.into_iter().zip(flags).filter_map(|(key, is_proven)| is_proven.then_some(key)).collect()
}

fn is_monotone(cells: &[u8]) -> bool {
    let present = || cells.iter().filter(|&&code| code != Codes::MISSING);
    present().is_sorted() || present().rev().is_sorted()
}

/// Whether what followed the last four codes before, or else the last code again, is a far better guess than chance.
fn is_predictable(cells: &[u8]) -> bool {
    let (mut followers, mut counts, mut misses) = ([None; 4093], [0.0; 256], 0.0);
    for window in cells.windows(5) {
        let follower =
            &mut followers[u32::from_le_bytes([window[0], window[1], window[2], window[3]]) as usize % 4093];
        misses += f64::from(follower.replace(window[4]).unwrap_or(window[3]) != window[4]);
        counts[usize::from(window[4])] += 1.0;
    }
    let rows: f64 = counts.iter().sum();
    misses < 0.6 * (rows - dot(&counts, &counts) / rows)
}

/// A date, an ID or a counter, or a column such as the year, with many values that each have about as many rows.
fn is_a_clock(column: &BinnedColumn) -> bool {
    const FEWEST_TICKS: usize = 8;
    let is_even = |ticks: Grouping| ticks.effective_count() > 0.9 * ticks.count() as f64;
    matches!(column.reading, Reading::Dates)
        || column.looks_like_id
        || is_called_id(&column.name)
        || (!column.reading.has_fractions() && grouping_by(column, FEWEST_TICKS).is_some_and(is_even))
}
