//! A table, binned once and checked, with the roles of its columns.

use std::collections::HashSet;
use std::sync::Arc;

use ndarray::{ArrayView2, Axis};
use shadowsel_core::{Column, DataError, Target, Training};
use shadowsel_resample::Design;

use crate::task::{check_no_gaps, numbers, read_target};
use crate::{Error, Feature, TaskChoice};

/// With fewer rows, no tree has both a split to make and a row to be judged by.
pub(crate) const MIN_ROWS: usize = 5;

/// A table that is ready for selections. A clone shares its columns.
#[derive(Debug, Clone)]
pub struct Data(pub(crate) Arc<Table>);

#[derive(Debug)]
pub(crate) struct Table {
    /// The tested features, in the table's order.
    pub features: Vec<Feature>,
    pub kept: Vec<Feature>,
    pub set_aside: Vec<(String, &'static str)>,
    pub target: Target,
    pub classes: Vec<String>,
    pub weights: Option<Vec<f64>>,
    pub design: Design,
    pub roles: Roles,
}

/// The names of the columns that are not features, and the length of a block.
#[derive(Debug, Clone, Default)]
pub(crate) struct Roles {
    pub target: String,
    pub weights: Option<String>,
    pub groups: Option<String>,
    pub strata: Option<String>,
    pub block: Option<usize>,
    /// The rows of the table that this one was drawn from, and those in its smallest class.
    pub whole: Option<(usize, usize)>,
}

/// Collects a table's columns and their roles.
#[derive(Debug, Clone)]
#[must_use]
pub struct DataBuilder {
    target: (String, Column),
    task: TaskChoice,
    features: Vec<Feature>,
    /// A name that a matrix had no column for.
    surplus_name: Option<String>,
    keep: Vec<String>,
    weights: Option<(String, Column)>,
    groups: Option<(String, Column)>,
    strata: Option<(String, Column)>,
    block: Option<usize>,
    whole: Option<(usize, usize)>,
}

impl Data {
    /// Starts from the target, which must have no gaps.
    pub fn builder(target_name: impl Into<String>, target: Column) -> DataBuilder {
        DataBuilder {
            target: (target_name.into(), target),
            task: TaskChoice::Auto,
            features: Vec::new(),
            surplus_name: None,
            keep: Vec::new(),
            weights: None,
            groups: None,
            strata: None,
            block: None,
            whole: None,
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.0.target.rows()
    }

    /// The names of the features that will be tested. Trials number them in this order.
    pub fn feature_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.features.iter().map(|feature| feature.name.as_str())
    }

    /// The names of the target's classes; none in regression.
    pub fn classes(&self) -> &[String] {
        &self.0.classes
    }

    /// How rows may be shuffled and drawn.
    pub fn design(&self) -> &Design {
        &self.0.design
    }
}

impl DataBuilder {
    /// Whether the target is a class or a number.
    pub fn task(self, task: TaskChoice) -> Self {
        Self { task, ..self }
    }

    /// Adds features.
    pub fn features(mut self, features: impl IntoIterator<Item = Feature>) -> Self {
        self.features.extend(features);
        self
    }

    /// Adds each column of a matrix as a feature. NaN is a gap. Columns past the last name are `x3`, `x4` and so on.
    pub fn matrix<X: Copy + Into<f64>>(
        mut self,
        x: ArrayView2<X>,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let mut names = names.into_iter().fuse();
        self.features.extend(x.axis_iter(Axis(1)).enumerate().map(|(index, values)| {
            let name = names.next().map_or_else(|| format!("x{index}"), Into::into);
            Feature::new(name, &Column::Numbers(values.iter().map(|&value| value.into()).collect()))
        }));
        Self { surplus_name: self.surplus_name.or(names.next().map(Into::into)), ..self }
    }

    /// Names features that are always fitted and never tested.
    pub fn keep(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.keep.extend(names.into_iter().map(Into::into));
        self
    }

    /// Gives each row a weight, which counts in training and in scoring.
    pub fn weights(self, name: impl Into<String>, weights: Column) -> Self {
        Self { weights: Some((name.into(), weights)), ..self }
    }

    /// Says which rows are repeated measures of one subject. They are drawn and shuffled together.
    pub fn groups(self, name: impl Into<String>, groups: Column) -> Self {
        Self { groups: Some((name.into(), groups)), ..self }
    }

    /// Says which rows are of one batch. Shadows are shuffled within batches.
    pub fn strata(self, name: impl Into<String>, strata: Column) -> Self {
        Self { strata: Some((name.into(), strata)), ..self }
    }

    /// Says that rows are in time order. Runs of this many are drawn and shuffled together.
    pub fn block(self, length: usize) -> Self {
        Self { block: Some(length), ..self }
    }

    /// Says that the rows were drawn from a larger table, whose shape then chooses the automatic settings.
    #[doc(hidden)]
    pub fn drawn_from(self, rows: usize, smallest_class: usize) -> Self {
        Self { whole: Some((rows, smallest_class)), ..self }
    }

    /// Checks the table.
    pub fn build(self) -> Result<Data, Error> {
        if let Some(name) = self.surplus_name {
            return Err(Error::SurplusName { name });
        }
        let name_of = |role: &Option<(String, Column)>| role.as_ref().map(|(name, _)| name.clone());
        let roles = Roles {
            target: self.target.0,
            weights: name_of(&self.weights),
            groups: name_of(&self.groups),
            strata: name_of(&self.strata),
            block: self.block,
            whole: self.whole,
        };
        let rows = self.target.1.rows();
        if rows < MIN_ROWS {
            return Err(Error::TooFewRows { rows, needed: MIN_ROWS });
        }
        let (target, classes) = read_target(&roles.target, self.target.1, self.task)?;

        let checked = |(name, column): (String, Column)| {
            check_rows(&name, column.rows(), rows)?;
            check_no_gaps(&name, &column).map(|()| (name, column))
        };
        let weights = self
            .weights
            .map(checked)
            .transpose()?
            .map(|(name, column)| numbers(&name, column))
            .transpose()?;
        if let Some(weights) = &weights {
            Training::check_weights(weights, rows)?;
        }
        let mut design = Design::new(rows)?;
        if let Some(labels) = target.labels() {
            design = design.with_classes(labels)?;
        }
        if let Some((_, groups)) = self.groups.map(checked).transpose()? {
            design = design.with_groups(groups.into_labels().codes())?;
        }
        if let Some((_, strata)) = self.strata.map(checked).transpose()? {
            design = design.with_strata(strata.into_labels().codes())?;
        }
        if let Some(length) = self.block {
            design = design.with_blocks(length)?;
        }

        let mut table = Table {
            features: Vec::new(),
            kept: Vec::new(),
            set_aside: Vec::new(),
            target,
            classes,
            weights,
            design,
            roles,
        };
        table.sort_in(self.features, &self.keep)?;
        crate::contrast::check(&table)?;
        Ok(Data(Arc::new(table)))
    }
}

impl Table {
    fn sort_in(&mut self, features: Vec<Feature>, keep: &[String]) -> Result<(), Error> {
        let mut names = HashSet::new();
        if let Some(twin) = features.iter().find(|feature| !names.insert(&feature.name)) {
            return Err(Error::DuplicateName { name: twin.name.clone() });
        }
        if let Some(name) = keep.iter().find(|name| !names.contains(name)) {
            return Err(Error::NoSuchFeature { name: name.clone() });
        }
        let keep: HashSet<&String> = keep.iter().collect();
        for feature in features {
            check_rows(&feature.name, feature.codes.cells().len(), self.target.rows())?;
            match feature.set_aside {
                _ if keep.contains(&feature.name) => self.kept.push(feature),
                Some(reason) => self.set_aside.push((feature.name, reason)),
                None => self.features.push(feature),
            }
        }
        if self.features.is_empty() { Err(Error::NoFeatures) } else { Ok(()) }
    }
}

fn check_rows(name: &str, found: usize, expected: usize) -> Result<(), DataError> {
    if found == expected {
        Ok(())
    } else {
        Err(DataError::RowCount { what: format!("column {name:?}"), found, expected })
    }
}
