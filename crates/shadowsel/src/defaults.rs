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
        let (rows, classes) = match table.roles.whole {
            Some((rows, smallest)) => (rows, classes.map(|(count, _)| (count, smallest))),
            None => (table.target.rows(), classes),
        };
        Self { rows, features: table.features.len(), classes }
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
    /// A preset describes a random forest. Another kind of learner keeps what makes it that kind.
    pub fn of_preset(preset: PresetChoice, learner: LearnerChoice, shape: Shape) -> Self {
        let forest = Self::forest_of(preset, shape);
        match learner {
            LearnerChoice::Forest | LearnerChoice::Smartcore => forest,
            _ => forest.adapted_to(learner, shape),
        }
    }

    fn forest_of(preset: PresetChoice, shape: Shape) -> Self {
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
        let forest = if shape.features > shape.rows {
            Self::for_wide(strict, shape)
        } else {
            Self::for_long(strict, shape)
        };
        forest.adapted_to(learner, shape)
    }

    fn adapted_to(self, learner: LearnerChoice, shape: Shape) -> Self {
        match learner {
            LearnerChoice::Tree => {
                Self { trees: Trees::Count(1), cuts: Cuts::All, mtry: Mtry::Share(1.0), ..self }
            }
            LearnerChoice::Boosting => Self {
                trees: Trees::Count(50),
                max_depth: Some(6),
                cuts: Cuts::Random(15),
                mtry: Mtry::Share(0.3),
                tree_rows: self.tree_rows.min(Some(shape.rows.div_ceil(2))),
                ..self
            },
            // Each of its nodes scans all of the tree's rows.
            LearnerChoice::Smartcore => Self {
                trees: Trees::Count(48),
                max_depth: Some(10),
                min_leaf: (shape.rows / 20).clamp(1, 5),
                cuts: Cuts::All,
                mtry: Mtry::Sqrt,
                tree_rows: Some(shape.rows.min(2000)),
                ..self
            },
            LearnerChoice::ExtraTrees => Self { cuts: Cuts::Random(1), ..self },
            _ => self,
        }
    }

    /// Deep trees, which can find interactions. What a tree sees grows more slowly than the table, so
    /// more rows buy more power at a bounded cost.
    fn for_long(strict: bool, Shape { rows, features, classes }: Shape) -> Self {
        let tree_rows = ((2.7 * (rows as f64).powf(0.8)) as usize).min(rows).min(50_000);
        // Few rows leave mean |SHAP| too noisy to win nearly every trial. With many, it wins at far less cost.
        let scores_out_of_bag = strict && rows <= 10_000;
        // An interaction shows only if its second column is tried below its first. Trying many
        // columns hides weak ones behind strong ones, unless there are rows to spare.
        let least_percent = if classes.is_some() { 10 } else { 35 };
        let percent = (2 * tree_rows / features).clamp(least_percent, 50);
        // The fewer the thresholds, the less a column gains by having many values, so that even two
        // 0/1 columns that only act together are found. But among many columns, a weak first split
        // stands out only near its best threshold.
        let least_cuts = if tree_rows > 5000 {
            3
        } else if classes.is_some() {
            1
        } else {
            2
        };
        let cuts = (features / 30).clamp(least_cuts, 15);
        Self {
            importance: if scores_out_of_bag { ImportanceChoice::OobShap } else { ImportanceChoice::Shap },
            trees: Trees::Count((800_000 / tree_rows).clamp(30, 100)),
            max_depth: None,
            min_leaf: (tree_rows / 120).clamp(3, 15).min(rows.div_ceil(10)),
            min_split: 2,
            cuts: Cuts::Random(cuts),
            mtry: Mtry::Share(percent as f64 / 100.0),
            tree_rows: Some(tree_rows),
            balanced: true,
            sample: SampleChoice::Count(if scores_out_of_bag { 1024 } else { 256 }),
            min_shadows: Some(min_shadows(features)),
        }
    }

    /// With more columns than rows, little but each column's own effect can be seen. Many shallow
    /// trees on random thresholds measure that nearly as well as a t-test.
    fn for_wide(strict: bool, shape: Shape) -> Self {
        let Shape { rows, features, .. } = shape;
        let tree_rows = rows.min(1000 + rows / 4);
        Self {
            trees: Trees::Count((10 * features.isqrt()).max(100)),
            max_depth: Some((tree_rows / 20).max(8).ilog2() as usize),
            min_leaf: (tree_rows / 20).clamp(1, 10),
            cuts: Cuts::Random(if strict || shape.classes.is_none() { 2 } else { 1 }),
            // The strict rule keeps every shadow to the end, and needs steadier scores.
            mtry: if strict {
                Mtry::Share((400 / features.isqrt()).clamp(1, 25) as f64 / 100.0)
            } else {
                Mtry::Sqrt
            },
            tree_rows: Some(tree_rows),
            ..Self::for_long(strict, shape)
        }
    }
}

/// The luckiest noise column of a table is as lucky in every trial, so the best shadow must be the
/// best of about as many. On a wide table the first trials, with a shadow of every column, do most of that work.
/// A narrow one gets several shadows of each column, since a lone 0/1 column has no other rivals of its kind.
fn min_shadows(features: usize) -> usize {
    (4 * features / 5).clamp(25, 250).max(features / 30)
}
