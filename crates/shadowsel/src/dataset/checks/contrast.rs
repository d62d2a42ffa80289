//! Refuses groups and strata that leave nothing to compare. Every feature would be rejected, however strong.

use crate::Error;
use crate::dataset::{Table, target_number};

pub(crate) fn check_contrast(table: &Table) -> Result<(), Error> {
    // Rows drawn from a larger table may lack by chance what that table has.
    if table.whole_rows.is_some() {
        return Ok(());
    }
    if let Some(groups) = table.roles.groups.as_ref().filter(|_| table.design().units() == 1) {
        return Err(Error::OneGroup { groups: groups.clone() });
    }
    let (Some(name), Some(strata)) = (&table.roles.strata, table.design().strata()) else { return Ok(()) };
    let rows = || strata.iter().copied().enumerate();
    for (target, observations) in table.roles.targets.iter().zip(&table.targets) {
        let values = observations.plain().columns;
        if !varies_within(rows().map(|(row, stratum)| (stratum, target_number(&values, row)))) {
            return Err(Error::ConstantWithinStrata { target: target.clone(), strata: name.clone() });
        }
    }
    if !varies_within(rows().map(|(row, stratum)| (stratum, table.design().unit_of(row as u32)))) {
        let unit = if table.roles.block.is_some() { "block" } else { "group" };
        return Err(Error::NothingToShuffle { strata: name.clone(), unit });
    }
    Ok(())
}

/// Whether any stratum comes with two different values.
fn varies_within<T: Copy + PartialEq>(mut values: impl Iterator<Item = (usize, T)>) -> bool {
    let mut first = std::collections::HashMap::new();
    values.any(|(stratum, value)| *first.entry(stratum).or_insert(value) != value)
}
