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

use fearless_simd::{f32x16, i32x16, prelude::*, u8x16};
use shadowsel_core::Random;

use crate::layout::{LANES, Lanes};

/// The score of a lane with no allowed threshold.
pub(crate) const NO_SPLIT: f32 = -1.0;

/// A node with at most this many rows compares each pair of them, which beats scanning 64 bins.
const PAIRWISE_ROWS: usize = 36;
const THRESHOLDS: usize = 256;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Sums([i32; LANES]);

const ZEROS: Sums = Sums([0; LANES]);

/// Amounts of a run of a node's rows.
#[derive(Clone, Copy)]
pub(crate) struct Channel {
    pub first_row: usize,
    pub rows: usize,
    pub first_amount: usize,
    pub total: i32,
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
    /// Negated where gaps go right.
    pub threshold: i32x16<S>,
}

#[derive(Default)]
pub(crate) struct Search {
    /// For each channel and threshold, the amount at or below it. Threshold 0 holds the gaps alone.
    left: Vec<[Sums; THRESHOLDS]>,
    thresholds: Vec<Sums>,
}

impl Search {
    /// Tries every threshold that parts the rows differently.
    #[inline(always)]
    pub fn best<S: Simd>(
        &mut self,
        simd: S,
        node: &Node,
        codes: &[Lanes],
        highest: u8,
        lanes: usize,
    ) -> Best<S> {
        self.make_room(node);
        if codes.len() <= PAIRWISE_ROWS {
            self.sum_pairs(simd, node, codes);
            return self.score::<S, false>(simd, node, codes.len() + 1);
        }
        let bins = usize::from(highest) + 1;
        for (left, channel) in self.left.iter_mut().zip(node.channels) {
            left[..bins].fill(ZEROS);
            let (codes, amounts) =
                (&codes[channel.first_row..][..channel.rows], &node.amounts[channel.first_amount..]);
            match lanes {
                0..=4 => count::<4>(left, codes, amounts),
                5..=8 => count::<8>(left, codes, amounts),
                9..=12 => count::<12>(left, codes, amounts),
                _ => count::<16>(left, codes, amounts),
            }
            let mut running = i32x16::splat(simd, 0);
            for bin in &mut left[..bins] {
                running += load(simd, bin);
                bin.0 = *running;
            }
        }
        self.score::<S, true>(simd, node, bins)
    }

    /// Tries one threshold a lane, drawn between its lowest and highest code, as extra trees do.
    #[inline(always)]
    pub fn random<S: Simd>(&mut self, simd: S, node: &Node, codes: &[Lanes], random: &mut Random) -> Best<S> {
        self.make_room(node);
        // Taking 1 away wraps a gap round to the top, where it cannot be the lowest.
        let (mut below_lowest, mut highest) = (u8x16::splat(simd, u8::MAX), u8x16::splat(simd, 0));
        for codes in codes {
            let codes = u8x16::load_array_ref(simd, codes);
            (below_lowest, highest) = (below_lowest.min(codes - 1), highest.max(codes));
        }
        let mut drawn = ZEROS;
        for lane in 0..LANES {
            let lowest = usize::from(below_lowest[lane]) + 1;
            drawn.0[lane] = (lowest + random.below(usize::from(highest[lane]).saturating_sub(lowest))) as i32;
        }
        self.thresholds[1] = drawn;
        let drawn = load(simd, &drawn);
        for (left, channel) in self.left.iter_mut().zip(node.channels) {
            let (mut gaps, mut at_most) = (i32x16::splat(simd, 0), i32x16::splat(simd, 0));
            for (codes, &amount) in
                codes[channel.first_row..][..channel.rows].iter().zip(&node.amounts[channel.first_amount..])
            {
                let codes = widen(simd, codes);
                gaps = codes.simd_eq(0).select(gaps + amount, gaps);
                at_most = codes.simd_le(drawn).select(at_most + amount, at_most);
            }
            (left[0].0, left[1].0) = (*gaps, *at_most);
        }
        self.score::<S, false>(simd, node, 2)
    }

    #[inline(always)]
    fn make_room(&mut self, node: &Node) {
        if self.left.len() < node.channels.len() {
            self.left.resize(node.channels.len(), [ZEROS; THRESHOLDS]);
            self.thresholds.resize(THRESHOLDS, ZEROS);
        }
    }

    /// Takes each row's own codes as thresholds, four rows at a time.
    #[inline(always)]
    fn sum_pairs<S: Simd>(&mut self, simd: S, node: &Node, codes: &[Lanes]) {
        for (threshold, codes) in self.thresholds[1..].iter_mut().zip(codes) {
            threshold.0 = *widen(simd, codes);
        }
        let fours = &self.thresholds.as_chunks::<4>().0[..(codes.len() + 1).div_ceil(4)];
        for (left, channel) in self.left.iter_mut().zip(node.channels) {
            let rows = &self.thresholds[1 + channel.first_row..][..channel.rows];
            let amounts = &node.amounts[channel.first_amount..][..channel.rows];
            for (left, four) in left.as_chunks_mut::<4>().0.iter_mut().zip(fours) {
                let four =
                    [load(simd, &four[0]), load(simd, &four[1]), load(simd, &four[2]), load(simd, &four[3])];
                let mut sums = [i32x16::splat(simd, 0); 4];
                for (row, &amount) in rows.iter().zip(amounts) {
                    let row = load(simd, row);
                    for (sum, threshold) in sums.iter_mut().zip(four) {
                        *sum = row.simd_le(threshold).select(*sum + amount, *sum);
                    }
                }
                for (left, sum) in left.iter_mut().zip(sums) {
                    left.0 = *sum;
                }
            }
        }
    }

    #[inline(always)]
    fn score<S: Simd, const BINS: bool>(&self, simd: S, node: &Node, thresholds: usize) -> Best<S> {
        let mut best = Best { score: f32x16::splat(simd, NO_SPLIT), threshold: i32x16::splat(simd, 0) };
        // Literal channel counts let the compiler unroll the two commonest kinds of node.
        match (node.channels.len(), node.weighing, node.has_gaps) {
            (2, 2, false) => self.scan::<S, BINS>(node, (2, 2, 1), thresholds, false, &mut best),
            (2, 1, false) => self.scan::<S, BINS>(node, (2, 1, 1), thresholds, false, &mut best),
            (_, weighing, has_gaps) => {
                let first_scored = usize::from(node.scored == 2);
                for gaps_go_right in [false, true].into_iter().take(1 + usize::from(has_gaps)) {
                    let shape = (node.scored, weighing, first_scored);
                    self.scan::<S, BINS>(node, shape, thresholds, gaps_go_right, &mut best);
                }
            }
        }
        best
    }

    /// Of two scored channels only the second is needed: the first mirrors it, or holds the weights.
    #[inline(always)]
    fn scan<S: Simd, const BINS: bool>(
        &self,
        node: &Node,
        (scored, weighing, first_scored): (usize, usize, usize),
        thresholds: usize,
        gaps_go_right: bool,
        best: &mut Best<S>,
    ) {
        let simd = best.score.simd;
        let (sums, channels) = (&self.left[..scored], &node.channels[..scored]);
        let counter = node.channels.get(scored).map(|channel| (&self.left[scored], channel.total));
        let size = counter.map_or(node.weight, |(_, total)| total);
        let per_weight = 1.0 / node.weight as f32;
        macro_rules! left {
            ($sums:expr, $index:expr) => {
                if gaps_go_right {
                    load(simd, &$sums[$index]) - load(simd, &$sums[0])
                } else {
                    load(simd, &$sums[$index])
                }
            };
        }
        for index in usize::from(!node.has_gaps)..thresholds.min(THRESHOLDS) {
            let mut w_left = i32x16::splat(simd, 0);
            for sums in &sums[..weighing] {
                w_left += left!(sums, index);
            }
            let size_left = match counter {
                Some((sums, _)) => left!(sums, index),
                None => w_left,
            };
            let allowed = size_left.simd_ge(node.min_leaf) & size_left.simd_le(size - node.min_leaf);
            let w_right: f32x16<S> = (i32x16::splat(simd, node.weight) - w_left).to_float();
            let w_left: f32x16<S> = w_left.to_float();

            let mut squares = f32x16::splat(simd, 0.0);
            for k in first_scored..scored {
                let left: f32x16<S> = left!(sums[k], index).to_float();
                let excess = left - w_left * (channels[k].total as f32 * per_weight);
                squares = if k == first_scored { excess * excess } else { squares + excess * excess };
            }
            let score = squares / (w_left * w_right);
            let better = allowed & score.simd_gt(best.score);
            let threshold =
                if BINS { i32x16::splat(simd, index as i32) } else { load(simd, &self.thresholds[index]) };
            best.score = better.select(score, best.score);
            best.threshold =
                better.select(if gaps_go_right { -threshold } else { threshold }, best.threshold);
        }
    }
}

#[inline(always)]
fn count<const USED: usize>(histogram: &mut [Sums; THRESHOLDS], codes: &[Lanes], amounts: &[i32]) {
    for (codes, &amount) in codes.iter().zip(amounts) {
        for lane in 0..USED {
            histogram[usize::from(codes[lane])].0[lane] += amount;
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, sums: &Sums) -> i32x16<S> {
    i32x16::load_array_ref(simd, &sums.0)
}

#[inline(always)]
fn widen<S: Simd>(simd: S, codes: &Lanes) -> i32x16<S> {
    i32x16::load_array(simd, codes.map(i32::from))
}
