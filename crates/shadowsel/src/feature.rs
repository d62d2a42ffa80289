use shadowsel_core::{Codes, Column};
use shadowsel_forest::Bins;

use crate::data::MIN_ROWS;

/// One column, binned to a byte a row. Making it is the costly step, so make many side by side.
#[derive(Debug, Clone)]
pub struct Feature {
    pub(crate) name: String,
    pub(crate) bins: Bins,
    pub(crate) codes: Codes,
    /// Why it cannot be tested, if so.
    pub(crate) set_aside: Option<&'static str>,
    pub(crate) looks_like_id: bool,
}

impl Feature {
    /// Bins a column. Text in which every value is different is set aside, since no model can learn from it.
    pub fn new(name: impl Into<String>, column: &Column) -> Self {
        let is_identifier = matches!(column, Column::Categories(labels)
            if labels.levels().len() >= MIN_ROWS && labels.counts().iter().all(|&rows| rows == 1));
        let (name, (bins, codes)): (String, _) = (name.into(), Bins::fit_encode(column));
        Self {
            looks_like_id: crate::warnings::looks_like_id(&name, column),
            name,
            bins,
            codes,
            set_aside: is_identifier.then_some("every value is different"),
        }
    }

    /// For rows drawn from a table in which this column is known to be tested.
    #[doc(hidden)]
    pub fn never_set_aside(self) -> Self {
        Self { set_aside: None, ..self }
    }

    pub(crate) fn take(&self, rows: &[u32]) -> Self {
        Self { name: self.name.clone(), bins: self.bins.clone(), codes: self.codes.take(rows), ..*self }
    }
}
