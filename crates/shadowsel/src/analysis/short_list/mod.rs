//! The few accepted features that predict best together.

mod curve;
mod elimination;
mod own_judge;
mod reliance;
mod search;

pub(crate) use own_judge::OwnJudge;
pub(crate) use search::short_list;
