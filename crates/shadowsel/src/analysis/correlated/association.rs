//! How well each of two columns tells the other, from 0 to 1, whatever their kinds.
//!
//! For numbers and columns of two levels it is the size of Spearman's correlation. Otherwise it is the root of the
//! share of one column's variance that the other's codes explain, in whichever direction is weaker: the correlation
//! ratio for ranks, and Goodman and Kruskal's tau for levels. So a region does not stand in for its towns.

use ndarray::Array1;
use shadowsel_core::Codes;

/// Fewer rows than this show no relation.
const FEWEST_ROWS: usize = 10;
const CODES: usize = 256;

/// A column in the rows that are compared.
pub(crate) struct Compared {
    codes: Codes,
    /// Each code's mid-rank.
    rank_of: [f64; CODES],
    has_order: bool,
    present: usize,
    /// If it has an order and no missing values, its ranks about their mean, as a vector of length 1.
    direction: Option<Array1<f32>>,
}

impl Compared {
    pub fn new(codes: Codes) -> Self {
        let counts = codes.counts().map(|count| count as f64);
        let present = codes.cells().len() - counts[usize::from(Codes::MISSING)] as usize;
        let (mut rank_of, mut below) = ([0.0; CODES], -(present as f64) / 2.0);
        for (rank, count) in rank_of.iter_mut().zip(counts).skip(1) {
            *rank = below + count / 2.0;
            below += count;
        }
        let has_order =
            !codes.is_categorical() || counts[1..].iter().filter(|&&count| count > 0.0).count() <= 2;
        let length = rank_of.iter().zip(counts).map(|(rank, count)| count * rank * rank).sum::<f64>().sqrt();
        let direction = (has_order && present == codes.cells().len() && length > 0.0).then(|| {
            codes.cells().iter().map(|&code| (rank_of[usize::from(code)] / length) as f32).collect()
        });
        Self { codes, rank_of, has_order, present, direction }
    }

    pub fn is_missing_like(&self, other: &Self) -> bool {
        self.present == other.present && self.shared_rows(other).count() == self.present
    }

    /// It is 0 unless both have a value in at least half of the rows where either has one.
    pub fn association(&self, other: &Self) -> f64 {
        if let (Some(own), Some(others)) = (&self.direction, &other.direction) {
            return if self.present < FEWEST_ROWS { 0.0 } else { f64::from(own.dot(others).abs()).min(1.0) };
        }
        let (shared, association) = match self.has_order && other.has_order {
            true => self.correlation(other),
            false => {
                let shares = [self.explained_by(other), other.explained_by(self)];
                (self.shared_rows(other).count(), shares[0].min(shares[1]).max(0.0).sqrt())
            }
        };
        let overlaps = shared >= FEWEST_ROWS && 2 * shared >= self.present + other.present - shared;
        if overlaps { association.min(1.0) } else { 0.0 }
    }

    /// Both codes of each row that has both.
    fn shared_rows(&self, other: &Self) -> impl Iterator<Item = (usize, usize)> {
        let rows = self.codes.cells().iter().zip(other.codes.cells());
        rows.filter(|&(&a, &b)| a != Codes::MISSING && b != Codes::MISSING)
            .map(|(&a, &b)| (a.into(), b.into()))
    }

    /// The number of shared rows, and the size of Pearson's correlation of the ranks in them.
    fn correlation(&self, other: &Self) -> (usize, f64) {
        let [mut n, mut x, mut y, mut xx, mut yy, mut xy] = [0.0; 6];
        for (a, b) in self.shared_rows(other).map(|(a, b)| (self.rank_of[a], other.rank_of[b])) {
            (n, x, y, xx, yy, xy) = (n + 1.0, x + a, y + b, xx + a * a, yy + b * b, xy + a * b);
        }
        let spread = ((n * xx - x * x) * (n * yy - y * y)).sqrt();
        (n as usize, if spread > 0.0 { ((n * xy - x * y) / spread).abs() } else { 0.0 })
    }

    /// The share of its variance that lies between the other's codes, beyond what so many codes explain by chance.
    /// Without an order, its variance is the sum of those of its levels' indicators.
    fn explained_by(&self, other: &Self) -> f64 {
        let highest = |column: &Self| column.codes.cells().iter().max().map_or(0, |&code| usize::from(code));
        let width = if self.has_order { 1 } else { highest(self) + 1 };
        let (mut sums, mut counts) = (vec![0.0; (highest(other) + 1) * width], [0.0; CODES]);
        let (mut totals, mut squares) = (vec![0.0; width], 0.0);
        for (own, others) in self.shared_rows(other) {
            let (position, value) = if self.has_order { (0, self.rank_of[own]) } else { (own, 1.0) };
            sums[others * width + position] += value;
            totals[position] += value;
            counts[others] += 1.0;
            squares += value * value;
        }
        let fitted = |sums: &[f64], count: f64| sums.iter().map(|sum| sum * sum).sum::<f64>() / count;
        let groups = || sums.chunks(width).zip(counts).filter(|&(_, count)| count > 0.0);
        let rows: f64 = counts.iter().sum();
        let within = squares - groups().map(|(sums, count)| fitted(sums, count)).sum::<f64>();
        let share = 1.0
            - (within / (rows - groups().count() as f64))
                / ((squares - fitted(&totals, rows)) / (rows - 1.0));
        if share.is_finite() { share } else { 0.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(make: fn(Vec<u8>) -> Codes, code: impl Fn(u8) -> u8) -> Compared {
        Compared::new(make((0..120).map(code).collect()))
    }

    #[test]
    fn numbers_get_spearmans_correlation() {
        // scipy.stats.spearmanr(1 + row // 4, 1 + row // 10 + row % 7), for row in range(120)
        let first = column(Codes::ordered, |row| 1 + row / 4);
        let second = column(Codes::ordered, |row| 1 + row / 10 + row % 7);
        assert!((first.association(&second) - 0.870_902_904_005_126).abs() < 1e-6);
        assert!((first.correlation(&second).1 - 0.870_902_904_005_126).abs() < 1e-12);
    }

    #[test]
    fn levels_stand_in_only_for_levels_that_tell_the_same() {
        let towns = column(Codes::categorical, |row| 1 + row % 12);
        let renamed = column(Codes::categorical, |row| 1 + row % 12 * 5 % 12);
        assert!(towns.association(&renamed) > 0.9999);
        assert!(towns.association(&column(Codes::ordered, |row| 1 + row % 12 * 7 % 12)) > 0.9999);
        assert!(towns.association(&column(Codes::categorical, |row| 1 + row % 3)) < 0.5);
        assert_eq!(towns.association(&column(Codes::categorical, |row| 1 + row / 12)), 0.0);
    }

    #[test]
    fn columns_that_share_few_rows_are_unrelated() {
        let early = column(Codes::ordered, |row| if row < 70 { 1 + row } else { 0 });
        assert_eq!(early.association(&column(Codes::ordered, |row| if row > 50 { row } else { 0 })), 0.0);
        assert!(early.association(&column(Codes::ordered, |row| 1 + row)) > 0.9999);
    }
}
