use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// The seed of one part of a computation, such as a trial, a tree or a column.
///
/// Work that takes its seed from its position, and never from a shared generator, gives one
/// result in any order and on any number of threads.
#[inline]
pub fn derive_seed(seed: u64, part: u64) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |mut bits: u64| {
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    };
    mix(mix(seed.wrapping_add(GOLDEN_RATIO)).wrapping_add(part.wrapping_mul(GOLDEN_RATIO)))
}

/// A generator that gives the same draws on every platform and with every version of `rand`.
#[derive(Debug, Clone)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// Starts the stream of this seed.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A whole number in `0..bound`, biased by at most `bound` / 2⁶⁴. A bound of 0 gives 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    /// A number in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Puts the items in a uniformly random order.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.choose(items, items.len());
    }

    /// At most `count` distinct numbers below `bound`, ascending. Floyd's method needs one draw for each, however
    /// large the bound.
    pub fn distinct_below(&mut self, bound: usize, count: usize) -> BTreeSet<usize> {
        let mut chosen = BTreeSet::new();
        for last in bound.saturating_sub(count)..bound {
            if !chosen.insert(self.below(last + 1)) {
                chosen.insert(last);
            }
        }
        chosen
    }

    /// Moves a uniform sample of at most `count` items to the front, and returns it.
    #[inline]
    pub fn choose<'a, T>(&mut self, items: &'a mut [T], count: usize) -> &'a mut [T] {
        let count = count.min(items.len());
        for next in 0..count {
            items.swap(next, next + self.below(items.len() - next));
        }
        &mut items[..count]
    }
}
