use std::sync::Arc;

use shadowsel_resample::Design;

use super::fingerprints::{Fingerprints, fingerprints};
use super::observations::MIN_ROWS;
use super::table::Table;
use crate::{Error, Role};

/// A table that is ready for selections. A clone shares its columns.
///
/// Rows of weight 0, or without a covariate, take no part in a selection, but they keep their numbers in every call here.
#[derive(Debug, Clone)]
pub struct Data {
    pub(crate) table: Arc<Table>,
    /// Present if some rows take no part.
    pub(super) given: Option<Arc<GivenRows>>,
    /// Those of the table as it was given, where they differ from the effective table's.
    pub(super) fingerprints: Option<Arc<Fingerprints>>,
}

/// The rows as the caller numbers them.
#[derive(Debug)]
pub(super) struct GivenRows {
    pub design: Design,
    /// The number of each row of the effective table. With counts, one comes many times.
    pub counted: Vec<u32>,
}

impl Data {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.design().rows()
    }

    /// The number of rows that take part, which is what a result reports.
    pub fn counted_rows(&self) -> usize {
        self.table.rows()
    }

    /// The number of rows that have weight, but take no part for lack of a covariate.
    pub fn rows_without_covariates(&self) -> usize {
        self.table.rows_without_covariates
    }

    /// The number of rows that take no part for their weight.
    pub fn weightless_rows(&self) -> usize {
        match self.table.roles.has(Role::Counts) {
            true => 0,
            false => self.rows().saturating_sub(self.counted_rows() + self.rows_without_covariates()),
        }
    }

    /// The names of the features that will be tested. Trials number them in this order.
    pub fn feature_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.table.features.iter().map(|feature| feature.name.as_str())
    }

    /// The names of the target's classes; none in regression, or if there are several targets.
    pub fn classes(&self) -> &[String] {
        self.table.classes()
    }

    /// How rows may be shuffled and drawn.
    pub fn design(&self) -> &Design {
        self.given.as_ref().map_or(self.table.design(), |given| &given.design)
    }

    /// The table of these rows, which must be ascending. Each keeps its weight, group, stratum and block.
    pub fn subset_rows(&self, rows: &[u32]) -> Result<Self, Error> {
        let is_misplaced = |&index: &usize| {
            rows[index] as usize >= self.rows() || (index > 0 && rows[index] <= rows[index - 1])
        };
        if let Some(index) = (0..rows.len()).find(is_misplaced) {
            let allowed = format!("above the row before it and below {}", self.rows());
            return Err(Error::parameter("a row", rows[index], allowed));
        }
        let counted =
            (0..).zip(rows).flat_map(|(index, &row)| self.effective_rows(row).map(move |it| (index, it)));
        let (counted, effective): (Vec<u32>, Vec<u32>) = counted.unzip();
        if effective.len() < MIN_ROWS {
            return Err(Error::TooFewRows { rows: effective.len(), needed: MIN_ROWS });
        }
        let given = (!counted.iter().copied().eq(0..rows.len() as u32))
            .then(|| Arc::new(GivenRows { design: self.design().subset(rows), counted }));
        Ok(Self { table: Arc::new(self.table.take(&effective)), given, fingerprints: None })
    }

    /// These ascending rows of the effective table, which keep the caller's numbers.
    pub(crate) fn take(&self, rows: &[u32]) -> Result<Self, Error> {
        if rows.len() < MIN_ROWS {
            return Err(Error::TooFewRows { rows: rows.len(), needed: MIN_ROWS });
        }
        let given = GivenRows { design: self.design().clone(), counted: self.given_rows(rows) };
        Ok(Self { table: Arc::new(self.table.take(rows)), given: Some(Arc::new(given)), fingerprints: None })
    }

    /// The caller's number of a row of the effective table.
    pub(crate) fn given_row(&self, row: u32) -> u32 {
        self.given.as_ref().map_or(row, |given| given.counted[row as usize])
    }

    pub(crate) fn given_rows(&self, rows: &[u32]) -> Vec<u32> {
        rows.iter().map(|&row| self.given_row(row)).collect()
    }

    /// The reverse of [`given_row`](Self::given_row).
    fn effective_rows(&self, row: u32) -> std::ops::Range<u32> {
        let Some(given) = &self.given else { return row..row + 1 };
        let before = |row: u32| given.counted.partition_point(|&it| it < row) as u32;
        before(row)..before(row + 1)
    }

    pub(crate) fn fingerprints(&self) -> Fingerprints {
        let Table { features, tested, kept, targets, roles, .. } = &*self.table;
        let stored = self.fingerprints.as_deref().cloned();
        stored.unwrap_or_else(|| fingerprints(features, [tested, kept], targets, roles))
    }
}
