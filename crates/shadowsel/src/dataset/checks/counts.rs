//! Weights that are more likely counts. As weights, a contingency table has a few dozen rows and shows nothing.

use crate::Role;
use crate::dataset::Table;

const MOST_LEVELS: usize = 12;

pub(crate) fn weights_remark(table: &Table) -> Option<String> {
    let (name, weights) = (table.roles.get(Role::Weights)?, table.observations().weights.as_ref()?);
    let lower = name.to_lowercase();
    let is_called_so =
        ["n", "cases", "number"].contains(&&*lower) || lower.contains("freq") || lower.contains("count");
    let has_few_levels = || {
        table
            .tested
            .iter()
            .all(|column| column.codes.counts().iter().filter(|&&rows| rows > 0).count() <= MOST_LEVELS)
    };
    (weights.iter().all(|weight| weight.fract() == 0.0) && (is_called_so || has_few_levels())).then(|| {
        format!(
            "The weights in {} look like counts. If each row stands for that many, give them as --counts instead.",
            shadowsel_report::quoted_list([name])
        )
    })
}
