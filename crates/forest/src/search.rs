//! Finds the best threshold of 16 candidate features at once, one feature in each SIMD lane.
//!
//! The search lists thresholds, sums each of the [node](crate::node)'s channels at or below each of them, and
//! scores the sums. With `left_k` the sum of channel `k` left of a threshold, `total_k` its sum over the
//! node, and `w_left + w_right = w` the weights,
//!
//! ```text
//! score = Σ_k (left_k − w_left · total_k / w)² / (w_left · w_right)
//! ```
//!
//! where `k` runs over the classes, or is the residuals alone. `score · w` is the fall in Gini impurity or in
//! squared error. Whole numbers make every sum exact, so the order of additions never shows in a tree.

#[cfg(test)]
mod tests;

use fearless_simd::{f32x16, i32x16, prelude::*, u8x16, u8x64, u16x16};

use crate::cut::Side;
use crate::lanes::{LANES, LaneSet, Lanes};
use crate::node::{Node, NodeKind};
use crate::sums::{Amounts, Sums, THRESHOLDS};

/// The score of a lane with no allowed threshold. Real scores are at least 0.
pub(crate) const NO_SPLIT: f32 = -1.0;

/// A node of up to this many rows may take its own rows' codes as thresholds, in place of every bin. With the
/// threshold 0 they make 32, about half of a numeric column's bins.
const FEW_ROWS: usize = 31;

/// Every list of thresholds starts with 0, which parts the missing values from all others.
type Thresholds = [Lanes; THRESHOLDS];

static EVERY_BIN: Thresholds = {
    let mut thresholds = [[0; LANES]; THRESHOLDS];
    let mut bin = 0;
    while bin < THRESHOLDS {
        thresholds[bin] = [bin as u8; LANES];
        bin += 1;
    }
    thresholds
};

/// The candidates' codes in a node.
#[derive(Clone, Copy)]
pub(crate) struct BatchCodes<'a> {
    pub rows: &'a [Lanes],
    /// Only so many lanes, from the first, need a true answer.
    pub lanes: usize,
    /// No code is above this.
    pub highest: usize,
}

/// A few thresholds, evenly spaced over each lane's range in the node.
#[derive(Clone, Copy)]
pub(crate) struct RandomCuts {
    pub count: usize,
    /// The first lies this many 65,536ths of a space above the lowest code.
    pub offset: u16,
}

/// Each lane's best threshold, with missing values on one given side.
#[derive(Clone, Copy)]
struct Leaders<S: Simd> {
    scores: f32x16<S>,
    /// Into the list of thresholds.
    indices: i32x16<S>,
}

/// Each lane's best threshold and side for missing values.
pub(crate) struct Best<'a, S: Simd> {
    leaders: Leaders<S>,
    missing_go_right: LaneSet,
    thresholds: &'a Thresholds,
}

impl<S: Simd> Best<'_, S> {
    #[inline(always)]
    pub fn scores(&self) -> f32x16<S> {
        self.leaders.scores
    }

    #[inline(always)]
    pub fn threshold(&self, lane: usize) -> u8 {
        self.thresholds[self.leaders.indices[lane] as usize][lane]
    }

    #[inline(always)]
    pub fn missing(&self, lane: usize) -> Side {
        if self.missing_go_right.contains(lane) { Side::Right } else { Side::Left }
    }
}

pub(crate) struct Search {
    /// For each channel and threshold, the amount at or below it.
    sums: Vec<[Sums; THRESHOLDS]>,
    /// The thresholds to try, when they are not [`EVERY_BIN`].
    listed: Box<Thresholds>,
}

impl Default for Search {
    fn default() -> Self {
        Self { sums: Vec::new(), listed: Box::new([[0; LANES]; THRESHOLDS]) }
    }
}

impl Search {
    /// Tries the random `cuts` or, without any, every threshold that parts the rows differently.
    #[inline(always)]
    pub fn best<S: Simd>(
        &mut self,
        simd: S,
        node: &Node,
        codes: BatchCodes,
        cuts: Option<RandomCuts>,
    ) -> Best<'_, S> {
        let rows = codes.rows.len();
        let tries_every_bin = cuts.is_none() && (rows >= codes.highest || rows > FEW_ROWS);
        let (thresholds, count) = if let Some(cuts) = cuts {
            spread_thresholds(simd, codes.rows, cuts.offset, &mut self.listed[1..=cuts.count]);
            (&*self.listed, cuts.count + 1)
        } else if tries_every_bin {
            (&EVERY_BIN, codes.highest)
        } else {
            self.listed[1..=rows].copy_from_slice(codes.rows);
            (&*self.listed, rows + 1)
        };

        let channels = node.kind().channels();
        if self.sums.len() < channels {
            self.sums.resize(channels, [Sums::ZEROS; THRESHOLDS]);
        }
        for (number, sums) in self.sums[..channels].iter_mut().enumerate() {
            let channel = node.channel(number);
            let amounts = Amounts {
                codes: &codes.rows[channel.start..][..channel.amounts.len()],
                amounts: channel.amounts,
            };
            // Comparing each row with each threshold costs more with every threshold, and less the wider the
            // vectors. A histogram's cost depends on neither, but it can only give every bin.
            let should_compare = |vector_length| count <= vector_length || !tries_every_bin;
            if channel.fits_bytes && should_compare(S::u8s::LEN) {
                amounts.by_bytes(simd, thresholds, count, sums);
            } else if should_compare(S::i32s::LEN) {
                amounts.by_words(simd, thresholds, count, sums);
            } else {
                amounts.by_histogram(simd, codes.highest, codes.lanes, sums);
            }
        }
        let (leaders, missing_go_right) = Scorer { simd, node, sums: &self.sums, count }.best();
        Best { leaders, missing_go_right, thresholds }
    }
}

/// Turns a node's sums at the first `count` thresholds into scores.
struct Scorer<'a, S: Simd> {
    simd: S,
    node: &'a Node<'a>,
    sums: &'a [[Sums; THRESHOLDS]],
    count: usize,
}

impl<S: Simd> Scorer<'_, S> {
    /// The best thresholds, and the lanes whose best sends missing values right. In a tie they go left.
    #[inline(always)]
    fn best(&self) -> (Leaders<S>, LaneSet) {
        let kind = self.node.kind();
        // All arms do the same. Given a constant, the compiler unrolls the loops over channels.
        let left = match kind {
            NodeKind::TWO_CLASSES => self.scan(NodeKind::TWO_CLASSES, Side::Left),
            NodeKind::THREE_CLASSES => self.scan(NodeKind::THREE_CLASSES, Side::Left),
            NodeKind::REGRESSION => self.scan(NodeKind::REGRESSION, Side::Left),
            _ => self.scan(kind, Side::Left),
        };
        if !kind.has_missing {
            return (left, LaneSet::EMPTY);
        }
        let right = self.scan(kind, Side::Right);
        let right_wins = right.scores.simd_gt(left.scores);
        let best = Leaders {
            scores: right_wins.select(right.scores, left.scores),
            indices: right_wins.select(right.indices, left.indices),
        };
        (best, LaneSet::from_bitmask(right_wins.to_bitmask()))
    }

    /// Scores every threshold with the missing values on one side. Of equal scores, the first wins.
    #[inline(always)]
    fn scan(&self, kind: NodeKind, missing: Side) -> Leaders<S> {
        let (simd, node) = (self.simd, self.node);
        let (classes, class_sums) = (&node.rows.classes[..kind.classes], &self.sums[..kind.classes]);
        let (weight, min_leaf) = (node.rows.total_weight, node.min_leaf);
        let size = node.draws.filter(|_| kind.has_draws).map_or(weight, |draws| draws.total);
        let per_weight = 1.0 / weight as f32;
        // One channel is always scored: the residuals, the first class or, as two classes mirror each other,
        // the second of two. Only three or more classes have others to add.
        let first_scored = match kind {
            NodeKind { has_residuals: true, .. } => kind.residuals_channel(),
            NodeKind { classes: 2, .. } => 1,
            _ => 0,
        };
        let first_total =
            node.residuals.map_or_else(|| classes[first_scored].weight, |residuals| residuals.total);
        let (first_sums, first_mean) = (&self.sums[first_scored], first_total as f32 * per_weight);

        let mut best = Leaders { scores: f32x16::splat(simd, NO_SPLIT), indices: i32x16::splat(simd, 0) };
        let first_index = if kind.has_missing { 0 } else { 1 };
        for index in first_index..self.count.min(THRESHOLDS) {
            let mut w_left = i32x16::splat(simd, 0);
            for sums in class_sums {
                w_left += left_of(simd, sums, index, missing);
            }
            let size_left = if kind.has_draws {
                left_of(simd, &self.sums[kind.draws_channel()], index, missing)
            } else {
                w_left
            };
            let allowed = size_left.simd_ge(min_leaf) & size_left.simd_le(size - min_leaf);
            let w_right: f32x16<S> = (i32x16::splat(simd, weight) - w_left).to_float();
            let w_left: f32x16<S> = w_left.to_float();

            let mut squares = squared_excess(left_of(simd, first_sums, index, missing), w_left, first_mean);
            for class in first_scored + 1..kind.classes {
                let mean = classes[class].weight as f32 * per_weight;
                squares += squared_excess(left_of(simd, &class_sums[class], index, missing), w_left, mean);
            }
            // The running best is a plain maximum, which keeps the chain from one threshold to the next short.
            let scores = allowed.select(squares / (w_left * w_right), f32x16::splat(simd, NO_SPLIT));
            best.indices =
                scores.simd_gt(best.scores).select(i32x16::splat(simd, index as i32), best.indices);
            best.scores = best.scores.max(scores);
        }
        best
    }
}

/// A channel's amount left of a threshold. Missing values have the lowest code, so every sum includes them,
/// and the sum at the first threshold is theirs alone.
#[inline(always)]
fn left_of<S: Simd>(simd: S, sums: &[Sums; THRESHOLDS], index: usize, missing: Side) -> i32x16<S> {
    match missing {
        Side::Left => sums[index].load(simd),
        Side::Right => sums[index].load(simd) - sums[0].load(simd),
    }
}

/// The square of how much more of a channel lies left than a side of that weight would hold on average.
#[inline(always)]
fn squared_excess<S: Simd>(left: i32x16<S>, w_left: f32x16<S>, mean: f32) -> f32x16<S> {
    let left: f32x16<S> = left.to_float();
    let excess = left - w_left * mean;
    excess * excess
}

/// Spaces thresholds evenly from each lane's lowest code up to just below its highest.
#[inline(always)]
fn spread_thresholds<S: Simd>(simd: S, codes: &[Lanes], offset: u16, thresholds: &mut [Lanes]) {
    // Four rows at a time. Taking 1 away wraps a missing value to the top, where it cannot be the lowest.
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
    // Halving twice folds the four rows into one.
    let (low, high) = (below_lowest.split(), highest.split());
    let (low, high) = (low.0.min(low.1).split(), high.0.max(high.1).split());
    let lowest = low.0.min(low.1).saturating_add(1);
    let range = u16x16::load_array(simd, high.0.max(high.1).saturating_sub(lowest).map(u16::from));

    // Positions are fractions of the range, in 65,536ths. They are cut to 256ths before they multiply it, so
    // that the product fits 16 bits.
    let space = (1 << u16::BITS) / thresholds.len() as u32;
    let mut position = (u32::from(offset) * space) >> u16::BITS;
    for threshold in thresholds {
        let (first, second) = ((range * (position >> u8::BITS) as u16) >> u8::BITS).split();
        *threshold = *(lowest + first.narrow(second));
        position += space;
    }
}
