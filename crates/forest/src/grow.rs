//! Grows one tree, depth first, on buffers that are reused from tree to tree.

mod rows;

use fearless_simd::{dispatch, prelude::*};
use shadowsel_core::{ModelError, Random, Tree, TreeBuilder};

use crate::candidates::Deck;
use crate::layout::{Cut, LANES, Lanes, Layout};
use crate::search::{NO_SPLIT, Search};
pub(crate) use rows::{Bag, Response};
use rows::{Rows, Span};

/// When to stop, and how to choose splits.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Growth {
    pub max_depth: usize,
    pub min_leaf: usize,
    pub min_split: usize,
    pub mtry: usize,
    /// How many random thresholds of a feature to try, if not all.
    pub cuts: Option<usize>,
    /// Every leaf value is multiplied by this.
    pub leaf_scale: f64,
    /// Weight added to the divisor of a leaf's mean, which shrinks small leaves.
    pub l2: f64,
}

enum Grown {
    Leaf { first_value: usize },
    Inner { cut: Cut, gain: f64, right: u32 },
}

struct Waiting {
    span: Span,
    depth: usize,
    /// The parent, if this is a right child. A left child always comes straight after its parent.
    right_of: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Grower {
    rows: Rows,
    deck: Deck,
    search: Search,
    codes: Vec<Lanes>,
    waiting: Vec<Waiting>,
    nodes: Vec<(f64, Grown)>,
    values: Vec<f64>,
}

impl Grower {
    /// The bag must hold a row of positive weight.
    pub fn grow(
        &mut self,
        layout: &Layout,
        response: Response,
        bag: Bag,
        growth: &Growth,
        seed: u64,
    ) -> Result<Tree, ModelError> {
        let root = self.rows.start_tree(response, bag, growth);
        self.deck.start_tree(layout, growth.mtry);
        self.codes.resize(self.codes.len().max(bag.rows.len()), [0; LANES]);
        self.nodes.clear();
        self.values.clear();
        self.waiting.push(Waiting { span: root, depth: 0, right_of: None });
        dispatch!(layout.level, simd => self.grow_nodes(simd, layout, response, growth, &mut Random::new(seed)));

        let mut tree = TreeBuilder::new(response.outputs());
        tree.reserve(self.nodes.len());
        for (node, (cover, grown)) in self.nodes.iter().enumerate() {
            match *grown {
                Grown::Leaf { first_value } => {
                    tree.leaf(*cover, &self.values[first_value..][..response.outputs()])
                }
                Grown::Inner { cut, gain, right } => {
                    tree.split(*cover, layout.split(cut, [node as u32 + 1, right]).with_gain(gain));
                }
            }
        }
        tree.build()
    }

    #[inline(always)]
    fn grow_nodes<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        response: Response,
        growth: &Growth,
        random: &mut Random,
    ) {
        while let Some(Waiting { span, depth, right_of }) = self.waiting.pop() {
            let node = self.nodes.len();
            if let Some((_, Grown::Inner { right, .. })) = right_of.map(|parent| &mut self.nodes[parent]) {
                *right = node as u32;
            }
            let cover = self.rows.cover(&span);
            if depth < growth.max_depth
                && let Some(gain_per_score) = self.rows.prepare(&span, response, growth)
                && let Some((score, mut cut)) = self.best_cut(simd, layout, &span, growth, random)
            {
                let [left, right] = self.rows.partition(&span, layout, &mut cut, growth.cuts.is_none());
                self.nodes
                    .push((cover, Grown::Inner { cut, gain: f64::from(score) * gain_per_score, right: 0 }));
                self.waiting.push(Waiting { span: right, depth: depth + 1, right_of: Some(node) });
                self.waiting.push(Waiting { span: left, depth: depth + 1, right_of: None });
            } else {
                self.nodes.push((cover, Grown::Leaf { first_value: self.values.len() }));
                self.rows.push_leaf_values(&span, response, growth, &mut self.values);
            }
        }
    }

    /// The best cut among `mtry` features, drawing on past that while none of them can split the node.
    /// Candidates come in random order, so a tie is broken at random and never by a column's place.
    #[inline(always)]
    fn best_cut<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        span: &Span,
        growth: &Growth,
        random: &mut Random,
    ) -> Option<(f32, Cut)> {
        let (rows, node) = self.rows.prepared(span, layout.has_gaps);
        let codes = &mut self.codes[..rows.len()];
        let (mut best_score, mut best_cut) = (NO_SPLIT, None);
        let mut to_try = growth.mtry;
        self.deck.start_node(random);
        while to_try > 0 || best_cut.is_none() {
            let Some(batch) = self.deck.draw(random) else { break };
            let highest = batch.highest(simd, layout);
            let columns = highest.simd_gt(0).to_bitmask() as u32;
            let mut spare = if to_try >= LANES { 0 } else { columns };
            for _ in 0..to_try.min(LANES) {
                spare &= spare.wrapping_sub(1);
            }
            let wanted = columns & !spare;
            to_try -= wanted.count_ones() as usize;
            batch.gather(simd, layout, rows, codes);

            for (lanes, take_first) in [(wanted, false), (spare, true)] {
                if lanes == 0 || (take_first && best_cut.is_some()) {
                    continue;
                }
                let extent = (lanes.ilog2() as usize + 1, usize::from(highest.reduce_max()));
                let found = self.search.best(
                    simd,
                    &node,
                    codes,
                    extent,
                    growth.cuts.map(|cuts| (cuts, random.bits() as u16)),
                );
                let mut better = lanes & found.score.simd_gt(best_score).to_bitmask() as u32;
                if better == 0 {
                    continue;
                }
                if !take_first {
                    let mask = fearless_simd::mask32x16::from_bitmask(simd, better.into());
                    let top =
                        mask.select(found.score, fearless_simd::f32x16::splat(simd, NO_SPLIT)).reduce_max();
                    better &= found.score.simd_eq(top).to_bitmask() as u32;
                }
                let candidate = better.trailing_zeros() as usize;
                let ((tile, lane), (threshold, gaps_go_left)) =
                    (batch.source(candidate), self.search.threshold(&found, candidate));
                best_score = found.score[candidate];
                best_cut = Some(Cut { tile, lane, threshold, gaps_go_left });
            }
        }
        Some((best_score, best_cut?))
    }
}
