use std::sync::{Arc, OnceLock};

use crate::Term;
use crate::partition::Partition;
use crate::pieces::Pieces;

/// Why a design, or its folds, cannot be made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DesignError {
    /// There are no rows, or more than 32 bits can number.
    #[error("the table has {0} rows; it needs from 1 to {most}", most = u32::MAX)]
    RowCount(usize),
    /// A list of labels does not have one entry a row.
    #[error("{what} has {given} entries for {rows} rows; give one for each row")]
    Length {
        /// The list, such as classes, groups or strata.
        what: &'static str,
        /// Its length.
        given: usize,
        /// The number of rows.
        rows: usize,
    },
    /// The block length is 0, or leaves one block.
    #[error("the block length is {length}; it must be at least 1, and less than the {rows} rows")]
    BlockLength {
        /// The length asked for.
        length: usize,
        /// The number of rows.
        rows: usize,
    },
    /// Both groups and blocks were asked for.
    #[error("groups and blocks cannot be combined; for one series a subject, use strata with blocks")]
    GroupsWithBlocks,
    /// There are fewer than 2 folds, or more folds than units.
    #[error(
        "cannot make {folds} folds of {units} independent rows, groups or blocks; \
         ask for at least 2 folds, and no more than there are of those"
    )]
    FoldCount {
        /// The number of folds asked for.
        folds: usize,
        /// The number of independent units.
        units: usize,
    },
}

/// How the rows of a table were made: what is known of them (strata and covariates), and which of them move together.
/// Cloning is cheap.
///
/// Rows that move together form a *unit*: a row, a group or a block. Labels may be any numbers;
/// only which of them are equal matters.
#[derive(Debug, Clone)]
pub struct Design {
    pub(crate) rows: usize,
    classes: Option<Arc<Partition>>,
    pub(crate) strata: Option<Arc<Partition>>,
    pub(crate) covariates: Vec<Arc<Term>>,
    /// The strata, cut into rows to which the covariates give about the same target.
    pub(crate) cells: Option<Arc<Partition>>,
    /// The rows of each group or block.
    pub(crate) clusters: Option<Arc<Partition>>,
    pub(crate) block_length: Option<usize>,
    pub(crate) derived: Arc<Derived>,
}

/// What draws need, worked out on first use.
#[derive(Debug, Default)]
pub(crate) struct Derived {
    unit_classes: OnceLock<UnitClasses>,
    pub(crate) pieces: OnceLock<Pieces>,
}

/// The units by class. A unit counts towards the rarest class that it holds.
#[derive(Debug)]
pub(crate) struct UnitClasses {
    pub(crate) units: Partition,
    /// The rows in each class's units.
    pub(crate) rows: Vec<usize>,
}

impl Design {
    /// Independent rows.
    pub fn new(rows: usize) -> Result<Self, DesignError> {
        if rows == 0 || u32::try_from(rows).is_err() {
            return Err(DesignError::RowCount(rows));
        }
        Ok(Self {
            rows,
            classes: None,
            strata: None,
            covariates: Vec::new(),
            cells: None,
            clusters: None,
            block_length: None,
            derived: Arc::default(),
        })
    }

    /// Gives each row's class, by which bags and folds are stratified. Shuffles ignore it.
    pub fn with_classes(self, classes: &[u32]) -> Result<Self, DesignError> {
        Ok(Self { classes: self.partition("classes", classes)?, derived: Arc::default(), ..self })
    }

    /// Gives each row's group, such as the subject of a repeated measure. A group is one unit.
    pub fn with_groups(self, groups: &[u32]) -> Result<Self, DesignError> {
        if self.block_length.is_some() {
            return Err(DesignError::GroupsWithBlocks);
        }
        Ok(Self { clusters: self.partition("groups", groups)?, derived: Arc::default(), ..self })
    }

    /// Gives each row's stratum, such as its batch. Rows are compared only within strata.
    pub fn with_strata(self, strata: &[u32]) -> Result<Self, DesignError> {
        let strata = self.partition("strata", strata)?;
        let design = Self { strata, cells: None, derived: Arc::default(), ..self };
        match design.block_length {
            Some(length) => design.with_blocks(length),
            None => Ok(design),
        }
    }

    /// Adds covariates, whose effects a [`Projection`](crate::Projection) takes out along with those of the strata.
    pub fn with_covariates(mut self, terms: impl IntoIterator<Item = Term>) -> Result<Self, DesignError> {
        for term in terms {
            if term.mixes.len() != self.rows {
                return Err(DesignError::Length {
                    what: "a covariate",
                    given: term.mixes.len(),
                    rows: self.rows,
                });
            }
            self.covariates.push(Arc::new(term));
        }
        Ok(self)
    }

    /// Says which rows of a stratum are alike in what the covariates predict, and so in the spread and skew that
    /// those leave. Single rows are then shuffled only within these *cells*. Give the strata first.
    pub fn with_cells(self, cells: &[u32]) -> Result<Self, DesignError> {
        self.partition("cells", cells)?;
        let cells = Partition::by((0..).zip(cells).map(|(row, cell)| (self.stratum_of(row), cell)));
        Ok(Self { cells: Some(Arc::new(cells)), ..self })
    }

    /// Cuts rows in time order into blocks of `length`, each one unit. With strata, each stratum is
    /// a series of its own. A series' last block may be shorter.
    pub fn with_blocks(self, length: usize) -> Result<Self, DesignError> {
        if self.clusters.is_some() && self.block_length.is_none() {
            return Err(DesignError::GroupsWithBlocks);
        }
        if length == 0 || length >= self.rows {
            return Err(DesignError::BlockLength { length, rows: self.rows });
        }
        let mut seen = vec![0; self.stratum_count()];
        let blocks = Partition::by((0..self.rows as u32).map(|row| {
            let stratum = self.stratum_of(row);
            seen[stratum] += 1;
            (stratum, (seen[stratum] - 1) / length)
        }));
        let clusters = Some(Arc::new(blocks));
        Ok(Self { clusters, block_length: Some(length), derived: Arc::default(), ..self })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of independent units: rows, groups or blocks.
    pub fn units(&self) -> usize {
        self.clusters.as_ref().map_or(self.rows, |clusters| clusters.len())
    }

    /// Whether some unit holds several rows.
    pub fn has_clusters(&self) -> bool {
        self.units() < self.rows
    }

    /// Whether it has covariates.
    pub fn has_covariates(&self) -> bool {
        !self.covariates.is_empty()
    }

    /// Each row's stratum, if there are strata. They are numbered from 0 in the order of their first rows.
    pub fn strata(&self) -> Option<Vec<usize>> {
        self.strata.as_deref().map(Partition::parts_by_item)
    }

    /// The same for the [cells](Self::with_cells), which without covariates are the strata.
    pub fn cells(&self) -> Option<Vec<usize>> {
        self.cells.as_deref().map(Partition::parts_by_item).or_else(|| self.strata())
    }

    /// The design of these ascending rows, renumbered from 0. Each keeps its class, group, stratum,
    /// covariates and block.
    ///
    /// # Panics
    /// If a row is out of range.
    pub fn subset(&self, rows: &[u32]) -> Self {
        assert!(rows.iter().all(|&row| (row as usize) < self.rows), "a row is outside the design");
        let keep = |whole: &Option<Arc<Partition>>| whole.as_ref().map(|whole| Arc::new(whole.subset(rows)));
        Self {
            rows: rows.len(),
            classes: keep(&self.classes),
            strata: keep(&self.strata),
            covariates: self.covariates.iter().map(|term| Arc::new(term.take(rows))).collect(),
            cells: keep(&self.cells),
            clusters: keep(&self.clusters),
            block_length: self.block_length,
            derived: Arc::default(),
        }
    }

    /// The same rows, classes and strata, with every row a unit of its own.
    pub fn ungrouped(self) -> Self {
        Self { clusters: None, block_length: None, derived: Arc::default(), ..self }
    }

    /// The same rows and classes, with every stratum a unit.
    pub(crate) fn strata_as_groups(&self) -> Self {
        Self { clusters: self.strata.clone(), strata: None, cells: None, ..self.clone().ungrouped() }
    }

    fn partition(&self, what: &'static str, labels: &[u32]) -> Result<Option<Arc<Partition>>, DesignError> {
        if labels.len() != self.rows {
            return Err(DesignError::Length { what, given: labels.len(), rows: self.rows });
        }
        Ok(Some(Arc::new(Partition::by_number(labels))))
    }

    pub(crate) fn stratum_partition(&self) -> Arc<Partition> {
        self.strata.clone().unwrap_or_else(|| Arc::new(Partition::whole(self.rows)))
    }

    pub(crate) fn stratum_count(&self) -> usize {
        self.strata.as_ref().map_or(1, |strata| strata.len())
    }

    /// A row's unit. Units are numbered from 0 in the order of their first rows.
    #[inline]
    pub fn unit_of(&self, row: u32) -> usize {
        self.clusters.as_ref().map_or(row as usize, |clusters| clusters.part_of(row))
    }

    #[inline]
    pub(crate) fn stratum_of(&self, row: u32) -> usize {
        self.strata.as_ref().map_or(0, |strata| strata.part_of(row))
    }

    pub(crate) fn rows_of<'a>(&'a self, unit: &'a u32) -> &'a [u32] {
        self.clusters.as_ref().map_or(std::slice::from_ref(unit), |clusters| clusters.members(*unit as usize))
    }

    pub(crate) fn has_classes(&self) -> bool {
        self.classes.is_some()
    }

    pub(crate) fn unit_classes(&self) -> &UnitClasses {
        self.derived.unit_classes.get_or_init(|| {
            let units = match (&self.classes, &self.clusters) {
                (None, _) => Partition::whole(self.units()),
                (Some(classes), None) => Partition::clone(classes),
                (Some(classes), Some(clusters)) => Partition::by(clusters.parts().map(|rows| {
                    let held = rows.iter().map(|&row| classes.part_of(row));
                    held.min_by_key(|&class| (classes.members(class).len(), class))
                })),
            };
            let rows_in = |units: &[u32]| units.iter().map(|unit| self.rows_of(unit).len()).sum();
            UnitClasses { rows: units.parts().map(rows_in).collect(), units }
        })
    }
}
