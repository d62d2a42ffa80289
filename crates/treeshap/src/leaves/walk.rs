//! Takes rows down every branch of a tree, in groups that pass and fail the same conditions.

use std::rc::Rc;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use shadowsel_core::{Split, Tree};

use super::lanes::{LANES, Lanes, ZEROS};
use crate::Float;

/// Up to this many groups are simply doubled at a split, which is quicker than finding out which are empty.
const FEW_GROUPS: usize = 32;

/// Some rows, stored by feature.
pub(super) struct Columns {
    pub rows: usize,
    /// Empty for a feature that no tree splits on.
    by_feature: Vec<Vec<f64>>,
}

impl Columns {
    /// `used` lists the features that will be read.
    pub fn new<X: Float>(cells: &[X], features: usize, used: &[usize]) -> Self {
        let mut by_feature = vec![Vec::new(); used.last().map_or(0, |last| last + 1)];
        for &feature in used {
            by_feature[feature] = cells.chunks_exact(features).map(|row| row[feature].into()).collect();
        }
        Self { rows: cells.len().checked_div(features).unwrap_or(0), by_feature }
    }
}

/// The rows at a node. A *condition* is all that the path to the node asks of one feature.
#[derive(Clone)]
pub(super) struct Branch {
    pub node: usize,
    /// Each condition's feature, in the order in which the path first met them.
    pub features: Vec<usize>,
    /// The share of the training rows that each condition lets through.
    pub shares: Vec<f64>,
    pub group_of_row: Rc<[u32]>,
    pub groups: usize,
    /// For each condition and group, 1 if its rows pass, and 0 if they fail.
    pub passes: Vec<Lanes>,
}

impl Branch {
    /// The vectors that hold a number for each group.
    pub fn blocks(&self) -> usize {
        self.groups.div_ceil(LANES)
    }
}

/// What is done at the leaves. Their parts are sums for each group. Those are carried down into a sibling's subtree,
/// whose groups are finer, so that rows need be visited only where both children are leaves.
pub(super) trait Visitor {
    /// The sums that a group has under so many conditions. One more condition must only append to them.
    fn sums_a_group(&self, conditions: usize) -> usize;

    /// Adds a leaf's part to `sums`, which go by sum and then group.
    fn add_leaf(&mut self, leaf: &Branch, sums: &mut [Lanes]);

    /// Takes sums that are complete.
    fn finish(&mut self, leaf: &Branch, sums: &[Lanes]);
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grouping {
    ByPattern,
    /// Each row is a group, with the row's number.
    ByRow,
}

pub(super) fn walk(
    level: Level,
    tree: &Tree,
    columns: &Columns,
    grouping: Grouping,
    visitor: &mut impl Visitor,
) {
    let (groups, group_of_row) = match grouping {
        Grouping::ByPattern => (1, std::iter::repeat_n(0, columns.rows).collect()),
        Grouping::ByRow => (columns.rows, (0..columns.rows as u32).collect()),
    };
    let root = Branch {
        node: 0,
        features: Vec::new(),
        shares: Vec::new(),
        group_of_row,
        groups,
        passes: Vec::new(),
    };
    let mut waiting = vec![(root, Vec::new())];
    while let Some((above, carried)) = waiting.pop() {
        let Some(split) = tree.split(above.node) else { continue };
        let parting = Parting::new(level, split, &above, columns, grouping);
        let children = parting.children(tree, split, &above);
        let blocks = children[0].blocks();
        let mut sums = parting.inherit(&carried, above.blocks());
        sums.resize(visitor.sums_a_group(children[0].features.len()) * blocks, ZEROS);

        let is_leaf = |child: &Branch| tree.split(child.node).is_none();
        children.iter().filter(|child| is_leaf(child)).for_each(|leaf| visitor.add_leaf(leaf, &mut sums));
        if children.iter().all(is_leaf) {
            visitor.finish(&children[0], &sums);
            continue;
        }
        // Until a leaf adds to them, sums are zeros that are not worth carrying.
        let mut sums = Some(sums).filter(|_| !carried.is_empty() || children.iter().any(is_leaf));
        let inner = children.into_iter().filter(|child| !is_leaf(child));
        waiting.extend(inner.map(|child| (child, sums.take().unwrap_or_default())));
    }
}

/// The groups below a split.
struct Parting {
    group_of_row: Rc<[u32]>,
    /// For each group, twice the number of the one that it came from, plus 1 if it goes right.
    keys: Vec<u32>,
}

impl Parting {
    fn new(level: Level, split: &Split, above: &Branch, columns: &Columns, grouping: Grouping) -> Self {
        let mut keys = above.group_of_row.to_vec();
        dispatch!(level, simd => append_turns(simd, split, &columns.by_feature[split.feature()], &mut keys));
        if grouping == Grouping::ByRow {
            return Self { group_of_row: Rc::clone(&above.group_of_row), keys };
        }
        if above.groups <= FEW_GROUPS.min(columns.rows / FEW_GROUPS) {
            return Self { group_of_row: keys.into(), keys: (0..2 * above.groups as u32).collect() };
        }
        let (mut group_of_key, mut distinct) = (vec![u32::MAX; 2 * above.groups], Vec::new());
        let number = |&key: &u32| {
            let group = &mut group_of_key[key as usize];
            if *group == u32::MAX {
                *group = distinct.len() as u32;
                distinct.push(key);
            }
            *group
        };
        Self { group_of_row: keys.iter().map(number).collect(), keys: distinct }
    }

    /// Gives each group the numbers of the one that it came from. Those have `blocks_above` vectors to a list.
    fn inherit(&self, lists: &[Lanes], blocks_above: usize) -> Vec<Lanes> {
        let blocks = self.keys.len().div_ceil(LANES);
        let mut inherited = vec![ZEROS; lists.len() / blocks_above * blocks];
        for (below, above) in inherited.chunks_exact_mut(blocks).zip(lists.chunks_exact(blocks_above)) {
            let (below, above) = (below.as_flattened_mut(), above.as_flattened());
            below.iter_mut().zip(&self.keys).for_each(|(value, key)| *value = above[*key as usize / 2]);
        }
        inherited
    }

    fn children(&self, tree: &Tree, split: &Split, above: &Branch) -> [Branch; 2] {
        let mut below = Branch {
            node: above.node,
            features: above.features.clone(),
            shares: above.shares.clone(),
            group_of_row: Rc::clone(&self.group_of_row),
            groups: self.keys.len(),
            passes: self.inherit(&above.passes, above.blocks()),
        };
        let blocks = below.blocks();
        let condition = above.features.iter().position(|&it| it == split.feature()).unwrap_or_else(|| {
            below.features.push(split.feature());
            below.shares.push(1.0);
            below.passes.extend(std::iter::repeat_n([1.0; LANES], blocks));
            above.features.len()
        });
        // Halved, so that the sum of two finite covers is finite.
        let covers = split.children().map(|child| tree.cover(child) / 2.0);
        let mut children = [below.clone(), below];
        for (side, child) in children.iter_mut().enumerate() {
            child.node = split.children()[side];
            let total = covers[0] + covers[1];
            child.shares[condition] *= if total > 0.0 { covers[side] / total } else { 0.5 };
            let passes = child.passes[condition * blocks..][..blocks].as_flattened_mut().iter_mut();
            passes.zip(&self.keys).for_each(|(passes, key)| *passes *= f64::from(key % 2 == side as u32));
        }
        children
    }
}

/// Doubles each row's key, and adds 1 if the row goes right.
#[simd]
#[inline(never)]
fn append_turns<S: Simd>(_: S, split: &Split, cells: &[f64], keys: &mut [u32]) {
    let rows = keys.iter_mut().zip(cells);
    // A missing value fails every comparison, so the choice of comparison chooses its side.
    match split.threshold().filter(|_| !split.zero_is_missing()) {
        Some(threshold) if split.missing_goes_left() => {
            for (key, &cell) in rows {
                *key = 2 * *key + u32::from(cell > threshold);
            }
        }
        Some(threshold) => {
            for (key, &cell) in rows {
                *key = 2 * *key + 1 - u32::from(cell <= threshold);
            }
        }
        None => rows.for_each(|(key, &cell)| *key = 2 * *key + u32::from(!split.goes_left(cell))),
    }
}
