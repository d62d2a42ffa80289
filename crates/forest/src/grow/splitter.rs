//! Chooses a node's cut: draws candidate features a batch at a time, searches each batch, and keeps the best.

use fearless_simd::{f32x16, prelude::*};
use shadowsel_core::Random;

use crate::candidates::Candidates;
use crate::cut::Cut;
use crate::growth::Growth;
use crate::lanes::{LANES, LaneSet, Lanes};
use crate::layout::Layout;
use crate::node::Node;
use crate::search::{BatchCodes, NO_SPLIT, RandomCuts, Search};

/// A node that none of its candidates can split tries at most so many batches more. In a wide and sparse table, most
/// small nodes would otherwise read every column.
const MOST_RESERVE_BATCHES: usize = 64;

/// A cut, and its score as [`crate::search`] defines it.
#[derive(Clone, Copy)]
pub(super) struct ScoredCut {
    pub cut: Cut,
    pub score: f32,
}

/// Why some lanes of a batch are searched.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// They are among the node's `mtry` candidates, of which the best wins.
    Candidate,
    /// They came in the same batch, beyond `mtry`. If no candidate can split the node, the first of these
    /// that can is taken, just as if features were drawn one at a time.
    Reserve,
}

#[derive(Default)]
pub(super) struct Splitter {
    candidates: Candidates,
    search: Search,
    /// The batch's codes for each of the node's rows.
    codes: Vec<Lanes>,
}

impl Splitter {
    pub fn start_tree(&mut self, layout: &Layout, growth: &Growth, rows: usize) {
        self.candidates.start_tree(layout, growth.mtry);
        self.codes.resize(self.codes.len().max(rows), [0; LANES]);
    }

    /// The best cut among `mtry` features, drawing on past that while none of them can split the node.
    /// Candidates come in random order, so a tie is broken at random and never by a column's index.
    #[inline(always)]
    pub fn best_cut<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        node: &Node,
        growth: &Growth,
        random: &mut Random,
    ) -> Option<ScoredCut> {
        let codes = &mut self.codes[..node.rows.numbers.len()];
        let mut best: Option<ScoredCut> = None;
        let (mut to_try, mut reserve_batches) = (growth.mtry, MOST_RESERVE_BATCHES);
        self.candidates.start_node(random);
        while to_try > 0 || (best.is_none() && reserve_batches > 0) {
            reserve_batches -= usize::from(to_try == 0);
            let Some(batch) = self.candidates.draw(random) else { break };
            // A tile may have fewer than 16 columns, and its empty lanes do not count towards `mtry`.
            let highest_codes = batch.highest(simd, layout);
            let columns = LaneSet::from_bitmask(highest_codes.simd_gt(0).to_bitmask());
            let (candidates, reserves) = columns.split_at(to_try);
            to_try -= candidates.len();
            batch.gather(simd, layout, node.rows.numbers, codes);

            // A loop rather than two calls, so that the search, which is large, is inlined only once.
            for (lanes, role) in [(candidates, Role::Candidate), (reserves, Role::Reserve)] {
                if lanes.is_empty() || (role == Role::Reserve && best.is_some()) {
                    continue;
                }
                let highest = usize::from(highest_codes.reduce_max());
                let codes = BatchCodes { rows: codes, lanes: lanes.end(), highest };
                let cuts = growth.cuts.map(|count| RandomCuts { count, offset: random.bits() as u16 });
                let found = self.search.best(simd, node, codes, cuts);

                let score_to_beat = best.map_or(NO_SPLIT, |best| best.score);
                if let Some(winner) = winner(found.scores(), lanes, role, score_to_beat) {
                    let (tile, lane) = batch.source(winner);
                    let cut = Cut {
                        tile,
                        lane,
                        threshold: found.threshold(winner),
                        missing: found.missing(winner),
                    };
                    best = Some(ScoredCut { cut, score: found.scores()[winner] });
                }
            }
        }
        best
    }
}

/// Which of these lanes, if any, replaces the best cut so far. Of equals, the first does.
#[inline(always)]
fn winner<S: Simd>(scores: f32x16<S>, lanes: LaneSet, role: Role, score_to_beat: f32) -> Option<usize> {
    let better = lanes.intersection(LaneSet::from_bitmask(scores.simd_gt(score_to_beat).to_bitmask()));
    if better.is_empty() {
        return None;
    }
    if role == Role::Reserve {
        return Some(better.first());
    }
    let top = better.to_mask(scores.simd).select(scores, f32x16::splat(scores.simd, NO_SPLIT)).reduce_max();
    Some(better.intersection(LaneSet::from_bitmask(scores.simd_eq(top).to_bitmask())).first())
}
