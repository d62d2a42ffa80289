//! A two-way analysis of variance with unequal cells, of a target that is +1 or −1.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::bits::Ranges;

/// Some rows: how many there are, and the sum of their targets.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub rows: f64,
    pub sum: f64,
}

impl Cell {
    /// The rows whose bits are set in `words`. Those of `sides` are set where the target is +1.
    #[inline(always)]
    pub fn count(words: impl Iterator<Item = u64>, sides: &[u64]) -> Self {
        let (mut rows, mut upper) = (0, 0);
        for (word, sides) in words.zip(sides) {
            rows += u64::from(word.count_ones());
            upper += u64::from((word & sides).count_ones());
        }
        Self { rows: rows as u32 as f64, sum: 2.0 * upper as u32 as f64 - rows as u32 as f64 }
    }

    /// The three cells that make up this one, given the first two.
    #[inline(always)]
    fn split(&self, [first, second]: [Self; 2]) -> [Self; 3] {
        [
            first,
            second,
            Self { rows: self.rows - first.rows - second.rows, sum: self.sum - first.sum - second.sum },
        ]
    }
}

/// A column's three ranges, and the target in each.
pub(super) struct Margins<'a> {
    ranges: &'a Ranges,
    cells: [Cell; 3],
}

impl<'a> Margins<'a> {
    pub fn new(ranges: &'a Ranges, sides: &[u64], all: Cell) -> Self {
        Self {
            ranges,
            cells: all.split(ranges.0.each_ref().map(|words| Cell::count(words.iter().copied(), sides))),
        }
    }
}

pub(super) struct Interaction {
    /// The sum of squares that only the joint table explains.
    pub statistic: f64,
    pub degrees: usize,
}

impl Interaction {
    #[simd]
    #[inline(never)]
    pub fn new<S: Simd>(_: S, first: &Margins, second: &Margins, sides: &[u64]) -> Self {
        let (mut corners, down, across) = ([[Cell::default(); 2]; 2], &first.cells, &second.cells);
        for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            corners[a][b] =
                Cell::count(first.ranges.0[a].iter().zip(&second.ranges.0[b]).map(|(x, y)| x & y), sides);
        }
        let last = [0, 1].map(|b| across[b].split([corners[0][b], corners[1][b]])[2]);
        let table = [down[0].split(corners[0]), down[1].split(corners[1]), down[2].split(last)];

        // What the cells explain beyond the first column. And the second column's two indicators, with the first
        // column taken out of them: their products with the target, and with each other.
        let mut total = Self { statistic: 0.0, degrees: 0 };
        let mut products = [across[0].sum, across[1].sum];
        let mut gram = [across[0].rows, 0.0, across[1].rows];
        for (cells, margin) in table.iter().zip(down).filter(|(_, margin)| margin.rows > 0.0) {
            for cell in cells.iter().filter(|cell| cell.rows > 0.0) {
                total.add(cell.sum, cell.rows);
            }
            total.remove(margin.sum, margin.rows);
            let [low, high] = [cells[0].rows, cells[1].rows];
            let [low_share, high_share] = [low / margin.rows, high / margin.rows];
            products = [products[0] - low_share * margin.sum, products[1] - high_share * margin.sum];
            gram = [gram[0] - low * low_share, gram[1] - low * high_share, gram[2] - high * high_share];
        }

        // An indicator that adds anything has a sum of squares of at least about a half.
        const ROUNDING: f64 = 1e-3;
        if gram[0] > ROUNDING {
            total.remove(products[0], gram[0]);
            let slope = gram[1] / gram[0];
            products[1] -= slope * products[0];
            gram[2] -= slope * gram[1];
        }
        if gram[2] > ROUNDING {
            total.remove(products[1], gram[2]);
        }
        total
    }

    /// Adds what one contrast explains, from its product with the target and its own sum of squares.
    #[inline(always)]
    fn add(&mut self, product: f64, squares: f64) {
        self.statistic += product * product / squares;
        self.degrees += 1;
    }

    #[inline(always)]
    fn remove(&mut self, product: f64, squares: f64) {
        self.statistic -= product * product / squares;
        self.degrees -= 1;
    }
}
