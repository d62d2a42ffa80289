//! Refuses groups and strata that leave nothing to compare. Every feature would be rejected, however strong.

use crate::dataset::{Table, target_number};
use crate::strata::varies_within;
use crate::{Error, Role};

pub(crate) fn check_contrast(table: &Table) -> Result<(), Error> {
    if let Some(groups) = table.roles.get(Role::Groups).filter(|_| table.design().units() == 1) {
        return Err(Error::OneGroup { groups: groups.clone() });
    }
    let Some(strata) = table.design().strata() else { return Ok(()) };
    let name = || Vec::from_iter(table.roles.all(Role::Strata).map(String::as_str)).join(" × ");
    for (target, observations) in table.roles.all(Role::Target).zip(&table.targets) {
        let values = observations.plain().columns;
        if !varies_within(&strata, (0..table.rows()).map(|row| target_number(&values, row))) {
            return Err(Error::ConstantWithinStrata { target: target.clone(), strata: name() });
        }
    }
    let units = (0..table.rows() as u32).map(|row| table.design().unit_of(row));
    if table.roles.block.is_some() && !varies_within(&strata, units) {
        return Err(Error::NothingToShuffle { strata: name(), unit: "block" });
    }
    Ok(())
}
