//! The learner works on 16 features at once, one in each lane of a SIMD vector.

use fearless_simd::{mask32x16, prelude::*};

pub(crate) const LANES: usize = 16;

/// One code for each lane.
pub(crate) type Lanes = [u8; LANES];

/// Some of the lanes, as one bit each.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct LaneSet(u32);

impl LaneSet {
    pub const EMPTY: Self = Self(0);

    /// The lanes in which a comparison of vectors came out true.
    #[inline(always)]
    pub fn from_bitmask(bits: u64) -> Self {
        Self(bits as u32)
    }

    #[inline(always)]
    pub fn to_mask<S: Simd>(self, simd: S) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.0.into())
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub fn contains(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The lowest lane. The set must not be empty.
    #[inline(always)]
    pub fn first(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    /// One more than the highest lane. The set must not be empty.
    #[inline(always)]
    pub fn end(self) -> usize {
        self.0.ilog2() as usize + 1
    }

    /// The lowest `count` lanes, and the rest.
    #[inline(always)]
    pub fn split_at(self, count: usize) -> (Self, Self) {
        if count >= LANES {
            return (self, Self::EMPTY);
        }
        let without_lowest = |bits: u32| bits & bits.wrapping_sub(1);
        let rest = (0..count).fold(self.0, |rest, _| without_lowest(rest));
        (Self(self.0 & !rest), Self(rest))
    }
}
