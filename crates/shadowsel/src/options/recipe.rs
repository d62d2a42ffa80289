//! What a trial fits and scores.

use super::choices::{Cuts, ImportanceChoice, Mtry, SampleChoice};

/// All that presets and the automatic settings may know of a table. Rows without weight and
/// constant columns do not count.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    pub rows: usize,
    pub columns: usize,
    /// Fewer than the columns if some are in sets.
    pub features: usize,
    pub has_classes: bool,
    /// The values in a leaf: one, or one for each of three or more classes.
    pub outputs: usize,
    /// The share of the cells that are not the common code of a sparse column.
    pub density: f64,
    /// Whether noise must score 0 on average, which mean |SHAP| does not. That grows for a column that only tells
    /// where residuals are large, as they are with long follow-up, and its floor adds up over a large set.
    pub needs_signed_scores: bool,
    /// Whether a column of noise is exchangeable with its shadows. With covariates it follows them more closely than
    /// any shuffle does. With groups it may have slopes or memory within them, along an order that nothing tells.
    pub has_exact_shadows: bool,
}

/// The number of trees in a trial.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Trees {
    Count(usize),
    /// BorutaPy's rule: 100 · √columns / depth, where a depth counts as 10 at most.
    ByColumns,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Recipe {
    pub importance: ImportanceChoice,
    /// Whether permutation importance is divided by its standard error.
    pub standardised: bool,
    pub trees: Trees,
    pub max_depth: Option<usize>,
    pub min_leaf: usize,
    pub min_split: usize,
    pub cuts: Cuts,
    pub mtry: Mtry,
    /// `None` is as many as there are training rows.
    pub tree_rows: Option<usize>,
    /// Whether classes share each draw of rows as evenly as their sizes allow.
    pub balanced: bool,
    /// Whether rows are held out from the fit even if the metric has no use for them.
    pub holds_out: bool,
    pub sample: SampleChoice,
    pub min_shadows: Option<usize>,
}

impl Recipe {
    /// The textbook random forest, scored by SHAP on every row.
    pub const CLASSIC: Self = Self {
        importance: ImportanceChoice::Shap,
        standardised: false,
        trees: Trees::Count(100),
        max_depth: None,
        min_leaf: 1,
        min_split: 2,
        cuts: Cuts::All,
        mtry: Mtry::Sqrt,
        tree_rows: None,
        balanced: false,
        holds_out: false,
        sample: SampleChoice::All,
        min_shadows: None,
    };

    /// The number of trees in a model of this many columns.
    pub fn tree_count(&self, columns: usize) -> usize {
        match self.trees {
            Trees::Count(trees) => trees,
            Trees::ByColumns => {
                // BorutaPy reckons with a depth of 10 for trees without a limit, which a binding gives as a huge one.
                let depth = self.max_depth.filter(|&depth| depth < i32::MAX as usize).unwrap_or(10);
                ((100.0 * (columns as f64).sqrt() / depth as f64) as usize).max(1)
            }
        }
    }

    /// Whether the scored rows are picked by a sampler, which looks at the whole table.
    pub fn has_sampler(&self) -> bool {
        !matches!(self.sample, SampleChoice::Auto | SampleChoice::All | SampleChoice::Count(_))
    }

    /// The most rows that a trial works on, if there is a bound. It bounds a trial's time and memory,
    /// whatever the table's length.
    pub fn pool_rows(&self) -> Option<usize> {
        /// Twice what one tree sees lets trees differ, and leaves each some rows to be judged on.
        const POOL_IN_TREES: usize = 2;
        let SampleChoice::Count(scored) = self.sample else { return None };
        Some(self.tree_rows?.max(scored).saturating_mul(POOL_IN_TREES))
    }
}
