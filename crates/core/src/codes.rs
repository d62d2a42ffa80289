use std::borrow::Cow;
use std::sync::OnceLock;

use crate::sparse::{RowMap, Sparse};

/// A column as one byte a row: 0 is a missing value, and 1 upwards are ordered bins or unordered levels.
#[derive(Debug, Clone)]
pub struct Codes {
    cells: Cells,
    categorical: bool,
    /// A long column keeps its [counts](Self::counts), which many steps ask for.
    counts: OnceLock<Box<[u32; 256]>>,
}

#[derive(Debug, Clone)]
enum Cells {
    Dense(Vec<u8>),
    Sparse(Box<Sparse>),
}

/// How the codes are stored is no part of their value.
impl PartialEq for Codes {
    fn eq(&self, other: &Self) -> bool {
        self.categorical == other.categorical && self.to_dense() == other.to_dense()
    }
}

impl Eq for Codes {}

impl Codes {
    /// The code of a row without a value.
    pub const MISSING: u8 = 0;

    /// Codes whose order means something.
    pub fn ordered(cells: Vec<u8>) -> Self {
        Self::new(Cells::Dense(cells), false)
    }

    /// Codes that only name levels.
    pub fn categorical(cells: Vec<u8>) -> Self {
        Self::new(Cells::Dense(cells), true)
    }

    /// Ordered codes, stored as their exceptions.
    #[doc(hidden)]
    pub fn of_sparse(sparse: Sparse) -> Self {
        Self::new(Cells::Sparse(Box::new(sparse)), false)
    }

    fn new(cells: Cells, categorical: bool) -> Self {
        Self { cells, categorical, counts: OnceLock::new() }
    }

    /// The same codes, stored as their exceptions if nearly all rows of a long column share one.
    #[must_use]
    pub fn compacted(self) -> Self {
        let Cells::Dense(cells) = &self.cells else { return self };
        Sparse::of_cells(cells).map(|sparse| self.with_sparse(sparse)).unwrap_or(self)
    }

    /// The exceptions, if it is stored as such.
    #[doc(hidden)]
    #[inline]
    pub fn sparse(&self) -> Option<&Sparse> {
        if let Cells::Sparse(sparse) = &self.cells { Some(sparse) } else { None }
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        match &self.cells {
            Cells::Dense(cells) => cells.len(),
            Cells::Sparse(sparse) => sparse.rows(),
        }
    }

    /// Each row's code. A [compacted](Self::compacted) column takes a byte a row from then on, so a pass over all
    /// of a table's columns should use [`to_dense`](Self::to_dense).
    #[inline]
    pub fn cells(&self) -> &[u8] {
        match &self.cells {
            Cells::Dense(cells) => cells,
            Cells::Sparse(sparse) => sparse.kept_cells(),
        }
    }

    /// Each row's code, which a [compacted](Self::compacted) column writes out for this call alone.
    pub fn to_dense(&self) -> Cow<'_, [u8]> {
        self.sparse().map_or_else(|| Cow::Borrowed(self.cells()), |sparse| Cow::Owned(sparse.to_cells()))
    }

    /// One row's code.
    #[inline]
    pub fn code(&self, row: usize) -> u8 {
        match &self.cells {
            Cells::Dense(cells) => cells[row],
            Cells::Sparse(sparse) => sparse.code(row),
        }
    }

    /// The number of rows with each code.
    pub fn counts(&self) -> [usize; 256] {
        const LONG: usize = 1 << 14;
        let mut counts = [0; 256];
        match &self.cells {
            Cells::Dense(cells) if cells.len() >= LONG => {
                return self.counts.get_or_init(|| Box::new(count_long(cells))).map(|count| count as usize);
            }
            Cells::Dense(cells) => cells.iter().for_each(|&code| counts[usize::from(code)] += 1),
            Cells::Sparse(sparse) => {
                counts[usize::from(sparse.common())] = sparse.rows() - sparse.exceptions().len();
                sparse.exceptions().iter().for_each(|&(_, code)| counts[usize::from(code)] += 1);
            }
        }
        counts
    }

    /// The number of rows that have a value.
    pub fn present(&self) -> usize {
        match &self.cells {
            Cells::Dense(cells) => {
                // Sums of bytes are vectorised, and this many cannot overflow one.
                let of_chunk =
                    |chunk: &[u8]| chunk.iter().map(|&code| u8::from(code != Self::MISSING)).sum::<u8>();
                cells.chunks(128).map(|chunk| usize::from(of_chunk(chunk))).sum()
            }
            Cells::Sparse(_) => self.rows() - self.counts()[usize::from(Self::MISSING)],
        }
    }

    /// Whether the codes only name levels.
    #[inline]
    pub fn is_categorical(&self) -> bool {
        self.categorical
    }

    /// Whether all rows have one code, so that no tree can split on the column.
    pub fn is_constant(&self) -> bool {
        match &self.cells {
            Cells::Dense(cells) => cells.windows(2).all(|pair| pair[0] == pair[1]),
            Cells::Sparse(sparse) => sparse.is_constant(),
        }
    }

    /// A row as a tree reads it: its code, or NaN for a missing value.
    #[inline]
    pub fn value(&self, row: usize) -> f64 {
        match self.code(row) {
            Self::MISSING => f64::NAN,
            code => f64::from(code),
        }
    }

    /// The given rows, in the given order. With a permutation, this is a shadow.
    pub fn take(&self, rows: &[u32]) -> Self {
        let all: &[u8] = &self.to_dense();
        let cells = Cells::Dense(rows.iter().map(|&row| all[row as usize]).collect());
        let taken = Self::new(cells, self.categorical);
        if self.sparse().is_some() { taken.compacted() } else { taken }
    }

    /// As [`take`](Self::take), and far faster where many sparse columns share the map.
    #[doc(hidden)]
    pub fn take_by(&self, map: &RowMap) -> Self {
        self.sparse().map_or_else(|| self.take(map.rows()), |sparse| self.with_sparse(sparse.take(map)))
    }

    fn with_sparse(&self, sparse: Sparse) -> Self {
        Self::new(Cells::Sparse(Box::new(sparse)), self.categorical)
    }
}

/// Four tallies take turns, since a count cannot rise again until it has been stored.
fn count_long(cells: &[u8]) -> [u32; 256] {
    let (mut tallies, (fours, rest)) = ([[0; 256]; 4], cells.as_chunks::<4>());
    for four in fours {
        tallies.iter_mut().zip(four).for_each(|(tally, &code)| tally[usize::from(code)] += 1);
    }
    rest.iter().for_each(|&code| tallies[0][usize::from(code)] += 1);
    std::array::from_fn(|code| tallies.iter().map(|tally| tally[code]).sum())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    #[test]
    fn a_compacted_column_reads_as_the_dense_one() {
        let mut random = Random::new(0);
        let cells = (0..3000).map(|_| if random.below(50) == 0 { random.below(5) as u8 } else { 2 });
        let dense = Codes::ordered(cells.collect());
        let sparse = dense.clone().compacted();
        assert!(sparse.sparse().is_some() && !sparse.is_constant());
        assert_eq!((sparse.rows(), sparse.counts()), (3000, dense.counts()));
        assert!((0..3000).all(|row| sparse.code(row) == dense.code(row)));

        let with_repeats = Vec::from_iter((0..2000).map(|_| random.below(3000) as u32));
        let lone_exception = vec![sparse.sparse().unwrap().exceptions()[0].0; 3];
        for rows in [with_repeats, lone_exception, vec![]] {
            let (expected, by_map) = (dense.take(&rows), sparse.take_by(&RowMap::new(&rows)));
            assert_eq!((&sparse.take(&rows), &by_map), (&expected, &expected));
            assert_eq!((by_map.is_constant(), by_map.cells()), (expected.is_constant(), expected.cells()));
        }
        let varied = Codes::ordered((0..3000).map(|row| u8::from(row % 20 == 1)).collect());
        assert!(varied.compacted().sparse().is_none());
    }
}
