use std::sync::Arc;

use shadowsel_core::sparse::Sparse;
use shadowsel_core::{Codes, Column};
use shadowsel_forest::Bins;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::identifiers::looks_like_id;
use super::observations::MIN_ROWS;
use super::reading::Reading;
use super::row_labels::{dense_ranks, subject_labels};
use crate::Error;
use crate::strata::varies_within;

/// One column, binned to a byte a row. Making it is the costly step, so make many side by side.
#[derive(Debug, Clone)]
pub struct BinnedColumn {
    pub(crate) name: String,
    pub(crate) bins: Bins,
    pub(crate) codes: Codes,
    pub(crate) reading: Reading,
    /// If it is a covariate, its numbers. Adjusting for its bins would leave what varies within each.
    pub(crate) exact: Option<Arc<[f64]>>,
    /// Whether it has one code in each stratum, so that nothing is left to compare.
    pub(crate) is_constant_within_strata: bool,
    /// If it follows the table's covariates, what they leave of it.
    pub(crate) own_part: Option<Codes>,
    /// Why it cannot be tested, if so.
    pub(crate) set_aside: Option<&'static str>,
    pub(crate) looks_like_id: bool,
    /// If it holds dates or may name subjects, the rank of each row's exact value.
    pub(crate) ranks: Option<Arc<[u32]>>,
    /// If only some rows chose its bins, the digest that it would have otherwise.
    digest_of_all_rows: Option<u64>,
}

impl BinnedColumn {
    /// Bins a column. Text in which every value is different is set aside, since no model can learn from it.
    pub fn new(name: impl Into<String>, column: &Column) -> Self {
        let is_identifier = matches!(column, Column::Categories(labels)
            if labels.levels().len() >= MIN_ROWS && labels.counts().iter().all(|&rows| rows == 1));
        let (name, (bins, codes)): (String, _) = (name.into(), Bins::fit_encode(column));
        let reading = Reading::of(column, &codes);
        Self {
            looks_like_id: looks_like_id(&name, column),
            ranks: subject_labels(&name, column, reading.has_merged_whole_numbers()),
            reading,
            name,
            bins,
            codes: codes.compacted(),
            exact: None,
            is_constant_within_strata: false,
            own_part: None,
            set_aside: is_identifier.then_some("every value is different"),
            digest_of_all_rows: None,
        }
    }

    /// Says that its numbers, which are given again, are seconds since 1970. The rows are then examined in their
    /// order, and the report's chart shows dates.
    #[must_use]
    pub fn of_dates(self, column: &Column) -> Self {
        Self { reading: Reading::Dates, ranks: Some(dense_ranks(column)), ..self }
    }

    /// Says that its 1 and 0 stand for yes and no, so that the report's chart shows those words.
    #[must_use]
    pub fn shown_as_yes_no(self) -> Self {
        Self { reading: Reading::YesNo, ..self }
    }

    pub(crate) fn take(&self, rows: &[u32]) -> Self {
        let (name, bins, codes) = (self.name.clone(), self.bins.clone(), self.codes.take(rows));
        let own_part = self.own_part.as_ref().map(|codes| codes.take(rows));
        let exact = self.exact.as_ref().map(|all| rows.iter().map(|&row| all[row as usize]).collect());
        let ranks = self.ranks.as_ref().map(|all| rows.iter().map(|&row| all[row as usize]).collect());
        let reading = self.reading.clone();
        Self { name, bins, codes, exact, ranks, own_part, reading, digest_of_all_rows: None, ..*self }
    }

    pub(super) fn compare_within(&mut self, strata: &[usize]) {
        self.is_constant_within_strata = !varies_within(strata, self.codes.to_dense().iter());
    }

    /// Each row's number, as exactly as it is known. A missing value or a level is NaN.
    pub(crate) fn numbers(&self) -> Vec<f64> {
        let binned = || self.codes.to_dense().iter().map(|&code| self.bins.value(code)).collect();
        self.exact.as_deref().map_or_else(binned, <[f64]>::to_vec)
    }

    /// The codes that models fit.
    pub(crate) fn modelled(&self) -> &Codes {
        self.own_part.as_ref().unwrap_or(&self.codes)
    }

    /// What a checkpoint knows the column by. It does not depend on the rows' weights.
    pub(crate) fn digest(&self) -> u64 {
        self.digest_of_all_rows.unwrap_or_else(|| digest(&self.codes))
    }
}

fn digest(codes: &Codes) -> u64 {
    xxh3_64_with_seed(&codes.to_dense(), codes.is_categorical().into())
}

/// Makes the features of a table, so that rows of weight 0 have no say in their bins and covariates stay exact.
/// It comes from [`DataBuilder::binner`](crate::DataBuilder::binner), and threads may share it.
#[derive(Debug, Clone, Default)]
pub struct Binner {
    /// The rows with weight, unless all have.
    pub(super) counted: Option<Arc<[u32]>>,
    pub(super) covariates: Arc<[String]>,
}

impl Binner {
    /// As [`BinnedColumn::new`].
    pub fn feature(&self, name: impl Into<String>, column: &Column) -> BinnedColumn {
        let feature = self.binned(name.into(), column);
        match column {
            Column::Numbers(values) if self.covariates.contains(&feature.name) => {
                BinnedColumn { exact: Some(values[..].into()), ..feature }
            }
            _ => feature,
        }
    }

    fn binned(&self, name: String, column: &Column) -> BinnedColumn {
        // A column that is too short is refused when the table is built.
        let fits = |rows: &&[u32]| rows.last().is_some_and(|&last| (last as usize) < column.rows());
        let Some(counted) = self.counted.as_deref().filter(fits) else {
            return BinnedColumn::new(name, column);
        };
        let feature = BinnedColumn::new(name, &column.take(counted));
        let (_, by_all_rows) = Bins::fit_encode(column);
        BinnedColumn {
            digest_of_all_rows: Some(digest(&by_all_rows)),
            codes: feature.bins.encode(column).unwrap_or(by_all_rows).compacted(),
            ranks: feature.ranks.as_ref().map(|_| dense_ranks(column)),
            ..feature
        }
    }

    /// The feature of a column of `rows` numbers, which are 0 but for the `entries`: pairs of a row and its value,
    /// with the rows ascending. It is that of the whole column, in a time and memory that follow the entries.
    pub fn sparse_feature(
        &self,
        name: impl Into<String>,
        rows: usize,
        entries: impl IntoIterator<Item = (u32, f64)>,
    ) -> Result<BinnedColumn, Error> {
        let (name, (indices, values)): (String, (Vec<u32>, Vec<f64>)) =
            (name.into(), entries.into_iter().unzip());
        if !indices.is_sorted_by(|a, b| a < b) || indices.last().is_some_and(|&last| last as usize >= rows) {
            let allowed = format!("one whose entries have ascending rows below {rows}");
            return Err(Error::parameter("a sparse column", format!("{name:?}"), allowed));
        }
        if self.counted.is_some() || self.covariates.contains(&name) || !Sparse::suits(rows, indices.len()) {
            let mut all = vec![0.0; rows];
            indices.iter().zip(values).for_each(|(&row, value)| all[row as usize] = value);
            return Ok(self.feature(name, &Column::Numbers(all)));
        }
        let (bins, codes) = Bins::fit_encode_sparse(rows, &indices, &values);
        // How a column reads does not depend on how often a value comes.
        let distinct = Column::Numbers(values.into_iter().chain([0.0]).collect());
        let reading = bins.encode(&distinct).map_or(Reading::Continuous, |it| Reading::of(&distinct, &it));
        let (exact, own_part, set_aside, digest_of_all_rows) = Default::default();
        Ok(BinnedColumn {
            name,
            bins,
            codes,
            reading,
            exact,
            is_constant_within_strata: false,
            own_part,
            set_aside,
            looks_like_id: false,
            ranks: None,
            digest_of_all_rows,
        })
    }
}
