//! Trials on a table that lies in partitions, of which only a sample is ever in one place.
//!
//! Each partition keeps its rows sorted by class. A trial's pool is drawn from across all of them,
//! knowing only how many rows of each class lie where, and is then gathered and scored.

use std::collections::HashMap;
use std::ops::Range;

use shadowsel_core::{Codes, Column, Random, Target, derive_seed};
use shadowsel_resample::Design;

use crate::dataset::{Observations, Table, numbered, plain_response, rows_with_weight};
use crate::trial::even_shares;
use crate::{Error, Role};

/// A class needs a row to be learnt from and one to be judged by.
const FEWEST_ROWS_A_CLASS: usize = 2;
/// A stratum that would have fewer rows in a pool leaves its shadows too little to exchange.
const FEWEST_ROWS_A_STRATUM: f64 = 8.0;

/// Bounds on a part of the table that one task scans. A cell takes a byte, and is copied thrice on its way there.
const MOST_CELLS_A_PART: usize = 1 << 25;
const MOST_ROWS_A_PART: usize = 500_000;
const FEWEST_ROWS_A_PART: usize = 10_000;
const FEWEST_GROUPS_A_PART: f64 = 64.0;

/// How many rows of each class each partition holds. Without classes, all rows are of one.
#[derive(Debug, Clone)]
pub struct Partitions(Vec<Vec<usize>>);

/// One partition's part of a pool.
#[derive(Debug, Clone, PartialEq)]
pub enum PartitionDraw {
    /// These ascending rows.
    Rows(Vec<u32>),
    /// The rows of those units whose hashes lie in a range, which [`PartitionDraw::hashed_rows`] finds.
    Hashed {
        /// What is drawn whole.
        unit: Unit,
        /// The part of the range from 0 to 1 that is taken.
        shares: Range<f64>,
        /// What makes all partitions choose the same groups or strata.
        seed: u64,
    },
}

/// Rows that must stay together when a table is dealt out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Unit {
    Row,
    Group,
    Stratum,
}

impl PartitionDraw {
    /// The rows of [`Self::Hashed`], given a number for each row's unit. That of a group or a stratum must be the
    /// same in all partitions.
    pub fn hashed_rows(shares: Range<f64>, seed: u64, units: &[u64]) -> Vec<u32> {
        let is_drawn =
            |unit: u64| shares.contains(&((derive_seed(seed, unit) >> 11) as f64 / (1_u64 << 53) as f64));
        (0..).zip(units).filter(|(_, unit)| is_drawn(**unit)).map(|(row, _)| row).collect()
    }
}

impl Partitions {
    /// From counts by partition and then class.
    pub fn new(counts: Vec<Vec<usize>>) -> Self {
        Self(counts)
    }

    pub(super) fn class_sizes(&self) -> Vec<f64> {
        let size = |class: usize| self.0.iter().map(|counts| counts[class]).sum::<usize>() as f64;
        (0..self.0.first().map_or(0, Vec::len)).map(size).collect()
    }

    /// Each partition's ascending rows in a draw of about `rows` without replacement. Every row of a class
    /// is as likely as any other, wherever it lies.
    pub fn draw(&self, rows: usize, balanced: bool, seed: u64) -> Vec<Vec<u32>> {
        let sizes = self.class_sizes();
        let share = rows as f64 / sizes.iter().sum::<f64>();
        let quotas =
            if balanced { even_shares(rows, &sizes) } else { sizes.iter().map(|it| it * share).collect() };
        let (mut random, mut drawn) = (Random::new(seed), vec![Vec::new(); self.0.len()]);
        for (class, (size, quota)) in sizes.into_iter().zip(quotas).enumerate() {
            let quota = (quota.ceil() as usize).max(FEWEST_ROWS_A_CLASS);
            let chosen = random.distinct_below(size as usize, quota);
            let mut first = 0;
            for (rows, counts) in drawn.iter_mut().zip(&self.0) {
                let start: usize = counts[..class].iter().sum();
                rows.extend(
                    chosen.range(first..first + counts[class]).map(|index| (start + index - first) as u32),
                );
                first += counts[class];
            }
        }
        drawn
    }

    /// A trial's pool. `sample` stands for the table, and tells how large its strata are.
    pub(super) fn pool(&self, sample: &Table, rows: usize, balanced: bool, seed: u64) -> Vec<PartitionDraw> {
        let all_rows: f64 = self.class_sizes().iter().sum();
        let share = rows as f64 / all_rows;
        if share < 1.0 && has_small_strata(sample, all_rows, share) {
            return self.hashed(Unit::Stratum, 0.0..share, seed);
        }
        self.draw(rows, balanced, seed).into_iter().map(PartitionDraw::Rows).collect()
    }

    /// The table dealt at random into parts that one worker can scan, whose sums then add up.
    ///
    /// The partitions themselves will not do: if they are sorted by the target, a shuffle within one changes nothing.
    /// A test under groups needs its rows in one place, so there is then one part, of whole groups unless they are large.
    pub(crate) fn scan_parts(&self, sample: &Table, seed: u64) -> Vec<Vec<PartitionDraw>> {
        let most_rows =
            (MOST_CELLS_A_PART / sample.columns().count()).clamp(FEWEST_ROWS_A_PART, MOST_ROWS_A_PART);
        let all_rows: f64 = self.class_sizes().iter().sum();
        let parts = (all_rows / most_rows as f64).ceil();
        let groups = || (0..sample.rows() as u32).map(|row| sample.design().unit_of(row)).collect();
        let has_small_groups = || typical_size(groups(), all_rows) * FEWEST_GROUPS_A_PART <= most_rows as f64;
        let (unit, taken) =
            match (sample.roles.has(Role::Groups), has_small_strata(sample, all_rows, 1.0 / parts)) {
                (false, false) => (Unit::Row, parts),
                (false, true) => (Unit::Stratum, parts),
                (true, true) => (Unit::Stratum, 1.0),
                (true, false) if has_small_groups() => (Unit::Group, 1.0),
                (true, false) => (Unit::Row, 1.0),
            };
        (0..taken as usize)
            .map(|part| self.hashed(unit, part as f64 / parts..(part + 1) as f64 / parts, seed))
            .collect()
    }

    fn hashed(&self, unit: Unit, shares: Range<f64>, seed: u64) -> Vec<PartitionDraw> {
        // A row is known only by its place in its partition.
        let seed = |partition: u64| if unit == Unit::Row { derive_seed(seed, partition) } else { seed };
        (0..self.0.len() as u64)
            .map(|it| PartitionDraw::Hashed { unit, shares: shares.clone(), seed: seed(it) })
            .collect()
    }
}

/// Whether this share of the rows would leave a typical stratum too few.
fn has_small_strata(sample: &Table, all_rows: f64, share: f64) -> bool {
    sample
        .design()
        .strata()
        .is_some_and(|strata| typical_size(strata, all_rows) * share < FEWEST_ROWS_A_STRATUM)
}

/// The size of the group or stratum that a typical row is in, judged by how often two sampled rows share one.
fn typical_size(sampled: Vec<usize>, all_rows: f64) -> f64 {
    let (mut sizes, rows) = (HashMap::new(), sampled.len() as f64);
    sampled.into_iter().for_each(|label| *sizes.entry(label).or_insert(0) += 1);
    let pairs: usize = sizes.values().map(|size| size * (size - 1)).sum();
    1.0 + pairs as f64 / rows * all_rows / rows
}

/// A pool, gathered from the partitions. Every list has an entry for each row.
#[derive(Debug, Default)]
pub struct DrawnRows {
    /// For the built-in learners: the codes of the columns that the trial reads, by their numbers.
    pub codes: Vec<(usize, Vec<u8>)>,
    /// For a user's estimator: their values.
    pub values: Vec<(usize, Vec<f64>)>,
    /// The quantity, or the number of the class.
    pub y: Vec<f64>,
    /// Weights above 0.
    pub weights: Option<Vec<f64>>,
    /// Numbers that are equal within a group.
    pub groups: Option<Vec<u64>>,
    /// Numbers that are equal within a stratum.
    pub strata: Option<Vec<u64>>,
}

/// [`DrawnRows`] in a random order, with an entry for every column of the table. Those not drawn are empty.
pub(super) struct Pool {
    pub codes: Vec<Codes>,
    pub values: Vec<Vec<f64>>,
    pub observations: Observations,
}

impl Pool {
    pub fn new(drawn: DrawnRows, sample: &Table, seed: u64) -> Result<Self, Error> {
        // Some estimators mind the order of rows, which would otherwise follow partitions and classes.
        let mut order: Vec<usize> = match drawn.weights.as_deref().and_then(rows_with_weight) {
            Some(rows) => rows.into_iter().map(|row| row as usize).collect(),
            None => (0..drawn.y.len()).collect(),
        };
        Random::new(seed).shuffle(&mut order);
        fn reordered<T: Copy>(values: &[T], order: &[usize]) -> Vec<T> {
            order.iter().map(|&row| values[row]).collect()
        }

        let columns = sample.columns().count();
        let (mut codes, mut values) = (vec![Codes::ordered(Vec::new()); columns], vec![Vec::new(); columns]);
        for (number, cells) in drawn.codes {
            let kind = if sample.column(number).codes.is_categorical() {
                Codes::categorical
            } else {
                Codes::ordered
            };
            codes[number] = kind(reordered(&cells, &order));
        }
        drawn.values.iter().for_each(|(number, cells)| values[*number] = reordered(cells, &order));

        let (y, mut design) = (reordered(&drawn.y, &order), Design::new(order.len())?);
        let target = match sample.classes().len() {
            0 => Target::numbers(y)?,
            classes => {
                let labels: Vec<u32> = y.iter().map(|&class| class as u32).collect();
                design = design.with_classes(&labels)?;
                // Taking them from a list of all the classes keeps one that the pool lacks.
                Target::classes((0..classes as u32).collect())?.take(&labels)
            }
        };
        if let Some(groups) = &drawn.groups {
            design = design.with_groups(&numbered(reordered(groups, &order)))?;
        }
        if let Some(strata) = &drawn.strata {
            design = design.with_strata(&numbered(reordered(strata, &order)))?;
        }
        let response = plain_response(target, sample.classes());
        let weights = drawn.weights.map(|weights| reordered(&weights, &order));
        Ok(Self { codes, values, observations: Observations { response, weights, design } })
    }

    /// Adds the codes of the columns that were drawn as an estimator's values, in which a level is a number from 0.
    pub fn with_codes(mut self, sample: &Table) -> Self {
        for ((codes, values), column) in self.codes.iter_mut().zip(&mut self.values).zip(sample.columns()) {
            if !values.is_empty() {
                let level = |level: &f64| if level.is_nan() { Codes::MISSING } else { (level + 1.0) as u8 };
                let levels = Codes::categorical(values.iter().map(level).collect());
                *codes = column.bins.encode(&Column::Numbers(std::mem::take(values))).unwrap_or(levels);
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::Partitions;

    #[test]
    fn every_row_of_a_class_is_as_likely_as_any_other() {
        let counts = [[90, 0], [0, 0], [7, 1], [3, 2]];
        let partitions = Partitions::new(counts.map(Vec::from).into());
        let mut times = counts.map(|[common, rare]| vec![0_i32; common + rare]);
        for seed in 0..1000 {
            for (times, rows) in times.iter_mut().zip(partitions.draw(23, true, seed)) {
                rows.into_iter().for_each(|row| times[row as usize] += 1);
            }
        }
        // Twenty of the 100 common rows are drawn each time, with a standard deviation of 12.6 in 1,000 draws.
        for (times, [common, _]) in times.iter().zip(counts) {
            assert!(times[..common].iter().all(|times| (times - 200).abs() < 60), "{times:?}");
            assert!(times[common..].iter().all(|&times| times == 1000));
        }
    }
}
