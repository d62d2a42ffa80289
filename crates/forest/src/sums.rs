//! Three ways to find, for each threshold and lane, the sum of the amounts of the rows at or below it.
//! They give the same whole numbers, so the choice among them is one of speed alone.

use fearless_simd::{i8x64, i32x16, prelude::*, u8x16, u8x64};

use crate::lanes::{LANES, Lanes};

/// One for each code that a byte can hold.
pub(crate) const THRESHOLDS: usize = 256;

/// One sum for each lane.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Sums(pub [i32; LANES]);

impl Sums {
    pub const ZEROS: Self = Self([0; LANES]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i32x16<S> {
        i32x16::load_array_ref(simd, &self.0)
    }
}

/// Some rows' codes, and an amount for each row.
#[derive(Clone, Copy)]
pub(crate) struct Amounts<'a> {
    pub codes: &'a [Lanes],
    pub amounts: &'a [i32],
}

impl Amounts<'_> {
    /// For amounts from 0 to 255. One instruction compares a row with 4 thresholds of all 16 lanes.
    #[inline(always)]
    pub fn by_bytes<S: Simd>(
        self,
        simd: S,
        thresholds: &[Lanes; THRESHOLDS],
        count: usize,
        left: &mut [Sums; THRESHOLDS],
    ) {
        let groups = thresholds.as_chunks::<16>().0.iter().zip(left.as_chunks_mut::<16>().0);
        for (first, (thresholds, left)) in (0..count).step_by(16).zip(groups) {
            match count - first {
                ..=4 => self.add_bytes::<S, 1>(simd, thresholds, left),
                5..=8 => self.add_bytes::<S, 2>(simd, thresholds, left),
                _ => self.add_bytes::<S, 4>(simd, thresholds, left),
            }
        }
    }

    #[inline(always)]
    fn add_bytes<S: Simd, const VECTORS: usize>(
        self,
        simd: S,
        thresholds: &[Lanes; 16],
        left: &mut [Sums; 16],
    ) {
        let zeros = [i8x64::splat(simd, 0); VECTORS];
        let mut limits = zeros;
        for (limit, four) in limits.iter_mut().zip(thresholds.as_flattened().chunks_exact(4 * LANES)) {
            *limit = signed(u8x64::from_slice(simd, four));
        }
        // The compiler would turn the bits back, and spend two instructions on each comparison.
        let limits = std::hint::black_box(limits);
        let (mut next, mut is_first) = (0, true);
        while is_first || next < self.codes.len() {
            // Byte sums move to wider ones just before they could overflow.
            let (mut above, mut total) = (zeros, 0);
            for (codes, &amount) in self.codes[next..].iter().zip(&self.amounts[next..]) {
                if total + amount > i32::from(u8::MAX) {
                    break;
                }
                let codes = signed(u8x64::block_splat(u8x16::load_array_ref(simd, codes)));
                for (sum, limit) in above.iter_mut().zip(limits) {
                    *sum += codes.simd_gt(limit).to_vector() & amount as i8;
                }
                (next, total) = (next + 1, total + amount);
            }
            for (left, above) in left.chunks_exact_mut(4).zip(above) {
                let sums = u8x64::splat(simd, total as u8) - above.bitcast::<u8x64<S>>();
                for (left, sums) in left.iter_mut().zip(sums.as_slice().as_chunks::<LANES>().0) {
                    left.0 = *if is_first { widen(simd, sums) } else { left.load(simd) + widen(simd, sums) };
                }
            }
            is_first = false;
        }
    }

    /// For any amounts and a few thresholds.
    #[inline(always)]
    pub fn by_words<S: Simd>(
        self,
        simd: S,
        thresholds: &[Lanes; THRESHOLDS],
        count: usize,
        left: &mut [Sums; THRESHOLDS],
    ) {
        let groups = thresholds.as_chunks::<4>().0.iter().zip(left.as_chunks_mut::<4>().0);
        for ([a, b, c, d], left) in groups.take(count.div_ceil(4)) {
            let limits = [widen(simd, a), widen(simd, b), widen(simd, c), widen(simd, d)];
            let mut sums = [i32x16::splat(simd, 0); 4];
            for (codes, &amount) in self.codes.iter().zip(self.amounts) {
                let codes = widen(simd, codes);
                for (sum, limit) in sums.iter_mut().zip(limits) {
                    *sum = codes.simd_le(limit).select(*sum + amount, *sum);
                }
            }
            for (left, sum) in left.iter_mut().zip(sums) {
                left.0 = *sum;
            }
        }
    }

    /// For the thresholds 0, 1, 2 and so on below `highest`, the highest code. Only the first `lanes` are summed.
    #[inline(always)]
    pub fn by_histogram<S: Simd>(self, simd: S, highest: usize, lanes: usize, left: &mut [Sums; THRESHOLDS]) {
        left[..=highest].fill(Sums::ZEROS);
        match lanes {
            0..=4 => self.count::<4>(left),
            5..=8 => self.count::<8>(left),
            9..=12 => self.count::<12>(left),
            _ => self.count::<16>(left),
        }
        let mut running = i32x16::splat(simd, 0);
        for bin in &mut left[..highest] {
            running += bin.load(simd);
            bin.0 = *running;
        }
    }

    #[inline(always)]
    fn count<const USED: usize>(self, histogram: &mut [Sums; THRESHOLDS]) {
        for (codes, &amount) in self.codes.iter().zip(self.amounts) {
            for lane in 0..USED {
                histogram[usize::from(codes[lane])].0[lane] += amount;
            }
        }
    }
}

/// Not every processor compares bytes without a sign. With the top bit turned over, they keep their order.
#[inline(always)]
fn signed<S: Simd>(bytes: u8x64<S>) -> i8x64<S> {
    (bytes ^ 0x80).bitcast()
}

#[inline(always)]
fn widen<S: Simd>(simd: S, codes: &Lanes) -> i32x16<S> {
    i32x16::load_array(simd, codes.map(i32::from))
}
