use crate::block::Precision;

/// `f32` or `f64`: the precision of the arithmetic, or the type of a row's cells.
pub trait Float: Precision {}

impl Float for f32 {}
impl Float for f64 {}
