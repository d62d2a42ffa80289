use shadowsel_core::{Split, Tree, TreeBuilder};

use super::block::Block;
use crate::ImportError;
use crate::error::index;

/// LightGBM reads any value up to this size as zero.
const ZERO_TOLERANCE: f64 = 1e-35_f32 as f64;

// The fields of `decision_type`.
const CATEGORICAL: u8 = 0b0001;
const DEFAULT_LEFT: u8 = 0b0010;
const MISSING_MODE: u8 = 0b1100;
const MISSING_NONE: u8 = 0b0000;
const MISSING_ZERO: u8 = 0b0100;
const MISSING_NAN: u8 = 0b1000;

/// The tree, with its leaf values divided by `divisor`. Covers are counts of rows, as in LightGBM's own SHAP.
pub(super) fn build(block: &Block, divisor: f64) -> Result<Tree, ImportError> {
    if block.entries::<u8>("is_linear")?.iter().any(|&flag| flag != 0) {
        return Err(ImportError::unsupported("a LightGBM linear tree", "train with linear_tree=false"));
    }
    let leaves: usize = block.value("num_leaves")?;
    let values: Vec<f64> = block.list("leaf_value", leaves)?;
    let mut tree = TreeBuilder::new(1);
    // A lone leaf may come without a count.
    let covers = if leaves > 1 { block.list("leaf_count", leaves)? } else { vec![1.0] };
    if leaves > 1 {
        add_splits(&mut tree, block, leaves - 1)?;
    }
    for (cover, value) in covers.into_iter().zip(values) {
        tree.leaf(cover, &[value / divisor]);
    }
    Ok(tree.build()?)
}

fn add_splits(tree: &mut TreeBuilder, block: &Block, splits: usize) -> Result<(), ImportError> {
    let features: Vec<u32> = block.list("split_feature", splits)?;
    let thresholds: Vec<f64> = block.list("threshold", splits)?;
    let decisions: Vec<u8> = block.list("decision_type", splits)?;
    let left: Vec<i32> = block.list("left_child", splits)?;
    let right: Vec<i32> = block.list("right_child", splits)?;
    let covers: Vec<f64> = block.list("internal_count", splits)?;
    let gains: Vec<f64> = block.entries("split_gain")?;
    let mut level_sets = level_sets(block)?;

    // A negative child is the complement of a leaf's number, and our leaves follow the splits.
    let node_of = |child: i32| match i64::from(child) {
        leaf @ ..0 => index("child", splits as i64 + !leaf),
        split if split < splits as i64 => index("child", split),
        split => Err(ImportError::malformed(format!("child {split} is out of range"))),
    };
    for node in 0..splits {
        let children = [node_of(left[node])?, node_of(right[node])?];
        let split = if decisions[node] & CATEGORICAL == 0 {
            on_number(features[node], thresholds[node], decisions[node], children)?
        } else {
            // The threshold numbers a set of levels, which belongs to this split alone.
            let levels = level_sets.get_mut(thresholds[node] as usize).and_then(Option::take);
            let levels =
                levels.ok_or_else(|| ImportError::malformed(format!("node {node} has no levels")))?;
            Split::among(features[node], levels, children)
        };
        tree.split(covers[node], split.with_gain(gains.get(node).copied().unwrap_or(0.0)));
    }
    Ok(())
}

fn on_number(feature: u32, threshold: f64, decision: u8, children: [u32; 2]) -> Result<Split, ImportError> {
    // Values that count as zero must all fall on zero's side.
    let threshold = match threshold {
        0.0..=ZERO_TOLERANCE => ZERO_TOLERANCE,
        _ if (-ZERO_TOLERANCE..0.0).contains(&threshold) => (-ZERO_TOLERANCE).next_down(),
        _ => threshold,
    };
    let split = Split::at_most(feature, threshold, children);
    let default_left = decision & DEFAULT_LEFT != 0;
    match decision & MISSING_MODE {
        MISSING_NONE => Ok(split.with_missing_left(0.0 <= threshold)),
        MISSING_ZERO => Ok(split.with_missing_left(default_left).with_zero_as_missing(true)),
        MISSING_NAN => Ok(split.with_missing_left(default_left)),
        _ => Err(ImportError::malformed(format!("decision_type cannot hold {decision}"))),
    }
}

/// `cat_threshold` holds bit sets one after another, and `cat_boundaries` says where each starts.
fn level_sets(block: &Block) -> Result<Vec<Option<Vec<u32>>>, ImportError> {
    let words: Vec<u32> = block.entries("cat_threshold")?;
    let set = |ends: &[usize]| {
        let words = words.get(ends[0]..ends[1])?;
        let levels = (0..words.len() * 32).filter(|level| words[level / 32] >> (level % 32) & 1 == 1);
        Some(Some(levels.map(|level| level as u32).collect()))
    };
    let sets = block.entries::<usize>("cat_boundaries")?.windows(2).map(set).collect::<Option<_>>();
    sets.ok_or_else(|| ImportError::malformed("cat_boundaries does not fit cat_threshold"))
}
