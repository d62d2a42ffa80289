//! The correlated groups, with how strong each is.

use shadowsel_report::{Details, Results};

use crate::Error;
use crate::analysis::correlated::correlated_groups;
use crate::dataset::Table;

pub(super) fn add(details: &mut Details, table: &Table, results: &Results) -> Result<(), Error> {
    details.correlated = Some(correlated_groups(table, results)?);
    details.correlation_rule =
        format!("a rank correlation, or its like for levels, of {} or more", Results::CORRELATED_FROM);
    Ok(())
}
