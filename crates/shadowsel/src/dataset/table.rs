use std::collections::HashMap;
use std::ops::Range;

use shadowsel_core::Target;
use shadowsel_resample::Design;

use super::feature::Feature;
use super::observations::Observations;
use crate::Error;
use crate::options::Shape;

/// The effective table: the rows that have weight, and no others.
#[derive(Debug)]
pub(crate) struct Table {
    /// What trials number and decisions are about.
    pub features: Vec<ColumnSet>,
    /// The columns of those features.
    pub tested: Vec<Feature>,
    pub kept: Vec<Feature>,
    pub set_aside: Vec<(String, &'static str)>,
    pub observations: Observations,
    pub roles: RoleNames,
    /// If its rows are a sample that stands for a larger table, that table's rows.
    pub whole_rows: Option<usize>,
}

/// Columns that are shuffled, scored and decided as one. Most sets hold a single column.
#[derive(Debug, Clone)]
pub(crate) struct ColumnSet {
    pub name: String,
    /// Its part of [`Table::tested`].
    pub columns: Range<usize>,
}

/// The names of the columns that are not features, and the length of a block.
#[derive(Debug, Clone, Default)]
pub(crate) struct RoleNames {
    pub target: String,
    pub weights: Option<String>,
    pub groups: Option<String>,
    pub strata: Option<String>,
    pub block: Option<usize>,
}

impl Table {
    pub fn rows(&self) -> usize {
        self.observations.rows()
    }

    pub fn target(&self) -> &Target {
        self.observations.response.columns()
    }

    pub fn classes(&self) -> &[String] {
        self.observations.response.classes()
    }

    pub fn design(&self) -> &Design {
        &self.observations.design
    }

    /// The tested columns and then the kept ones. A column's number is its index here.
    pub fn columns(&self) -> impl Iterator<Item = &Feature> + Clone {
        self.tested.iter().chain(&self.kept)
    }

    pub fn column(&self, number: usize) -> &Feature {
        self.tested.get(number).unwrap_or_else(|| &self.kept[number - self.tested.len()])
    }

    pub fn is_constant(&self, feature: &ColumnSet) -> bool {
        self.tested[feature.columns.clone()].iter().all(|column| column.codes.is_constant())
    }

    pub fn varying_features(&self) -> usize {
        self.features.iter().filter(|feature| !self.is_constant(feature)).count()
    }

    pub fn shape(&self) -> Shape {
        Shape {
            rows: self.whole_rows.unwrap_or(self.rows()),
            features: self.varying_features().max(1),
            has_classes: !self.classes().is_empty(),
        }
    }

    /// These ascending rows. They keep their bins, so nothing is encoded again.
    pub fn take(&self, rows: &[u32]) -> Self {
        let take = |columns: &[Feature]| columns.iter().map(|column| column.take(rows)).collect();
        Self {
            features: self.features.clone(),
            tested: take(&self.tested),
            kept: take(&self.kept),
            set_aside: self.set_aside.clone(),
            observations: self.observations.take(rows),
            roles: self.roles.clone(),
            whole_rows: self.whole_rows,
        }
    }

    /// The columns of the features and kept columns of these names, each once.
    pub fn named(&self, names: &[impl AsRef<str>]) -> Result<Vec<&Feature>, Error> {
        let tested = self.features.iter().map(|set| (set.name.as_str(), &self.tested[set.columns.clone()]));
        let kept = self.kept.iter().map(|kept| (kept.name.as_str(), std::slice::from_ref(kept)));
        let mut unused: HashMap<&str, &[Feature]> = tested.chain(kept).collect();
        let mut columns = Vec::new();
        for name in names.iter().map(AsRef::as_ref) {
            let found = unused.get_mut(name).ok_or_else(|| Error::NoSuchColumn { name: name.to_owned() })?;
            columns.extend(std::mem::take(found));
        }
        Ok(columns)
    }

    /// The kept columns, then the others of these names. Constant ones would only dilute a model, and are left out.
    pub fn kept_and(&self, names: &[impl AsRef<str>]) -> Result<Vec<&Feature>, Error> {
        let kept = self.kept.iter().map(|kept| kept.name.as_str());
        let mut columns = self.named(&kept.chain(names.iter().map(AsRef::as_ref)).collect::<Vec<_>>())?;
        columns.retain(|column| !column.codes.is_constant());
        Ok(columns)
    }
}
