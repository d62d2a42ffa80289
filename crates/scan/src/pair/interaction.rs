//! A two-way analysis of variance with unequal cells, of a target that is +1 or −1.

use std::array::from_fn;

use super::bits::{LANES, Ranges, Sides};

/// Some rows: how many there are, and the sum of their targets in each arrangement.
#[derive(Clone, Copy, Default)]
struct Cell {
    rows: f32,
    sums: [f32; LANES],
}

impl Cell {
    /// The rows whose bits are set in `words`.
    #[inline(always)]
    fn count(words: impl Iterator<Item = u64>, sides: &Sides) -> Self {
        let (mut rows, mut upper) = (0, [0; LANES]);
        for (word, sides) in words.zip(&sides.words) {
            rows += word.count_ones();
            upper = from_fn(|lane| upper[lane] + u64::from((word & sides[lane]).count_ones()));
        }
        Self { rows: rows as f32, sums: from_fn(|lane| 2.0 * upper[lane] as u32 as f32 - rows as f32) }
    }

    /// The three cells that make up this one, given the first two.
    #[inline(always)]
    fn split(&self, [first, second]: [Self; 2]) -> [Self; 3] {
        let sums = from_fn(|lane| self.sums[lane] - first.sums[lane] - second.sums[lane]);
        [first, second, Self { rows: self.rows - first.rows - second.rows, sums }]
    }
}

/// A column's three ranges.
pub(super) struct Margins([Cell; 3]);

impl Margins {
    pub fn new(ranges: &Ranges, sides: &Sides) -> Self {
        let all = Cell::count(std::iter::repeat(u64::MAX), sides);
        // The last word's spare bits were counted as rows on the lower side.
        let spare = all.rows - sides.rows as f32;
        let all = Cell { rows: sides.rows as f32, sums: all.sums.map(|sum| sum + spare) };
        Self(all.split([0, 1].map(|range| Cell::count(ranges.0.iter().map(|words| words[range]), sides))))
    }
}

pub(super) struct Interaction {
    /// The sum of squares that only the joint table explains, in each arrangement.
    pub statistics: [f32; LANES],
    pub degrees: usize,
}

impl Interaction {
    #[inline(always)]
    pub fn new([first, second]: [&Ranges; 2], [down, across]: [&Margins; 2], sides: &Sides) -> Self {
        let mut corners = [[Cell::default(); 2]; 2];
        for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            corners[a][b] = Cell::count(first.0.iter().zip(&second.0).map(|(x, y)| x[a] & y[b]), sides);
        }
        let last = [0, 1].map(|b| across.0[b].split([corners[0][b], corners[1][b]])[2]);
        let table = [down.0[0].split(corners[0]), down.0[1].split(corners[1]), down.0[2].split(last)];

        // What the cells explain beyond the first column. And the second column's two indicators, with the first
        // column taken out of them: their products with the target, and with each other.
        let mut total = Self { statistics: [0.0; LANES], degrees: 0 };
        let mut products = [across.0[0].sums, across.0[1].sums];
        let mut gram = [f64::from(across.0[0].rows), 0.0, f64::from(across.0[1].rows)];
        for (cells, margin) in table.iter().zip(&down.0).filter(|(_, margin)| margin.rows > 0.0) {
            for cell in cells.iter().filter(|cell| cell.rows > 0.0) {
                total.add(&cell.sums, cell.rows);
            }
            total.remove(&margin.sums, margin.rows);
            for (products, cell) in products.iter_mut().zip(cells) {
                *products = from_fn(|lane| products[lane] - cell.rows / margin.rows * margin.sums[lane]);
            }
            let [low, high, rows] = [cells[0].rows, cells[1].rows, margin.rows].map(f64::from);
            gram = [gram[0] - low * low / rows, gram[1] - low * high / rows, gram[2] - high * high / rows];
        }

        // An indicator that adds anything has a sum of squares of at least about a half.
        const ROUNDING: f64 = 1e-3;
        if gram[0] > ROUNDING {
            total.remove(&products[0], gram[0] as f32);
            let slope = gram[1] / gram[0];
            products[1] = from_fn(|lane| products[1][lane] - slope as f32 * products[0][lane]);
            gram[2] -= slope * gram[1];
        }
        if gram[2] > ROUNDING {
            total.remove(&products[1], gram[2] as f32);
        }
        total
    }

    /// Adds what one contrast explains, from its product with the target and its own sum of squares.
    #[inline(always)]
    fn add(&mut self, products: &[f32; LANES], squares: f32) {
        self.statistics = from_fn(|lane| self.statistics[lane] + products[lane] * products[lane] / squares);
        self.degrees += 1;
    }

    #[inline(always)]
    fn remove(&mut self, products: &[f32; LANES], squares: f32) {
        self.statistics = from_fn(|lane| self.statistics[lane] - products[lane] * products[lane] / squares);
        self.degrees -= 1;
    }
}
