//! The columns that are not features, as they were given, and the observations that they make.

use shadowsel_core::{Column, DataError, Training};
use shadowsel_resample::Design;

use super::observations::{MIN_ROWS, Observations};
use super::target::{Events, check_complete, read_numbers, read_target};
use crate::{Error, TaskChoice};

/// Each target has its own model in every trial.
const MOST_TARGETS: usize = 100;

pub(super) type Named = (String, Column);

#[derive(Debug, Clone)]
pub(super) struct GivenRoles {
    /// There is at least one.
    pub targets: Vec<Named>,
    pub task: TaskChoice,
    pub event: Option<Named>,
    pub event_value: Option<String>,
    pub weights: Option<Named>,
    pub groups: Option<Named>,
    pub strata: Option<Named>,
    pub block: Option<usize>,
}

impl GivenRoles {
    pub fn rows(&self) -> usize {
        self.targets[0].1.rows()
    }

    /// Checks that each role has a value in every row, and returns the weights.
    pub fn check(&self) -> Result<Option<Vec<f64>>, Error> {
        let rows = self.rows();
        if rows < MIN_ROWS {
            return Err(Error::TooFewRows { rows, needed: MIN_ROWS });
        }
        if self.targets.len() > MOST_TARGETS {
            let allowed = format!("at most {MOST_TARGETS}; select for a few at a time");
            return Err(Error::parameter("the number of targets", self.targets.len(), allowed));
        }
        for (index, (name, _)) in self.targets.iter().enumerate() {
            if self.targets[..index].iter().any(|(earlier, _)| earlier == name) {
                return Err(Error::DuplicateName { name: name.clone() });
            }
        }
        let others = [&self.event, &self.weights, &self.groups, &self.strata].into_iter().flatten();
        for (name, column) in self.targets.iter().chain(others) {
            check_rows(name, column.rows(), rows)?;
            check_complete(name, column)?;
        }
        let weights = self.weights.as_ref().map(|(name, column)| read_numbers(name, column)).transpose()?;
        weights.iter().try_for_each(|weights| Training::check_weights(weights, rows))?;
        Ok(weights)
    }

    pub fn events(&self) -> Result<Option<Events>, Error> {
        let Some((name, column)) = &self.event else {
            let stray = |value| Error::parameter("event-value", value, "left out without a column of events");
            return self.event_value.as_ref().map_or(Ok(None), |value| Err(stray(value)));
        };
        if self.targets.len() > 1 {
            let allowed = "1 with a column of events: the survival time";
            return Err(Error::parameter("the number of targets", self.targets.len(), allowed));
        }
        if self.task == TaskChoice::Classification {
            return Err(Error::parameter("task", self.task, "left out for a survival time"));
        }
        Events::read(name, column, self.event_value.as_deref()).map(Some)
    }

    /// Each target in these rows, or in all. `weights` are those of all rows.
    pub fn observations(
        &self,
        events: Option<&Events>,
        rows: Option<&[u32]>,
        weights: Option<&[f64]>,
    ) -> Result<Vec<Observations>, Error> {
        let weights: Option<Vec<f64>> = match rows {
            Some(rows) => weights.map(|all| rows.iter().map(|&row| all[row as usize]).collect()),
            None => weights.map(<[f64]>::to_vec),
        };
        let observations = |(name, column): &Named| {
            let response = match events {
                Some(events) => {
                    events.survival((name, column), rows, weights.as_deref(), &self.design(rows)?)?
                }
                None => read_target(name, column, rows, self.task)?,
            };
            let design =
                response.columns().labels().into_iter().try_fold(self.design(rows)?, Design::with_classes)?;
            Ok(Observations { response, weights: weights.clone(), design })
        };
        self.targets.iter().map(observations).collect()
    }

    /// The design of these rows, or of all, without classes.
    pub fn design(&self, rows: Option<&[u32]>) -> Result<Design, Error> {
        let labels =
            |(_, column): &Named| rows.map_or_else(|| column.clone(), |rows| column.take(rows)).into_labels();
        let mut design = Design::new(rows.map_or(self.rows(), <[u32]>::len))?;
        if let Some(groups) = self.groups.as_ref().map(labels) {
            design = design.with_groups(groups.codes())?;
        }
        if let Some(strata) = self.strata.as_ref().map(labels) {
            design = design.with_strata(strata.codes())?;
        }
        Ok(self.block.into_iter().try_fold(design, Design::with_blocks)?)
    }
}

pub(super) fn check_rows(name: &str, found: usize, expected: usize) -> Result<(), DataError> {
    if found == expected {
        Ok(())
    } else {
        Err(DataError::RowCount { what: format!("column {name:?}"), found, expected })
    }
}
