//! Whether the order of a file says anything of how its rows were made. One that was made from the target does not.

use shadowsel_core::Codes;

use super::keys::{Key, less_sorted_keys};
use super::order::Order;
use super::rows::Rows;
use crate::dataset::{Observations, target_number};
use crate::strata::stratum_count;

const MOST_ROWS_A_MATCHED_SET: usize = 16;
/// Classes may come several times over, as when a training set and a test set were each sorted.
const MOST_RUNS_A_CLASS: usize = 4;

pub(super) struct FileOrder {
    /// What the measurements that the rows are sorted by leave of each target.
    pub unexplained: Vec<Vec<f64>>,
}

impl FileOrder {
    /// `None` if the rows are sorted by a target, or are matched sets. Those are compared only within themselves.
    pub fn of(rows: &Rows) -> Option<Self> {
        let table = rows.table;
        let keys = Key::all(table, &Order::by(table.rows(), |row| row));
        let are_matched =
            stratum_count(&table.observations().strata()) * MOST_ROWS_A_MATCHED_SET > table.rows();
        let is_sorted = are_matched || table.targets.iter().any(|target| is_sorted_by(target, &keys));
        (!is_sorted).then(|| Self {
            unexplained: rows.targets_and_errors().map(|it| less_sorted_keys(&keys, it)).collect(),
        })
    }
}

/// A numeric target as codes, if it nearly always goes one way. The file may then be sorted by it but for a few rows.
pub(super) fn nearly_sorted_target(rows: &Rows) -> Option<Codes> {
    const MOST_TURNS: f64 = 0.05;
    let target = rows.table.target();
    let values = Vec::from_iter((0..target.rows()).map(|row| target_number(target, row)));
    let turns = steps(&values).map(|rows| rows.len());
    let is_nearly_sorted = turns[0].min(turns[1]) as f64 <= MOST_TURNS * (turns[0] + turns[1]) as f64;
    // Standardised ranks lie within ±√3.
    let code = |rank: &f64| (32.0 + 17.0 * rank).clamp(1.0, 63.0) as u8;
    (is_nearly_sorted && target.labels().is_none())
        .then(|| Codes::ordered(rows.targets[0].iter().map(code).collect()))
}

/// In the whole file, or within each combination of some keys, as when a table of counts was written out row by row.
fn is_sorted_by(target: &Observations, keys: &[Key]) -> bool {
    let columns = target.response.columns();
    let values: Vec<f64> = match columns.labels() {
        // Classes may be sorted in any order, so they are numbered as they come.
        Some(labels) => {
            let (mut numbers, mut next) = (vec![None; target.response.classes().len()], 0..);
            let number = |&class: &u32| {
                *numbers[class as usize].get_or_insert_with(|| next.next().map_or(0.0, f64::from))
            };
            labels.iter().map(number).collect()
        }
        None => (0..target.rows()).map(|row| target_number(columns, row)).collect(),
    };
    let [rises, falls] = steps(&values);
    if rises.is_empty()
        || falls.is_empty()
        || rises.len() + falls.len() < MOST_RUNS_A_CLASS * target.response.classes().len()
    {
        return true;
    }
    let starts_a_cell =
        |&&row: &&usize| keys.iter().any(|key| key.column.codes.code(row) != key.column.codes.code(row - 1));
    let is_within_cells = |turns: &[usize], others: &[usize]| {
        let [turns_at_starts, others_at_starts] =
            [turns, others].map(|rows| rows.iter().filter(starts_a_cell).count());
        turns.len() >= 4 && 20 * turns_at_starts >= 19 * turns.len() && 4 * others_at_starts <= others.len()
    };
    is_within_cells(&falls, &rises) || is_within_cells(&rises, &falls)
}

/// The rows at which the values rise, and those at which they fall.
fn steps(values: &[f64]) -> [Vec<usize>; 2] {
    [f64::lt, f64::gt]
        .map(|goes| (1..values.len()).filter(|&row| goes(&values[row - 1], &values[row])).collect())
}
