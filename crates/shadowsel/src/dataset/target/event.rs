//! Reads a survival time, and the column that says how it ended.

use std::sync::Arc;

use shadowsel_core::{Column, Target};
use shadowsel_resample::Design;

use super::read::read_numbers;
use super::response::Response;
use super::survival::Survival;
use crate::Error;

const SHOWN_VALUES: usize = 6;

/// The column of events, and the value that stands for one.
#[derive(Debug, Clone)]
pub(crate) struct Events {
    pub name: String,
    pub value: String,
    /// Whether 1 and 2 were taken for censored and the event.
    pub is_assumed: bool,
    pub flags: Vec<bool>,
}

impl Events {
    /// The column must be complete.
    pub fn read(name: &str, column: &Column, wanted: Option<&str>) -> Result<Self, Error> {
        let labels = column.clone().into_labels();
        let levels = labels.levels();
        let values = || levels.iter().take(SHOWN_VALUES).cloned().collect();
        let with_number = |number: f64| levels.iter().position(|level| number_in(level) == Some(number));
        let are_among =
            |codes: [f64; 2]| levels.iter().all(|it| number_in(it).is_some_and(|it| codes.contains(&it)));
        let is_assumed = wanted.is_none() && !are_among([0.0, 1.0]);
        let level = match wanted {
            Some(wanted) => {
                levels.iter().position(|level| level == wanted).or_else(|| with_number(number_in(wanted)?))
            }
            None if are_among([0.0, 1.0]) => with_number(1.0),
            None if are_among([1.0, 2.0]) => with_number(2.0),
            None => return Err(Error::UnclearEvent { column: name.to_owned(), values: values() }),
        };
        let Some(level) = level else {
            let value = wanted.unwrap_or("1").to_owned();
            return Err(Error::NoEvents { column: name.to_owned(), value, values: values() });
        };
        // A word and a number, such as "true" and "1", may stand for the same.
        let is_event = |other: &String| {
            *other == levels[level]
                || number_in(other).is_some_and(|it| Some(it) == number_in(&levels[level]))
        };
        let is_event: Vec<bool> = levels.iter().map(is_event).collect();
        let flags = labels.codes().iter().map(|&code| is_event[code as usize]).collect();
        Ok(Self { name: name.to_owned(), value: levels[level].clone(), is_assumed, flags })
    }

    /// The target of the `counted` rows, or of all. The weights and the design are those of these rows.
    pub fn survival(
        &self,
        (name, times): (&str, &Column),
        entry: Option<&(String, Column)>,
        counted: Option<&[u32]>,
        weights: Option<&[f64]>,
        design: &Design,
    ) -> Result<Arc<dyn Response>, Error> {
        let all = read_numbers(name, times)?;
        let rows: Vec<usize> = match counted {
            Some(rows) => rows.iter().map(|&row| row as usize).collect(),
            None => (0..all.len()).collect(),
        };
        // With entries, both may be dates, or any other times on one clock.
        let earliest = if entry.is_some() { f64::MIN } else { 0.0 };
        if let Some(&row) = rows.iter().find(|&&row| !(earliest..f64::INFINITY).contains(&all[row])) {
            return Err(Error::SurvivalTime { column: name.to_owned(), row, time: all[row] });
        }
        let read_entries = |(column, values): &(String, Column)| {
            let entries = read_numbers(column, values)?;
            match rows.iter().find(|&&row| !(f64::MIN..all[row]).contains(&entries[row])) {
                Some(&row) => {
                    Err(Error::Entry { column: column.clone(), row, entry: entries[row], time: all[row] })
                }
                None => Ok(rows.iter().map(|&row| entries[row]).collect()),
            }
        };
        let entries: Option<Vec<f64>> = entry.map(read_entries).transpose()?;
        let (times, events): (Vec<f64>, Vec<bool>) =
            rows.iter().map(|&row| (all[row], self.flags[row])).unzip();
        if times.iter().all(|&time| time == times[0]) {
            return Err(Error::OneSurvivalTime { column: name.to_owned(), event: self.name.clone() });
        }
        let survival =
            Survival::new((Target::numbers(times)?, events, entries), vec![0.0; rows.len()], weights, design);
        if survival.plain(None).values(0).iter().all(|ratio| ratio.abs() < 1e-9) {
            return Err(Error::NothingOutlived { column: self.name.clone() });
        }
        Ok(Arc::new(survival))
    }
}

fn number_in(level: &str) -> Option<f64> {
    match level.trim().to_lowercase().as_str() {
        "true" | "yes" => Some(1.0),
        "false" | "no" => Some(0.0),
        digits => digits.parse().ok(),
    }
}
