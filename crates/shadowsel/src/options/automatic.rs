//! The automatic settings. They depend only on a table's shape, and `cargo xtask calibrate` measures
//! what they achieve. The constants were chosen with that study.
//!
//! A table's shape says what forest would suit it, and a [budget](Size::within) then says how much of that a
//! trial can afford. No setting jumps as rows or columns are added.

use std::ops::RangeInclusive;

use super::choices::{Cuts, ImportanceChoice, LearnerChoice, Mtry, SampleChoice};
use super::recipe::{Recipe, Shape, Trees};
use crate::budget;

/// With fewer, scores owe too much to the luck of single trees. Trees then get fewer rows.
const FEWEST_TREES: f64 = 30.0;

/// What a forest's scores are for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// One kind of evidence among several.
    BesideScans,
    Alone,
    /// The only evidence of the strict rule, which needs a column to win nearly every trial.
    AloneAndStrict,
}

/// The random forest for a table.
pub(super) fn forest(shape: Shape, role: Role) -> Recipe {
    /// On up to this many rows, mean |SHAP| is too noisy for the strict rule.
    const NOISY_TABLE: usize = 10_000;
    const SCORED_ROWS: usize = 256;
    /// Each tree judges only the third of these that it has not seen.
    const SCORED_ROWS_OUT_OF_BAG: usize = 1024;

    let is_strict = role == Role::AloneAndStrict;
    let budget = budget::trial(shape.rows as f64 * shape.columns as f64, role == Role::BesideScans);
    // From 0, with two rows for each column, to 1, with two columns for each row.
    let width = ((shape.columns as f64 / shape.rows as f64).log2() / 2.0 + 0.5).clamp(0.0, 1.0);
    // Beside the scans, which find most columns by themselves, half of the trees and the scored rows will do.
    let effort = if role == Role::BesideScans { 0.5 } else { 1.0 };
    let size_with = |row_share: f64| {
        let size = Size::deep(shape, row_share).towards(Size::shallow(shape, row_share, is_strict), width);
        Size { trees: effort * size.trees, ..size }.suiting(shape)
    };
    let size = Size::within(budget, shape, size_with);

    let (importance, scored_rows) =
        match shape.needs_signed_scores || (is_strict && shape.rows <= NOISY_TABLE) {
            // A model that can accept nothing only ranks, which needs fewer rows.
            true if role == Role::BesideScans && !shape.has_exact_shadows => {
                (ImportanceChoice::OobShap, 2 * SCORED_ROWS)
            }
            true => (ImportanceChoice::OobShap, SCORED_ROWS_OUT_OF_BAG),
            false => (ImportanceChoice::Shap, (effort * SCORED_ROWS as f64) as usize),
        };
    let whole = |number: f64| (number.round() as usize).max(1);
    Recipe {
        importance,
        trees: Trees::Count(whole(size.trees)),
        max_depth: (width > 0.0).then(|| whole(size.depth)),
        min_leaf: whole(size.min_leaf),
        cuts: Cuts::Random(whole(size.cuts)),
        mtry: match width == 1.0 && !is_strict {
            true => Mtry::Sqrt,
            false => Mtry::Share((1e4 * size.share_tried).round().max(1.0) / 1e4),
        },
        tree_rows: Some(whole(size.tree_rows)),
        balanced: true,
        sample: SampleChoice::Count(scored_rows),
        min_shadows: Some(min_shadows(shape.features)),
        ..Recipe::CLASSIC
    }
}

/// A forest's settings, before they are rounded.
#[derive(Debug, Clone, Copy)]
struct Size {
    trees: f64,
    tree_rows: f64,
    /// The share of the columns and their shadows that a split tries.
    share_tried: f64,
    min_leaf: f64,
    depth: f64,
    cuts: f64,
}

impl Size {
    /// Deep trees, which can find interactions. They see this share of the rows that they could use.
    fn deep(Shape { rows, columns, has_classes, .. }: Shape, row_share: f64) -> Self {
        /// A tree can use `SCALE · rows^GROWTH` rows, so more rows buy more power at a cost that grows more slowly.
        const SCALE: f64 = 2.7;
        const GROWTH: f64 = 0.8;
        const MOST_TREE_ROWS: f64 = 50_000.0;
        /// The rows of all of a trial's trees together. Large trees are steady, so fewer of them do.
        const ROWS_IN_FOREST: f64 = 800_000.0;
        const MOST_TREES: f64 = 100.0;
        /// About this many leaves suffice for interactions, and SHAP costs in proportion to them.
        const LEAVES: f64 = 120.0;
        /// Even on a tiny table, a tree may have this many leaves.
        const FEWEST_LEAVES: usize = 10;
        /// An interaction shows only if its second column is tried below its first. Trying many columns hides
        /// weak ones behind strong ones, unless there are rows to spare: this share for each row a column.
        const SHARE_TRIED_PER_ROW: f64 = 0.02;
        /// The fewer the thresholds, the less a column gains by having many values, so that even two 0/1 columns
        /// that only act together are found. But among many columns, a weak first split stands out only near
        /// its best threshold.
        const COLUMNS_PER_CUT: usize = 30;
        const MOST_CUTS: usize = 7;

        let usable_rows = (SCALE * (rows as f64).powf(GROWTH)).min(rows as f64).min(MOST_TREE_ROWS).floor();
        let tree_rows = row_share * usable_rows;
        let (least_tried, fewest_cuts) = if has_classes { (0.1, 1.0) } else { (0.35, 2.0) };
        Self {
            trees: (ROWS_IN_FOREST / tree_rows).clamp(FEWEST_TREES, MOST_TREES),
            tree_rows,
            share_tried: (SHARE_TRIED_PER_ROW * tree_rows / columns as f64).clamp(least_tried, 0.5),
            min_leaf: (tree_rows / LEAVES).floor().clamp(3.0, 15.0).min(rows.div_ceil(FEWEST_LEAVES) as f64),
            // Hardly any tree would reach this.
            depth: 2.0 * tree_rows.max(2.0).log2(),
            cuts: ((columns / COLUMNS_PER_CUT).min(MOST_CUTS) as f64).max(fewest_cuts),
        }
    }

    /// With more columns than rows, little but each column's own effect can be seen. Many shallow
    /// trees on random thresholds measure that nearly as well as a t-test.
    fn shallow(Shape { rows, columns, has_classes, .. }: Shape, row_share: f64, is_strict: bool) -> Self {
        /// A split tries √columns, so with this many trees for each √column every column is tried as often.
        const TREES_PER_ROOT: f64 = 10.0;
        /// The depth is that at which leaves hold about this many rows, but trees may have `FEWEST_LEAVES`.
        const ROWS_PER_LEAF: f64 = 20.0;
        const FEWEST_LEAVES: f64 = 8.0;
        /// The strict rule keeps every shadow to the end and needs steadier scores, so it tries this
        /// share of the columns over √columns.
        const STRICT_SHARE_BY_ROOT: f64 = 4.0;

        let tree_rows = row_share * rows as f64;
        let (root, leaves) = (columns.isqrt() as f64, (tree_rows / ROWS_PER_LEAF).floor());
        Self {
            trees: (TREES_PER_ROOT * root).max(100.0),
            tree_rows,
            share_tried: match is_strict {
                true => (STRICT_SHARE_BY_ROOT / root).clamp(0.01, 0.25),
                false => 1.0 / (2.0 * columns as f64).sqrt(),
            },
            min_leaf: leaves.clamp(1.0, 10.0),
            depth: leaves.max(FEWEST_LEAVES).log2().floor(),
            cuts: if is_strict || !has_classes { 2.0 } else { 1.0 },
        }
    }

    /// Each setting goes this share of the way to the other's, in proportion.
    fn towards(self, other: Self, share: f64) -> Self {
        let between = |own: f64, others: f64| own.powf(1.0 - share) * others.powf(share);
        Self {
            trees: between(self.trees, other.trees),
            tree_rows: between(self.tree_rows, other.tree_rows),
            share_tried: between(self.share_tried, other.share_tried),
            min_leaf: between(self.min_leaf, other.min_leaf),
            depth: between(self.depth, other.depth),
            cuts: between(self.cuts, other.cuts),
        }
    }

    /// Leaves must be small enough for the few rows that a sparse column sets apart, and few enough for the classes.
    fn suiting(self, shape: Shape) -> Self {
        let min_leaf = self.min_leaf.min(shape.density * self.tree_rows / 2.0).max(1.0);
        let leaves_in_forest = budget::LEAF_VALUES as f64 / shape.outputs as f64;
        let leaves = (self.tree_rows / min_leaf).min(self.depth.exp2());
        let trees = self.trees.min(leaves_in_forest / leaves).max(FEWEST_TREES);
        let is_crowded = trees * leaves > leaves_in_forest * 1.001;
        Self {
            trees,
            min_leaf: if is_crowded { trees * self.tree_rows / leaves_in_forest } else { min_leaf },
            ..self
        }
    }

    /// At each level of a tree, every row is read in every column that is tried.
    fn work_a_tree(&self, shape: Shape) -> f64 {
        let levels = (self.tree_rows / self.min_leaf).log2().min(self.depth).max(1.0);
        self.tree_rows * levels * self.share_tried * 2.0 * shape.columns as f64
    }

    /// The largest forest within the budget. Trees give way first, and then their rows.
    fn within(budget: f64, shape: Shape, size_with: impl Fn(f64) -> Self) -> Self {
        const STEP: f64 = 0.98;
        let affordable_trees = |size: &Self| budget / size.work_a_tree(shape);
        let sizes = std::iter::successors(Some(1.0), |row_share| Some(STEP * row_share)).map(size_with);
        let size =
            { sizes }.find(|size| affordable_trees(size) >= FEWEST_TREES).expect("small trees are cheap");
        Self { trees: size.trees.min(affordable_trees(&size)), ..size }
    }
}

/// The luckiest noise column of a table is as lucky in every trial, so the best shadow must be the
/// best of about as many: four for every five features.
fn min_shadows(features: usize) -> usize {
    /// A narrow table gets several shadows of each column, since a lone 0/1 column has no other rivals
    /// of its kind. On a wide one the first trials, with a shadow of every column, do most of the work.
    const SHADOWS: RangeInclusive<usize> = 25..=250;
    const MOST_FEATURES_A_SHADOW: usize = 30;
    within(4 * features / 5, SHADOWS).max(features / MOST_FEATURES_A_SHADOW)
}

/// A forest's recipe, changed in what makes another learner the kind that it is.
pub(super) fn adapted(forest: Recipe, learner: LearnerChoice, shape: Shape) -> Recipe {
    match learner {
        LearnerChoice::Forest => forest,
        LearnerChoice::ExtraTrees => Recipe { cuts: Cuts::Random(1), ..forest },
        LearnerChoice::Tree => {
            Recipe { trees: Trees::Count(1), cuts: Cuts::All, mtry: Mtry::Share(1.0), ..forest }
        }
        // Stochastic boosting: each round sees half of the rows.
        LearnerChoice::Boosting => Recipe {
            trees: Trees::Count(50),
            max_depth: Some(6),
            cuts: Cuts::Random(15),
            mtry: Mtry::Share(0.3),
            tree_rows: forest.tree_rows.min(Some(shape.rows.div_ceil(2))),
            ..forest
        },
        // Each of its nodes scans all of the tree's rows, so its trees must be few and small.
        LearnerChoice::Smartcore => Recipe {
            trees: Trees::Count(48),
            max_depth: Some(10),
            min_leaf: within(shape.rows / 20, 1..=5),
            cuts: Cuts::All,
            mtry: Mtry::Sqrt,
            tree_rows: Some(shape.rows.min(2000)),
            ..forest
        },
    }
}

fn within(value: usize, range: RangeInclusive<usize>) -> usize {
    value.clamp(*range.start(), *range.end())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(rows: usize, columns: usize, has_classes: bool) -> [f64; 3] {
        let (features, needs_signed_scores) = (columns, false);
        let shape = Shape {
            rows,
            columns,
            features,
            has_classes,
            outputs: 1,
            density: 1.0,
            needs_signed_scores,
            has_exact_shadows: true,
        };
        let recipe = forest(shape, Role::BesideScans);
        [recipe.tree_count(columns), recipe.tree_rows.unwrap(), recipe.mtry.of(2 * columns)]
            .map(|it| it as f64)
    }

    #[test]
    fn one_more_row_or_column_makes_no_setting_jump() {
        let sizes = [100, 500, 1000, 2000, 5000, 10_000, 100_000];
        for (rows, columns) in sizes.into_iter().flat_map(|rows| sizes.map(|columns| (rows, columns))) {
            for has_classes in [false, true] {
                let here = settings(rows, columns, has_classes);
                for next in
                    [settings(rows + 1, columns, has_classes), settings(rows, columns + 1, has_classes)]
                {
                    let is_near = |(here, next): (&f64, f64)| (here / next).ln().abs() < 0.2;
                    assert!(here.iter().zip(next).all(is_near), "{rows} × {columns}: {here:?}, {next:?}");
                }
            }
        }
    }
}
