//! Columns and the target as sets of rows, so that a cell of a table is an AND and a count of bits.

use std::cmp::Reverse;

use shadowsel_core::Codes;

/// The rows in two of a column's three ranges, 64 to a word. The third holds the rest, and the missing values.
pub(super) struct Ranges(pub [Vec<u64>; 2]);

impl Ranges {
    /// The range of each code, unless that is the third.
    pub fn of_codes(codes: &Codes) -> [Option<usize>; 256] {
        let counts = codes.counts();
        let present: Vec<usize> = (1..counts.len()).filter(|&code| counts[code] > 0).collect();
        let mut range_of = [None; 256];
        if codes.is_categorical() {
            let mut by_size = present;
            by_size.sort_by_key(|&code| Reverse(counts[code]));
            by_size.iter().zip(0..2).for_each(|(&code, range)| range_of[code] = Some(range));
        } else {
            // The lowest and the highest value always have a range, however common they are.
            let (rows, mut below) = (counts[1..].iter().sum::<usize>(), 0);
            for (index, &code) in present.iter().enumerate() {
                let sixths = 3 * (2 * below + counts[code]) / rows;
                let is_between = index > 0 && index + 1 < present.len();
                range_of[code] = match sixths {
                    _ if !is_between => Some(usize::from(index > 0)),
                    _ if present.len() == 3 => None,
                    0..2 => Some(0),
                    2..4 => None,
                    _ => Some(1),
                };
                below += counts[code];
            }
        }
        range_of
    }

    pub fn new(codes: &Codes) -> Self {
        // The first range's bits gather in the lower half of a sum, and the second's in the upper.
        let bit_of = Self::of_codes(codes).map(|range| range.map_or(0, |range| 1_u64 << (32 * range)));
        let half =
            |cells: &[u8]| cells.iter().rev().fold(0, |bits, &code| bits << 1 | bit_of[usize::from(code)]);
        let words = |cells: &[u8]| {
            let (first, second) = cells.split_at(cells.len().min(32));
            let (first, second) = (half(first), half(second));
            (first & 0xffff_ffff | second << 32, first >> 32 | second >> 32 << 32)
        };
        Self(codes.to_dense().chunks(64).map(words).unzip::<_, _, Vec<_>, Vec<_>>().into())
    }
}

/// The rows for which this is true, 64 to a word.
pub(super) fn words(flags: &[bool]) -> Vec<u64> {
    flags
        .chunks(64)
        .map(|flags| flags.iter().rev().fold(0, |word, &flag| word << 1 | u64::from(flag)))
        .collect()
}
