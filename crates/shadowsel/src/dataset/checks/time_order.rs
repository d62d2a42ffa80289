//! Refuses blocks of rows that are not in time order. They would keep nothing together that belongs together.

use crate::Error;
use crate::dataset::Table;
use crate::strata::members;

pub(crate) fn check_time_order(table: &Table) -> Result<(), Error> {
    let Some((column, _)) = table.roles.block.and_then(|_| table.dates().next()) else { return Ok(()) };
    let series = members(&table.observations().strata());
    let is_in_order = |dates: &[u32]| {
        let of = |rows: &[usize]| Vec::from_iter(rows.iter().map(|&row| dates[row]));
        series.iter().map(|rows| of(rows)).all(|dates| dates.is_sorted() || dates.iter().rev().is_sorted())
    };
    match table.dates().any(|(_, dates)| is_in_order(dates)) {
        true => Ok(()),
        false => Err(Error::OutOfOrder { column: column.clone() }),
    }
}
