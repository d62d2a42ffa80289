//! Which rows each fold trains on, and which it holds out.

use std::collections::HashSet;

use shadowsel_resample::{Design, Fold};

use crate::dataset::{MIN_ROWS, Table};
use crate::{Data, Error};

const FOLDS: usize = 5;

pub(super) struct Division {
    /// These number the rows by their places in a sample of the table.
    pub folds: Vec<Fold>,
    /// For each fold, all the rows of the table that it may learn from.
    pub visible: Vec<Vec<u32>>,
    /// Whether each fold lies after its training rows.
    pub is_forward: bool,
}

impl Division {
    /// `design` is that of the sampled `rows`.
    pub fn drawn(table: &Table, (rows, design): (&[u32], &Design), seed: u64) -> Result<Self, Error> {
        let time = |row: u32| table.times.as_ref().map_or(row, |times| times[row as usize]);
        let by_times = || Design::forward_folds_by(&Vec::from_iter(rows.iter().copied().map(time)), FOLDS);
        let forward =
            table.times.is_some().then(by_times).or(table.roles.block.map(|_| design.forward_folds(FOLDS)));
        let (is_forward, folds) = match forward.filter(|folds| !folds.is_empty()) {
            Some(folds) => (true, folds),
            None => (false, design.folds(design.units().clamp(2, FOLDS), seed)?),
        };
        let visible = |fold: &Fold| {
            let tested = || fold.test().iter().map(|&index| rows[index as usize]);
            let (first, unit) =
                (tested().map(time).min().unwrap_or(u32::MAX), |row| table.design().unit_of(row));
            let units: HashSet<usize> = tested().map(unit).collect();
            let is_visible =
                |&row: &u32| if is_forward { time(row) < first } else { !units.contains(&unit(row)) };
            (0..table.rows() as u32).filter(is_visible).collect()
        };
        Ok(Self { visible: folds.iter().map(visible).collect(), folds, is_forward })
    }

    /// From each fold's training and held-out rows, as the user numbers them.
    pub fn given(data: &Data, rows: &[u32], given: &[[Vec<u32>; 2]]) -> Result<Self, Error> {
        let (mut folds, mut visible) = (Vec::new(), Vec::new());
        for (number, sides) in given.iter().enumerate() {
            let [train, test] = sides.each_ref().map(|side| HashSet::<u32>::from_iter(side.iter().copied()));
            let places = |side: &HashSet<u32>| {
                Vec::from_iter(
                    (0..).zip(rows).filter(|(_, row)| side.contains(&data.given_row(**row))).map(|it| it.0),
                )
            };
            let fold = Fold::new(places(&train), places(&test));
            let is_outside = sides.iter().flatten().any(|&row| row as usize >= data.rows());
            if fold.train().len() < MIN_ROWS
                || fold.test().is_empty()
                || is_outside
                || !train.is_disjoint(&test)
            {
                let allowed =
                    format!("at least {MIN_ROWS} of the table's rows to train on, and some others to test");
                return Err(Error::parameter("a fold of cv", format!("number {}", number + 1), allowed));
            }
            visible.push(
                (0..data.counted_rows() as u32).filter(|&row| train.contains(&data.given_row(row))).collect(),
            );
            folds.push(fold);
        }
        match folds.is_empty() {
            true => Err(Error::parameter("cv", "empty", "at least one fold")),
            false => Ok(Self { folds, visible, is_forward: false }),
        }
    }
}
