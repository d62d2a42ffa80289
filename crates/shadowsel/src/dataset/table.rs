use std::collections::{HashMap, HashSet};
use std::ops::Range;

use shadowsel_core::{Codes, Target};
use shadowsel_report::{Event, Reason, Task};
use shadowsel_resample::Design;

use super::binned_column::BinnedColumn;
use super::observations::{Observations, Outcome};
use super::reading::Reading;
use crate::options::Shape;
use crate::{Error, Role, Roles, ScoreChoice};

/// The effective table: the rows that have weight and every covariate, and no others.
#[derive(Debug)]
pub(crate) struct Table {
    /// What trials number and decisions are about.
    pub features: Vec<TestedFeature>,
    /// The columns of those features. One comes again for each further set that holds it.
    pub tested: Vec<BinnedColumn>,
    pub kept: Vec<BinnedColumn>,
    pub set_aside: Vec<(String, &'static str)>,
    /// Columns that only name or date the rows. `None` for a sample, whose rows cannot be examined for dependence.
    pub row_names: Option<Vec<BinnedColumn>>,
    /// The rank of each row's declared time.
    pub times: Option<Vec<u32>>,
    /// The targets as they were given. There is at least one.
    pub targets: Vec<Observations>,
    /// What trials and scans test columns against. Without covariates, these are the targets.
    pub outcomes: Vec<Outcome>,
    pub roles: Roles<String>,
    pub event: Option<Event>,
    /// The rows that were left out for lack of a covariate.
    pub rows_without_covariates: usize,
    /// What was assumed in reading it, and what was left out, a sentence each.
    pub remarks: Vec<String>,
    pub warnings: Vec<String>,
    /// The rows that the settings are chosen for and a result reports. A sample stands for more than it holds.
    pub represented_rows: usize,
}

/// Columns that are shuffled, scored and decided as one. Most sets hold a single column.
#[derive(Debug, Clone)]
pub(crate) struct TestedFeature {
    pub name: String,
    /// Its part of [`Table::tested`].
    pub columns: Range<usize>,
}

impl Table {
    /// The first target, which also stands for the rows' weights and design.
    pub fn observations(&self) -> &Observations {
        &self.targets[0]
    }

    pub fn rows(&self) -> usize {
        self.observations().rows()
    }

    /// The values of the first target.
    pub fn target(&self) -> &Target {
        self.observations().response.columns()
    }

    pub fn task(&self) -> Task {
        if self.targets.len() > 1 { Task::MultiTarget } else { self.observations().response.task() }
    }

    /// The classes of a lone target.
    pub fn classes(&self) -> &[String] {
        if self.targets.len() > 1 { &[] } else { self.observations().response.classes() }
    }

    /// The measures of a model that suit its targets, with the default first. Only one compares numbers with classes.
    pub fn scores(&self) -> &'static [ScoreChoice] {
        if self.targets.len() > 1 { &[ScoreChoice::R2] } else { self.observations().response.scores() }
    }

    pub fn has_heavy_tails(&self) -> bool {
        self.targets.iter().any(|target| target.response.has_heavy_tails())
    }

    pub fn design(&self) -> &Design {
        &self.observations().design
    }

    /// The tested columns and then the kept ones. A column's number is its index here.
    pub fn columns(&self) -> impl Iterator<Item = &BinnedColumn> + Clone {
        self.tested.iter().chain(&self.kept)
    }

    pub fn column(&self, number: usize) -> &BinnedColumn {
        self.tested.get(number).unwrap_or_else(|| &self.kept[number - self.tested.len()])
    }

    /// The columns that hold a date in every row, each with the ranks of its dates.
    pub fn dates(&self) -> impl Iterator<Item = (&String, &[u32])> {
        let columns = self.row_names.iter().flatten().chain(self.columns());
        let dates = columns.filter(|it| matches!(it.reading, Reading::Dates) && it.codes.counts()[0] == 0);
        dates.filter_map(|column| Some((&column.name, column.ranks.as_deref()?)))
    }

    /// Whether it has groups, strata, blocks or covariates.
    pub fn has_design(&self) -> bool {
        let Roles { adjust, block, .. } = &self.roles;
        self.roles.has(Role::Groups) || self.roles.has(Role::Strata) || block.is_some() || !adjust.is_empty()
    }

    pub fn has_sets(&self) -> bool {
        !self.roles.sets.is_empty()
    }

    /// Why a feature is rejected without a trial, if it is.
    pub fn obstacle(&self, feature: &TestedFeature) -> Option<Reason> {
        let columns = || self.tested[feature.columns.clone()].iter();
        if columns().all(|column| column.codes.is_constant()) {
            return Some(Reason::Constant);
        }
        columns().all(|column| column.is_constant_within_strata).then_some(Reason::ConstantWithinStrata)
    }

    pub fn varying_features(&self) -> usize {
        self.features.iter().filter(|feature| self.obstacle(feature).is_none()).count()
    }

    /// The share of the tested cells that are stored, which is all but the common codes of sparse columns.
    fn density(&self) -> f64 {
        let stored = |codes: &Codes| codes.sparse().map_or(codes.rows(), |sparse| sparse.exceptions().len());
        let varying = || self.tested.iter().map(|column| &column.codes).filter(|codes| !codes.is_constant());
        varying().map(stored).sum::<usize>().max(1) as f64 / (varying().count() * self.rows()).max(1) as f64
    }

    pub fn shape(&self) -> Shape {
        Shape {
            rows: self.represented_rows,
            columns: self.tested.iter().filter(|column| !column.codes.is_constant()).count().max(1),
            features: self.varying_features().max(1),
            has_classes: self.outcomes.iter().all(|it| !it.observations.response.classes().is_empty()),
            outputs: self
                .outcomes
                .iter()
                .map(|it| it.observations.response.columns().outputs())
                .max()
                .unwrap_or(1),
            density: self.density(),
            needs_signed_scores: self.has_sets() || self.event.is_some() || !self.roles.adjust.is_empty(),
            has_exact_shadows: !self.roles.has(Role::Groups) && self.roles.adjust.is_empty(),
        }
    }

    /// These ascending rows. They keep their bins, so nothing is encoded again.
    pub fn take(&self, rows: &[u32]) -> Self {
        let take = |columns: &[BinnedColumn]| columns.iter().map(|column| column.take(rows)).collect();
        let take_outcome = |it: &Outcome| Outcome { observations: it.observations.take(rows), ..*it };
        Self {
            features: self.features.clone(),
            tested: take(&self.tested),
            kept: take(&self.kept),
            set_aside: self.set_aside.clone(),
            row_names: self.row_names.as_deref().map(take),
            times: self.times.as_ref().map(|all| rows.iter().map(|&row| all[row as usize]).collect()),
            targets: self.targets.iter().map(|target| target.take(rows)).collect(),
            outcomes: self.outcomes.iter().map(take_outcome).collect(),
            roles: self.roles.clone(),
            event: self.event.clone(),
            rows_without_covariates: self.rows_without_covariates,
            remarks: self.remarks.clone(),
            warnings: self.warnings.clone(),
            represented_rows: rows.len(),
        }
    }

    /// The columns of each feature or kept column of these names.
    pub fn columns_of(&self, names: &[impl AsRef<str>]) -> Result<Vec<&[BinnedColumn]>, Error> {
        let tested = self.features.iter().map(|set| (set.name.as_str(), &self.tested[set.columns.clone()]));
        let kept = self.kept.iter().map(|kept| (kept.name.as_str(), std::slice::from_ref(kept)));
        let known: HashMap<&str, &[BinnedColumn]> = tested.chain(kept).collect();
        let find = |name: &str| {
            known.get(name).copied().ok_or_else(|| Error::NoSuchColumn { name: name.to_owned() })
        };
        names.iter().map(|name| find(name.as_ref())).collect()
    }

    /// The same in one list, with each column once.
    pub fn named(&self, names: &[impl AsRef<str>]) -> Result<Vec<&BinnedColumn>, Error> {
        let mut seen = HashSet::new();
        Ok(self.columns_of(names)?.into_iter().flatten().filter(|column| seen.insert(&column.name)).collect())
    }

    /// The kept columns, then the others of these names. Constant ones would only dilute a model, and are left out.
    pub fn kept_and(&self, names: &[impl AsRef<str>]) -> Result<Vec<&BinnedColumn>, Error> {
        let kept = self.kept.iter().map(|kept| kept.name.as_str());
        let mut columns = self.named(&kept.chain(names.iter().map(AsRef::as_ref)).collect::<Vec<_>>())?;
        columns.retain(|column| !column.codes.is_constant());
        Ok(columns)
    }
}
