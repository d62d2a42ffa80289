//! A table, binned once and checked, with the roles of its columns.

mod binned_column;
mod builder;
mod checks;
mod covariates;
mod data;
mod fingerprints;
mod given;
mod identifiers;
mod observations;
mod reading;
mod row_labels;
mod sets;
mod table;
mod target;
mod text;

pub use binned_column::{BinnedColumn, Binner};
pub use builder::DataBuilder;
pub(crate) use checks::{outlasting_blocks, warnings, weights_remark};
pub(crate) use covariates::term_of_codes;
pub use data::Data;
pub(crate) use fingerprints::{Fingerprints, table_digest};
pub use given::NamedColumn;
pub(crate) use given::numbered;
pub(crate) use identifiers::is_called_id;
pub(crate) use observations::{
    MIN_ROWS, Observations, Outcome, rows_with_weight, scored_classes, target_number,
};
pub(crate) use reading::Reading;
pub(crate) use table::{Table, TestedFeature};
pub(crate) use target::{Relabelled, Response, plain_response};
pub use text::TextMeaning;
