//! Columns and the target as sets of rows, so that a cell of a table is an AND and a count of bits.

use std::cmp::Reverse;

use shadowsel_core::Codes;
use shadowsel_resample::Design;

use crate::scan::Arrangement;

/// The arrangements of the target that are counted side by side.
pub(super) const LANES: usize = 8;

/// The rows in two of a column's three ranges, 64 to a word. The third holds the rest, and the gaps.
pub(super) struct Ranges(pub Vec<[u64; 2]>);

impl Ranges {
    pub fn new(codes: &Codes) -> Self {
        let mut counts = [0_usize; 256];
        codes.cells().iter().for_each(|&code| counts[usize::from(code)] += 1);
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
        let words = |cells: &[u8]| {
            [0, 1].map(|range| word(cells.iter().map(|&code| range_of[usize::from(code)] == Some(range))))
        };
        Self(codes.cells().chunks(64).map(words).collect())
    }
}

/// The rows on the upper side of the target, by word and then arrangement.
pub(super) struct Sides {
    pub words: Vec<[u64; LANES]>,
    pub rows: usize,
}

impl Sides {
    pub fn new(real: &[bool], design: &Design, arrangements: &[Arrangement]) -> Self {
        let mut words = vec![[0; LANES]; real.len().div_ceil(64)];
        for (lane, arrangement) in arrangements.iter().enumerate() {
            let sides = match *arrangement {
                Arrangement::Shuffled(seed) if !real.is_empty() => {
                    design.shuffle(seed).into_iter().map(|row| real[row as usize]).collect()
                }
                _ => real.to_vec(),
            };
            words
                .iter_mut()
                .zip(sides.chunks(64))
                .for_each(|(words, sides)| words[lane] = word(sides.iter().copied()));
        }
        Self { words, rows: real.len() }
    }
}

fn word(bits: impl Iterator<Item = bool>) -> u64 {
    bits.zip(0..).fold(0, |word, (bit, position)| word | u64::from(bit) << position)
}
