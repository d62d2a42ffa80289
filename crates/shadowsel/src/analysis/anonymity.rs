//! What an output may say without giving away a row or a person.

use std::collections::HashSet;

use shadowsel_report::{Dependence, DependenceKind};

use crate::dataset::{Table, is_called_id};
use crate::{BinnedColumn, Role};

/// No figure sums up fewer rows.
pub(crate) const FEWEST_ROWS: usize = 10;
/// Nor is a level named that fewer subjects have.
const FEWEST_GROUPS: usize = 5;
const WORDS_FOR_PEOPLE: [&str; 10] = [
    "name",
    "patient",
    "subject",
    "person",
    "participant",
    "customer",
    "user",
    "employee",
    "student",
    "player",
];
/// So many names are rather those of places or products than of people.
const FEW_LEVELS: usize = 16;
/// A column with more levels may hold names. Only those of its levels are named that stand out by their number of rows.
const MOST_PLAIN_LEVELS: usize = 60;

/// For each code of a category, whether an output may name its level.
pub(crate) fn nameable_levels(
    table: &Table,
    dependence: &[Dependence],
    column: &BinnedColumn,
) -> [bool; 256] {
    if !column.codes.is_categorical() {
        return [false; 256];
    }
    let counts = column.codes.counts();
    let levels = counts[1..].iter().filter(|&&count| count > 0).count();
    let mut groups = dependence.iter().filter(|found| found.kind == DependenceKind::Groups);
    let is_called_so = is_called_id(&column.name)
        || WORDS_FOR_PEOPLE.iter().any(|word| column.name.to_lowercase().contains(word));
    if groups.any(|found| found.column.as_ref() == Some(&column.name))
        || (is_called_so && levels > FEW_LEVELS)
    {
        return [false; 256];
    }
    let needed =
        FEWEST_ROWS.max(if levels > MOST_PLAIN_LEVELS { table.rows() / MOST_PLAIN_LEVELS } else { 0 });
    let mut subjects = vec![HashSet::new(); 256];
    let has_groups = table.roles.has(Role::Groups);
    for (row, &code) in (0..).zip(column.codes.to_dense().iter()).filter(|_| has_groups) {
        let seen = &mut subjects[usize::from(code)];
        seen.extend((seen.len() < FEWEST_GROUPS).then(|| table.design().unit_of(row)));
    }
    std::array::from_fn(|code| {
        let is_shared = counts[code] >= needed && (!has_groups || subjects[code].len() >= FEWEST_GROUPS);
        // Half of the rows are nobody in particular, however short the table.
        column.bins.level(code as u8).is_some()
            && (is_shared || (levels == 2 && 2 * counts[code] >= table.rows() - counts[0]))
    })
}
