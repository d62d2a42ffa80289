//! The columns that are not features, as they were given, and the observations that they make.

use std::collections::HashMap;
use std::iter::repeat_n;

use shadowsel_core::{Column, DataError, Training, memory};
use shadowsel_resample::Design;

use super::observations::{MIN_ROWS, Observations};
use super::row_labels::dense_ranks;
use super::target::{Events, check_complete, read_numbers, read_target};
use crate::Error;
use crate::roles::{Role, Roles, TargetKind};

/// A column's name and its values.
pub type NamedColumn = (String, Column);

impl Roles<NamedColumn> {
    pub(super) fn rows(&self) -> usize {
        self.get(Role::Target).map_or(0, |(_, target)| target.rows())
    }

    /// Checks that each role has a value in every row.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.target_kind()?;
        let rows = self.rows();
        if rows < MIN_ROWS && !self.has(Role::Counts) {
            return Err(Error::TooFewRows { rows, needed: MIN_ROWS });
        }
        let targets = || self.all(Role::Target).map(|(name, _)| name);
        if let Some(name) = targets().find(|&name| targets().filter(|&other| other == name).count() > 1) {
            return Err(Error::DuplicateName { name: name.clone() });
        }
        for (_, (name, column)) in &self.columns {
            check_rows(name, column.rows(), rows)?;
            check_complete(name, column)?;
        }
        Ok(())
    }

    pub(super) fn weights(&self) -> Result<Option<Vec<f64>>, Error> {
        let Some((name, column)) = self.get(Role::Weights) else { return Ok(None) };
        check_complete(name, column)?;
        let weights = read_numbers(name, column)?;
        Training::check_weights(&weights, self.rows())?;
        Ok(Some(weights))
    }

    /// The rows that take part, ascending, unless each does once. `with_weight` picks rows by their weights. A row
    /// comes as often as its count says.
    pub(super) fn counted(
        &self,
        with_weight: fn(&[f64]) -> Option<Vec<u32>>,
    ) -> Result<Option<Vec<u32>>, Error> {
        /// A row's number, its target and its share of the work.
        const BYTES_A_ROW: f64 = 200.0;
        let counted = self.weights()?.as_deref().and_then(with_weight);
        let Some((name, column)) = self.get(Role::Counts) else { return Ok(counted) };
        check_rows(name, column.rows(), self.rows())?;
        check_complete(name, column)?;
        let counts = read_numbers(name, column)?;
        if let Some(row) = counts.iter().position(|count| *count < 0.0 || count.fract() != 0.0) {
            return Err(Error::Count { column: name.clone(), row, count: counts[row] });
        }
        let total: f64 = counts.iter().sum();
        memory::check(0, (BYTES_A_ROW * total) as u64)?;
        if total > f64::from(i32::MAX) {
            return Err(Error::parameter("the sum of the counts", total, format!("at most {}", i32::MAX)));
        }
        let rows = counted.unwrap_or_else(|| (0..counts.len() as u32).collect());
        let repeated =
            Vec::from_iter(rows.into_iter().flat_map(|row| repeat_n(row, counts[row as usize] as usize)));
        match repeated.len() {
            rows @ ..MIN_ROWS => Err(Error::TooFewRows { rows, needed: MIN_ROWS }),
            _ => Ok(Some(repeated)),
        }
    }

    /// The rank of the time of each of these rows, or of all.
    pub(super) fn times(&self, rows: Option<&[u32]>) -> Result<Option<Vec<u32>>, Error> {
        let Some((name, column)) = self.get(Role::Time) else { return Ok(None) };
        if let Some(length) = self.block {
            return Err(Error::parameter("block", length, "left out where a column gives the time"));
        }
        let times = Column::Numbers(read_numbers(name, column)?);
        let ranks = dense_ranks(&rows.map(|rows| times.take(rows)).unwrap_or(times));
        if ranks.iter().all(|&rank| rank == 0) {
            return Err(Error::parameter("time", format!("{name:?}"), "a column with more than one value"));
        }
        Ok(Some(ranks.to_vec()))
    }

    pub(super) fn events(&self) -> Result<Option<Events>, Error> {
        let TargetKind::Survival { event: (name, column) } = self.target_kind()? else { return Ok(None) };
        Events::read(name, column, self.event_value.as_deref()).map(Some)
    }

    /// Each target in these rows, or in all. `weights` are those of all rows.
    pub(super) fn observations(
        &self,
        events: Option<&Events>,
        rows: Option<&[u32]>,
        weights: Option<&[f64]>,
    ) -> Result<Vec<Observations>, Error> {
        let weights: Option<Vec<f64>> = match rows {
            Some(rows) => weights.map(|all| rows.iter().map(|&row| all[row as usize]).collect()),
            None => weights.map(<[f64]>::to_vec),
        };
        let design = self.design(rows)?;
        let observations = |(name, column): &NamedColumn| {
            let response = match events {
                Some(events) => events.survival(
                    (name, column),
                    self.get(Role::Entry),
                    rows,
                    weights.as_deref(),
                    &design,
                )?,
                None => {
                    let order =
                        self.orders.iter().find(|(target, _)| target == name).map(|(_, order)| &order[..]);
                    read_target(name, column, rows, (self.task, order))?
                }
            };
            let design = match response.columns().labels() {
                Some(classes) => design.clone().with_classes(classes)?,
                None => design.clone(),
            };
            Ok(Observations { response, weights: weights.clone(), design })
        };
        self.all(Role::Target).map(observations).collect()
    }

    /// The design of these rows, or of all, without classes.
    pub(super) fn design(&self, rows: Option<&[u32]>) -> Result<Design, Error> {
        let labels = |(_, column): &NamedColumn| {
            rows.map_or_else(|| column.clone(), |rows| column.take(rows)).into_labels().codes().to_vec()
        };
        let mut design = Design::new(rows.map_or(self.rows(), <[u32]>::len))?;
        if let Some(groups) = self.get(Role::Groups) {
            design = design.with_groups(&labels(groups))?;
        }
        if let Some(strata) = self.all(Role::Strata).map(labels).reduce(combinations) {
            design = design.with_strata(&strata)?;
        }
        if let Some(length) = self.block {
            design = design.with_blocks(length)?;
        }
        Ok(design)
    }
}

/// A label for each pair of labels that occurs.
fn combinations(first: Vec<u32>, second: Vec<u32>) -> Vec<u32> {
    numbered(first.into_iter().zip(second))
}

/// Numbers the labels from 0, in the order in which they first appear.
pub(crate) fn numbered<T: Eq + std::hash::Hash>(labels: impl IntoIterator<Item = T>) -> Vec<u32> {
    let mut numbers = HashMap::new();
    let number = |label| {
        let next = numbers.len() as u32;
        *numbers.entry(label).or_insert(next)
    };
    labels.into_iter().map(number).collect()
}

pub(super) fn check_rows(name: &str, found: usize, expected: usize) -> Result<(), DataError> {
    if found == expected {
        Ok(())
    } else {
        Err(DataError::RowCount { what: format!("column {name:?}"), found, expected })
    }
}
