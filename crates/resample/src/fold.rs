use shadowsel_core::{Random, derive_seed};

use crate::{Design, DesignError};

/// The rows, divided in two. No group or block is on both sides.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fold {
    train: Vec<u32>,
    test: Vec<u32>,
}

impl Fold {
    /// From the rows of each side, in any order.
    pub fn new(mut train: Vec<u32>, mut test: Vec<u32>) -> Self {
        train.sort_unstable();
        test.sort_unstable();
        Self { train, test }
    }

    /// The rows to train on, ascending.
    pub fn train(&self) -> &[u32] {
        &self.train
    }

    /// The rows held out, ascending.
    pub fn test(&self) -> &[u32] {
        &self.test
    }
}

impl Design {
    /// Holds out a share of the units, stratified by class and stratum.
    ///
    /// Whatever the share, each side gets at least one unit. A lone unit goes to training.
    pub fn split(&self, held_out_share: f64, seed: u64) -> Fold {
        let units = self.units();
        let held_out = ((held_out_share * units as f64).round() as usize).max(1).min(units.saturating_sub(1));
        let mut random = Random::new(seed);
        let mut is_held = vec![false; units];
        let mut owed = random.below(units);
        for unit in self.dealing_order(&mut random) {
            owed += held_out;
            if owed >= units {
                owed -= units;
                is_held[unit as usize] = true;
            }
        }
        self.fold(|unit| is_held[unit])
    }

    /// Deals the units into `count` folds, stratified by class and stratum. Each row is tested once.
    pub fn folds(&self, count: usize, seed: u64) -> Result<Vec<Fold>, DesignError> {
        let units = self.units();
        if !(2..=units).contains(&count) {
            return Err(DesignError::FoldCount { folds: count, units });
        }
        let mut fold_of = vec![0; units];
        for (position, unit) in self.dealing_order(&mut Random::new(seed)).into_iter().enumerate() {
            fold_of[unit as usize] = position % count;
        }
        Ok((0..count).map(|fold| self.fold(|unit| fold_of[unit] == fold)).collect())
    }

    /// For rows that each have a time, in any order: cuts them into `count + 1` periods of about equal rows, and tests
    /// each period but the first on a model of those before it. Rows of one time stay together.
    pub fn forward_folds_by(times: &[u32], count: usize) -> Vec<Fold> {
        let mut sorted = times.to_vec();
        sorted.sort_unstable();
        let mut starts: Vec<u32> =
            (0..=count).filter_map(|it| sorted.get(it * times.len() / (count + 1))).copied().collect();
        starts.push(u32::MAX);
        starts.dedup();
        let rows_in = |period: std::ops::Range<u32>| {
            (0..).zip(times).filter(|it| period.contains(it.1)).map(|it| it.0).collect()
        };
        starts
            .windows(2)
            .skip(1)
            .map(|it| Fold { train: rows_in(0..it[0]), test: rows_in(it[0]..it[1]) })
            .collect()
    }

    /// For rows in time order: cuts the units of each stratum into `count + 1` periods, and tests each period but
    /// the first on a model of those before it. Periods that are left without rows are skipped.
    pub fn forward_folds(&self, count: usize) -> Vec<Fold> {
        let mut units_in_stratum = vec![0; self.stratum_count()];
        let positions: Vec<(usize, usize)> = (0..self.units() as u32)
            .map(|unit| {
                let stratum = self.stratum_of(self.rows_of(&unit)[0]);
                units_in_stratum[stratum] += 1;
                (stratum, units_in_stratum[stratum] - 1)
            })
            .collect();
        let period_of = |row: u32| {
            let (stratum, position) = positions[self.unit_of(row)];
            position * (count + 1) / units_in_stratum[stratum]
        };
        let rows_in = |periods: std::ops::Range<usize>| -> Vec<u32> {
            (0..self.rows as u32).filter(|&row| periods.contains(&period_of(row))).collect()
        };
        let folds =
            (1..=count).map(|period| Fold { train: rows_in(0..period), test: rows_in(period..period + 1) });
        folds.filter(|fold| !fold.test.is_empty()).collect()
    }

    /// The ascending rows of half of the units, drawn without replacement as [`split`](Self::split) does.
    pub fn half(&self, seed: u64) -> Vec<u32> {
        self.split(0.5, seed).train
    }

    /// The units by class, then by stratum, and otherwise in a random order. Units taken from it at
    /// even steps are a stratified sample. A group that spans strata counts towards its first row's.
    fn dealing_order(&self, random: &mut Random) -> Vec<u32> {
        let mut order = Vec::with_capacity(self.units());
        for units in self.unit_classes().units.parts() {
            let start = order.len();
            order.extend_from_slice(units);
            let class = &mut order[start..];
            random.shuffle(class);
            if self.strata.is_some() {
                // With tiny strata in a fixed order, even steps would give only a few samples.
                let seed = random.bits();
                class.sort_by_cached_key(|unit| {
                    derive_seed(seed, self.stratum_of(self.rows_of(unit)[0]) as u64)
                });
            }
        }
        order
    }

    fn fold(&self, is_held: impl Fn(usize) -> bool) -> Fold {
        let unit_of =
            |row: u32| self.clusters.as_ref().map_or(row as usize, |clusters| clusters.part_of(row));
        let (test, train) = (0..self.rows as u32).partition(|&row| is_held(unit_of(row)));
        Fold { train, test }
    }
}
