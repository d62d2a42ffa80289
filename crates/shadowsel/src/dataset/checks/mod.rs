//! What is refused, and what earns a warning, before the first trial.

mod contrast;
mod counts;
mod drift;
mod duplicates;
mod time_order;
mod warnings;

pub(super) use contrast::check_contrast;
pub(crate) use counts::weights_remark;
pub(crate) use drift::outlasting_blocks;
pub(super) use time_order::check_time_order;
pub(crate) use warnings::warnings;
