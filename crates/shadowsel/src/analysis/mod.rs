//! What is worked out from a selection's decisions.

mod anonymity;
mod correlated;
mod details;
mod direction;
mod leaks;
mod rough_fix;
mod row_totals;
mod short_list;
mod signals;
mod stability;
mod validation;

pub(crate) use correlated::add_correlated;
pub(crate) use direction::add_directions;
pub(crate) use leaks::possible_leaks;
pub use rough_fix::rough_fixed;
pub(crate) use row_totals::row_totals_remark;
pub(crate) use short_list::{OwnJudge, short_list};
pub(crate) use signals::add_signals;
pub(crate) use stability::add_stability;
pub use validation::{CrossValidation, OwnScore, OwnValidation};
