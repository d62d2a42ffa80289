//! The automatic settings. They depend only on a table's shape and class balance, and
//! `cargo xtask calibrate` measures what they achieve.

use crate::data::Table;
use crate::{Cuts, ImportanceChoice, LearnerChoice, Mtry, PresetChoice, SampleChoice};

/// All that the automatic settings may know of a table.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    pub rows: usize,
    pub features: usize,
    /// The number of classes and the rows in the smallest, in classification.
    pub classes: Option<(usize, usize)>,
}

impl Shape {
    pub fn of(table: &Table) -> Self {
        let classes = table.target.labels().map(|labels| {
            let mut counts = vec![0; table.classes.len()];
            labels.iter().for_each(|&label| counts[label as usize] += 1);
            (counts.len(), counts.into_iter().min().unwrap_or(0))
        });
        Self { rows: table.target.rows(), features: table.features.len(), classes }
    }
}

/// The number of trees in a trial.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Trees {
    Count(usize),
    /// BorutaPy's rule: 100 · √columns / depth.
    ByColumns,
}

/// What a trial fits and scores.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Recipe {
    pub importance: ImportanceChoice,
    pub trees: Trees,
    pub max_depth: Option<usize>,
    pub min_leaf: usize,
    pub min_split: usize,
    pub cuts: Cuts,
    pub mtry: Mtry,
    /// `None` is as many as there are training rows.
    pub tree_rows: Option<usize>,
    pub balanced: bool,
    pub sample: SampleChoice,
    pub min_shadows: Option<usize>,
}

impl Recipe {
    pub fn of_preset(preset: PresetChoice, shape: Shape) -> Self {
        let is_regression = shape.classes.is_none();
        let full_forest = Self {
            importance: ImportanceChoice::Shap,
            trees: Trees::Count(100),
            max_depth: None,
            min_leaf: 1,
            min_split: 2,
            cuts: Cuts::All,
            mtry: Mtry::Sqrt,
            tree_rows: None,
            balanced: false,
            sample: SampleChoice::All,
            min_shadows: None,
        };
        // scikit-learn's regression forest tries every column.
        let mtry = if is_regression { Mtry::Share(1.0) } else { Mtry::Sqrt };
        match preset {
            PresetChoice::R => Self {
                importance: ImportanceChoice::Permutation,
                trees: Trees::Count(500),
                min_split: if is_regression { 6 } else { 2 },
                ..full_forest
            },
            PresetChoice::BorutaPy => Self {
                importance: ImportanceChoice::Gain,
                trees: Trees::ByColumns,
                max_depth: Some(5),
                mtry,
                ..full_forest
            },
            PresetChoice::BorutaShap => Self { mtry, ..full_forest },
        }
    }

    pub fn automatic(learner: LearnerChoice, strict: bool, shape: Shape) -> Self {
        let Shape { rows, features, .. } = shape;
        let is_wide = features > rows;
        let tree_rows = ((5.0 * (rows as f64).powf(0.68)) as usize).min(rows).min(50_000);
        let trees = if is_wide { 10 * features.isqrt() } else { 0 }.max(100);
        let forest = Self {
            importance: if strict { ImportanceChoice::OobShap } else { ImportanceChoice::Shap },
            trees: Trees::Count(trees),
            max_depth: is_wide.then_some(4),
            min_leaf: (tree_rows / 25).clamp(1, 8).max(tree_rows / 200),
            min_split: 2,
            cuts: Cuts::Random(if is_wide { 2 } else { 15 }),
            mtry: if is_wide { Mtry::Sqrt } else { Mtry::Share(0.1) },
            tree_rows: Some(tree_rows),
            balanced: true,
            sample: SampleChoice::Count(if strict { 1024 } else { 256 }),
            min_shadows: Some((2 * features).clamp(20, 250)),
        };
        match learner {
            LearnerChoice::Tree => Self { trees: Trees::Count(1), mtry: Mtry::Share(1.0), ..forest },
            LearnerChoice::Boosting => Self {
                trees: Trees::Count(50),
                max_depth: Some(6),
                mtry: Mtry::Share(0.3),
                tree_rows: Some(tree_rows.min(shape.rows.div_ceil(2))),
                ..forest
            },
            // Each of its nodes scans all of the tree's rows.
            LearnerChoice::Smartcore => Self {
                trees: Trees::Count(48),
                max_depth: Some(10),
                min_leaf: (shape.rows / 20).clamp(1, 5),
                mtry: Mtry::Sqrt,
                tree_rows: Some(shape.rows.min(2000)),
                ..forest
            },
            LearnerChoice::ExtraTrees => Self { cuts: Cuts::Random(1), ..forest },
            _ => forest,
        }
    }
}
