//! The automatic settings. They depend only on a table's shape, and `cargo xtask calibrate` measures
//! what they achieve. The constants were chosen with that study.

use std::ops::RangeInclusive;

use super::choices::{Cuts, ImportanceChoice, LearnerChoice, Mtry, SampleChoice};
use super::recipe::{Recipe, Shape, Trees};

/// The random forest for a table. `strict` is for the strict rule on this forest's scores alone.
pub(super) fn forest(shape: Shape, strict: bool) -> Recipe {
    if shape.columns > shape.rows { for_wide(shape, strict) } else { for_long(shape, strict) }
}

/// Deep trees, which can find interactions.
fn for_long(
    Shape { rows, columns, features, has_classes, needs_signed_scores }: Shape,
    strict: bool,
) -> Recipe {
    /// A tree sees `SCALE · rows^GROWTH` rows, so more rows buy more power at a cost that grows more slowly.
    const SCALE: f64 = 2.7;
    const GROWTH: f64 = 0.8;
    const MOST_TREE_ROWS: usize = 50_000;
    /// The rows of all of a trial's trees together. Large trees are steady, so fewer of them do.
    const ROWS_IN_FOREST: usize = 800_000;
    const TREES: RangeInclusive<usize> = 30..=100;
    /// About this many leaves suffice for interactions, and SHAP costs in proportion to them.
    const LEAVES: usize = 120;
    const MIN_LEAF: RangeInclusive<usize> = 3..=15;
    /// Even on a tiny table, a tree may have this many leaves.
    const FEWEST_LEAVES: usize = 10;
    /// An interaction shows only if its second column is tried below its first. Trying many columns hides
    /// weak ones behind strong ones, unless there are rows to spare: so many percent for each row a column.
    const PERCENT_TRIED_PER_ROW: usize = 2;
    const PERCENT_TRIED_FOR_CLASSES: RangeInclusive<usize> = 10..=50;
    const PERCENT_TRIED_FOR_NUMBERS: RangeInclusive<usize> = 35..=50;
    /// The fewer the thresholds, the less a column gains by having many values, so that even two 0/1 columns
    /// that only act together are found. But among many columns, a weak first split stands out only near
    /// its best threshold.
    const COLUMNS_PER_CUT: usize = 30;
    const MOST_CUTS: usize = 15;
    /// A tree of more rows can afford a third threshold.
    const LARGE_TREE: usize = 5000;
    /// On up to this many rows, mean |SHAP| is too noisy to win nearly every trial, as the strict rule asks.
    const NOISY_TABLE: usize = 10_000;
    const SCORED_ROWS: usize = 256;
    /// Each tree judges only the third of these that it has not seen.
    const SCORED_ROWS_OUT_OF_BAG: usize = 1024;

    let tree_rows = ((SCALE * (rows as f64).powf(GROWTH)) as usize).min(rows).min(MOST_TREE_ROWS);
    let percents = if has_classes { PERCENT_TRIED_FOR_CLASSES } else { PERCENT_TRIED_FOR_NUMBERS };
    let percent = within(PERCENT_TRIED_PER_ROW * tree_rows / columns, percents);
    let fewest_cuts = match (tree_rows > LARGE_TREE, has_classes) {
        (true, _) => 3,
        (false, false) => 2,
        (false, true) => 1,
    };
    let (importance, scored_rows) = match needs_signed_scores || (strict && rows <= NOISY_TABLE) {
        true => (ImportanceChoice::OobShap, SCORED_ROWS_OUT_OF_BAG),
        false => (ImportanceChoice::Shap, SCORED_ROWS),
    };
    Recipe {
        importance,
        trees: Trees::Count(within(ROWS_IN_FOREST / tree_rows, TREES)),
        min_leaf: within(tree_rows / LEAVES, MIN_LEAF).min(rows.div_ceil(FEWEST_LEAVES)),
        cuts: Cuts::Random(within(columns / COLUMNS_PER_CUT, fewest_cuts..=MOST_CUTS)),
        mtry: Mtry::Share(percent as f64 / 100.0),
        tree_rows: Some(tree_rows),
        balanced: true,
        sample: SampleChoice::Count(scored_rows),
        min_shadows: Some(min_shadows(features)),
        ..Recipe::CLASSIC
    }
}

/// With more columns than rows, little but each column's own effect can be seen. Many shallow
/// trees on random thresholds measure that nearly as well as a t-test.
fn for_wide(shape: Shape, strict: bool) -> Recipe {
    /// A tree sees this many rows, and a quarter of the table's besides.
    const BASE_TREE_ROWS: usize = 1000;
    /// A split tries √columns, so with this many trees for each √column every column is tried as often.
    const TREES_PER_ROOT: usize = 10;
    const FEWEST_TREES: usize = 100;
    /// The depth is that at which leaves hold about this many rows, but trees may have `FEWEST_LEAVES`.
    const ROWS_PER_LEAF: usize = 20;
    const FEWEST_LEAVES: usize = 8;
    const MIN_LEAF: RangeInclusive<usize> = 1..=10;
    /// The strict rule keeps every shadow to the end and needs steadier scores, so it tries this
    /// many percent of the columns over √columns.
    const STRICT_PERCENT_BY_ROOT: usize = 400;
    const STRICT_PERCENT: RangeInclusive<usize> = 1..=25;

    let (tree_rows, root) = (shape.rows.min(BASE_TREE_ROWS + shape.rows / 4), shape.columns.isqrt());
    let strict_share = within(STRICT_PERCENT_BY_ROOT / root, STRICT_PERCENT) as f64 / 100.0;
    Recipe {
        trees: Trees::Count((TREES_PER_ROOT * root).max(FEWEST_TREES)),
        max_depth: Some((tree_rows / ROWS_PER_LEAF).max(FEWEST_LEAVES).ilog2() as usize),
        min_leaf: within(tree_rows / ROWS_PER_LEAF, MIN_LEAF),
        cuts: Cuts::Random(if strict || !shape.has_classes { 2 } else { 1 }),
        mtry: if strict { Mtry::Share(strict_share) } else { Mtry::Sqrt },
        tree_rows: Some(tree_rows),
        ..for_long(shape, strict)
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
