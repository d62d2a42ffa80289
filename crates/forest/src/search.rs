//! Finds the best threshold of 16 candidate features at once, one feature in each SIMD lane.
//!
//! A node is a few channels of whole-number amounts: one channel of weights for each class, or one
//! of weights and one of weighted residuals. With `left_k` the sum of channel `k` left of a
//! threshold, `total_k` its sum over the node, and `w_left + w_right = w` the weights,
//!
//! ```text
//! score = Σ_k (left_k − w_left · total_k / w)² / (w_left · w_right)
//! ```
//!
//! and `score · w` is the fall in Gini impurity or in squared error. Whole numbers make every sum
//! exact, so the order of additions never shows in a tree.

use fearless_simd::{f32x16, i32x16, prelude::*, u8x16, u8x64, u16x16};

use crate::layout::{LANES, Lanes};
use crate::sums::{Amounts, Sums, THRESHOLDS};

/// The score of a lane with no allowed threshold.
pub(crate) const NO_SPLIT: f32 = -1.0;

/// A node of up to this many rows may take its own rows' codes as thresholds, in place of every bin.
const FEW_ROWS: usize = 31;

static EVERY_BIN: [Lanes; THRESHOLDS] = {
    let mut thresholds = [[0; LANES]; THRESHOLDS];
    let mut bin = 0;
    while bin < THRESHOLDS {
        thresholds[bin] = [bin as u8; LANES];
        bin += 1;
    }
    thresholds
};

/// Amounts of a run of a node's rows.
#[derive(Clone, Copy)]
pub(crate) struct Channel {
    pub first_row: usize,
    pub rows: usize,
    pub first_amount: usize,
    pub total: i32,
    /// Whether every amount is from 0 to 255.
    pub fits_bytes: bool,
}

/// What is to be split.
pub(crate) struct Node<'a> {
    pub amounts: &'a [i32],
    /// The channels that are scored, and after them perhaps one that counts rows.
    pub channels: &'a [Channel],
    pub scored: usize,
    /// The first so many channels add up to the node's weight.
    pub weighing: usize,
    pub weight: i32,
    /// The least that a side may hold of the row count, or of the weight if nothing counts rows.
    pub min_leaf: i32,
    pub has_gaps: bool,
}

/// Each lane's best threshold.
pub(crate) struct Best<S: Simd> {
    pub score: f32x16<S>,
    /// Its place among the thresholds tried, negated where gaps go right.
    place: i32x16<S>,
}

pub(crate) struct Search {
    /// For each channel and threshold, the amount at or below it.
    left: Vec<[Sums; THRESHOLDS]>,
    /// The thresholds tried, unless every bin is. The first stays 0, and so parts off the gaps alone.
    chosen: Box<[Lanes; THRESHOLDS]>,
    tried_every_bin: bool,
}

impl Default for Search {
    fn default() -> Self {
        Self { left: Vec::new(), chosen: Box::new([[0; LANES]; THRESHOLDS]), tried_every_bin: false }
    }
}

impl Search {
    /// Tries every threshold that parts the rows differently or, given `cuts`, so many from a random start.
    /// Only the first `lanes` matter, and none has a code above `highest`.
    #[inline(always)]
    pub fn best<S: Simd>(
        &mut self,
        simd: S,
        node: &Node,
        codes: &[Lanes],
        (lanes, highest): (usize, usize),
        cuts: Option<(usize, u16)>,
    ) -> Best<S> {
        self.tried_every_bin = cuts.is_none() && (codes.len() >= highest || codes.len() > FEW_ROWS);
        let (thresholds, count) = if let Some((cuts, start)) = cuts {
            spread_thresholds(simd, codes, start, &mut self.chosen[1..=cuts]);
            (&*self.chosen, cuts + 1)
        } else if self.tried_every_bin {
            (&EVERY_BIN, highest)
        } else {
            self.chosen[1..=codes.len()].copy_from_slice(codes);
            (&*self.chosen, codes.len() + 1)
        };

        if self.left.len() < node.channels.len() {
            self.left.resize(node.channels.len(), [Sums::ZEROS; THRESHOLDS]);
        }
        for (left, channel) in self.left.iter_mut().zip(node.channels) {
            let rows = Amounts {
                codes: &codes[channel.first_row..][..channel.rows],
                amounts: &node.amounts[channel.first_amount..][..channel.rows],
            };
            // Comparing costs more with each threshold, and less the wider the vectors; counting does neither.
            let compares = |lanes_a_vector| count <= lanes_a_vector || !self.tried_every_bin;
            if channel.fits_bytes && compares(S::u8s::LEN) {
                rows.by_bytes(simd, thresholds, count, left);
            } else if compares(S::i32s::LEN) {
                rows.by_words(simd, thresholds, count, left);
            } else {
                rows.by_histogram(simd, highest, lanes, left);
            }
        }
        self.score(simd, node, count)
    }

    /// A lane's best threshold in the last search, and whether gaps go left.
    #[inline(always)]
    pub fn threshold<S: Simd>(&self, best: &Best<S>, lane: usize) -> (u8, bool) {
        let place = best.place[lane].unsigned_abs() as u8;
        (
            if self.tried_every_bin { place } else { self.chosen[usize::from(place)][lane] },
            best.place[lane] >= 0,
        )
    }

    #[inline(always)]
    fn score<S: Simd>(&self, simd: S, node: &Node, thresholds: usize) -> Best<S> {
        let mut best = Best { score: f32x16::splat(simd, NO_SPLIT), place: i32x16::splat(simd, 0) };
        // Literal channel counts let the compiler unroll the commonest kinds of node.
        match (node.channels.len() - node.scored, node.scored, node.weighing, node.has_gaps) {
            (0, 2, 2, false) => self.scan(node, (2, 2, false), thresholds, false, &mut best),
            (0, 2, 1, false) => self.scan(node, (2, 1, false), thresholds, false, &mut best),
            (0, 3, 3, false) => self.scan(node, (3, 3, false), thresholds, false, &mut best),
            (counters, scored, weighing, has_gaps) => {
                for gaps_go_right in [false, true].into_iter().take(1 + usize::from(has_gaps)) {
                    self.scan(node, (scored, weighing, counters > 0), thresholds, gaps_go_right, &mut best);
                }
            }
        }
        best
    }

    #[inline(always)]
    fn scan<S: Simd>(
        &self,
        node: &Node,
        (scored, weighing, has_counter): (usize, usize, bool),
        thresholds: usize,
        gaps_go_right: bool,
        best: &mut Best<S>,
    ) {
        let simd = best.score.simd;
        let (sums, channels) = (&self.left[..scored], &node.channels[..scored]);
        // Of two channels only the second is needed: the first mirrors it, or holds the weights.
        let first_scored = usize::from(scored == 2);
        let size = if has_counter { node.channels[scored].total } else { node.weight };
        let per_weight = 1.0 / node.weight as f32;
        macro_rules! left {
            ($sums:expr, $place:expr) => {
                if gaps_go_right {
                    $sums[$place].load(simd) - $sums[0].load(simd)
                } else {
                    $sums[$place].load(simd)
                }
            };
        }
        for place in usize::from(!node.has_gaps)..thresholds.min(THRESHOLDS) {
            let mut w_left = i32x16::splat(simd, 0);
            for sums in &sums[..weighing] {
                w_left += left!(sums, place);
            }
            let size_left = if has_counter { left!(self.left[scored], place) } else { w_left };
            let allowed = size_left.simd_ge(node.min_leaf) & size_left.simd_le(size - node.min_leaf);
            let w_right: f32x16<S> = (i32x16::splat(simd, node.weight) - w_left).to_float();
            let w_left: f32x16<S> = w_left.to_float();

            let mut squares = f32x16::splat(simd, 0.0);
            for k in first_scored..scored {
                let left: f32x16<S> = left!(sums[k], place).to_float();
                let excess = left - w_left * (channels[k].total as f32 * per_weight);
                squares = if k == first_scored { excess * excess } else { squares + excess * excess };
            }
            // The running best is a plain maximum, which keeps the chain from one threshold to the next short.
            let score = allowed.select(squares / (w_left * w_right), f32x16::splat(simd, NO_SPLIT));
            let place = i32x16::splat(simd, if gaps_go_right { -(place as i32) } else { place as i32 });
            best.place = score.simd_gt(best.score).select(place, best.place);
            best.score = best.score.max(score);
        }
    }
}

/// Spaces thresholds evenly from each lane's lowest code up to just below its highest. The first lies
/// `start` / 2¹⁶ of a space in.
#[inline(always)]
fn spread_thresholds<S: Simd>(simd: S, codes: &[Lanes], start: u16, thresholds: &mut [Lanes]) {
    // Taking 1 away wraps a gap round to the top, where it cannot be the lowest.
    let (fours, rest) = codes.as_chunks::<4>();
    let (mut below_lowest, mut highest) = (u8x64::splat(simd, u8::MAX), u8x64::splat(simd, 0));
    for four in fours {
        let four = u8x64::from_slice(simd, four.as_flattened());
        (below_lowest, highest) = (below_lowest.min(four - 1), highest.max(four));
    }
    for row in rest {
        let row = u8x64::block_splat(u8x16::load_array_ref(simd, row));
        (below_lowest, highest) = (below_lowest.min(row - 1), highest.max(row));
    }
    let (low, high) = (below_lowest.split(), highest.split());
    let (low, high) = (low.0.min(low.1).split(), high.0.max(high.1).split());
    let lowest = low.0.min(low.1).saturating_add(1);
    let range = u16x16::load_array(simd, high.0.max(high.1).saturating_sub(lowest).map(u16::from));

    let space = (1 << 16) / thresholds.len() as u32;
    let mut place = (u32::from(start) * space) >> 16;
    for threshold in thresholds {
        let (first, second) = ((range * (place >> 8) as u16) >> 8).split();
        *threshold = *(lowest + first.narrow(second));
        place += space;
    }
}
