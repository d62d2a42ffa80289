//! Grows one tree, depth first, on buffers that are reused from tree to tree.
//!
//! At each node, [`channels`] turns the rows into whole numbers to add up, [`splitter`] finds the best cut of
//! them, and [`rows`] parts them between the children.
//!
//! A kernel is `#[simd]`, and `#[inline(never)]` so that a profile shows it by its own name. The vector code that it
//! calls is `#[inline(always)]`, as only then is it compiled for each instruction set.
//! The scalar loops that part a node's rows are `#[inline(never)]`, to have the registers to themselves.

mod channels;
mod input;
mod rows;
mod splitter;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use shadowsel_core::{Codes, ModelError, Random, Tree, TreeBuilder};

use self::channels::Channels;
pub(crate) use self::input::{Bag, Response};
use self::rows::{Rows, Span};
use self::splitter::{ScoredCut, Splitter};
use crate::cut::{Cut, Side};
use crate::growth::Growth;
use crate::layout::Layout;

/// A finished node. A left child always comes straight after its parent.
enum Grown {
    Leaf { cover: f64, first_value: usize },
    Inner { cover: f64, cut: Cut, gain: f64, right_child: u32 },
}

/// A node that has its rows, and is yet to be split or made a leaf.
struct Waiting {
    span: Span,
    depth: usize,
    /// The parent, if this is a right child.
    right_of: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Grower {
    rows: Rows,
    channels: Channels,
    splitter: Splitter,
    /// The chosen column's code for each row of the node that is being split.
    cut_codes: Vec<u8>,
    waiting: Vec<Waiting>,
    nodes: Vec<Grown>,
    leaf_values: Vec<f64>,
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
        let root = self.rows.start_tree(response, bag);
        self.channels.start_tree(bag, growth, layout.has_missing);
        self.splitter.start_tree(layout, growth, bag.rows.len());
        self.cut_codes.resize(bag.rows.len(), 0);
        self.nodes.clear();
        self.leaf_values.clear();
        self.waiting.push(Waiting { span: root, depth: 0, right_of: None });
        dispatch!(layout.level, simd => self.grow_nodes(simd, layout, response, growth, &mut Random::new(seed)));

        let mut tree = TreeBuilder::new(response.outputs());
        tree.reserve(self.nodes.len());
        for (index, grown) in self.nodes.iter().enumerate() {
            match *grown {
                Grown::Leaf { cover, first_value } => {
                    tree.leaf(cover, &self.leaf_values[first_value..][..response.outputs()])
                }
                Grown::Inner { cover, cut, gain, right_child } => {
                    tree.split(cover, layout.split(cut, [index as u32 + 1, right_child]).with_gain(gain));
                }
            }
        }
        tree.build()
    }

    #[simd]
    #[inline(never)]
    fn grow_nodes<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        response: Response,
        growth: &Growth,
        random: &mut Random,
    ) {
        while let Some(Waiting { span, depth, right_of }) = self.waiting.pop() {
            let index = self.nodes.len();
            if let Some(Grown::Inner { right_child, .. }) = right_of.map(|parent| &mut self.nodes[parent]) {
                *right_child = index as u32;
            }
            let cover = self.rows.cover(&span);
            if depth < growth.max_depth
                && let Some(node) = self.channels.prepare(self.rows.of(&span), response, growth)
                && let Some(ScoredCut { cut, score }) =
                    self.splitter.best_cut(simd, layout, &node, growth, random)
            {
                let gain = f64::from(score) * (node.score_unit * cover);
                let codes = &mut self.cut_codes[..node.rows.numbers.len()];
                layout.read_column(cut, node.rows.numbers, codes);
                let [left, right] = self.rows.partition(&span, codes, cut);
                let heavier = if left.weight >= right.weight { Side::Left } else { Side::Right };
                let cut = settle_unseen_values(cut, codes, heavier, layout, growth);

                self.nodes.push(Grown::Inner { cover, cut, gain, right_child: 0 });
                self.waiting.push(Waiting { span: right, depth: depth + 1, right_of: Some(index) });
                self.waiting.push(Waiting { span: left, depth: depth + 1, right_of: None });
            } else {
                self.nodes.push(Grown::Leaf { cover, first_value: self.leaf_values.len() });
                self.rows.push_leaf_values(&span, response, growth, &mut self.leaf_values);
            }
        }
    }
}

/// Decides where a cut sends values that are not among the node's own `codes`. Missing values follow the
/// heavier child. A threshold is centred between its neighbours, unless it was drawn at random.
#[inline(always)]
fn settle_unseen_values(cut: Cut, codes: &[u8], heavier: Side, layout: &Layout, growth: &Growth) -> Cut {
    let saw_missing = layout.has_missing && codes.contains(&Codes::MISSING);
    let cut = if saw_missing { cut } else { Cut { missing: heavier, ..cut } };
    if growth.cuts.is_none() { cut.centred(codes) } else { cut }
}
