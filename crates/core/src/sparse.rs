//! Columns in which nearly every row has one code, such as the counts of a rare word.

use std::sync::OnceLock;

/// A shorter column is small however it is stored.
const FEWEST_ROWS: usize = 1024;
/// An exception takes eight bytes, so this saves at least three quarters of the memory.
const FEWEST_ROWS_AN_EXCEPTION: usize = 32;

/// A common code, and the rows that have another.
#[derive(Debug, Clone)]
pub struct Sparse {
    rows: usize,
    common: u8,
    exceptions: Vec<(u32, u8)>,
    cells: OnceLock<Vec<u8>>,
}

impl Sparse {
    /// Whether a column with so many exceptions is worth storing this way.
    pub fn suits(rows: usize, exceptions: usize) -> bool {
        rows >= FEWEST_ROWS && exceptions <= rows / FEWEST_ROWS_AN_EXCEPTION
    }

    /// The exceptions are pairs of a row and its code, with the rows ascending and below `rows`.
    pub fn new(rows: usize, common: u8, mut exceptions: Vec<(u32, u8)>) -> Self {
        exceptions.retain(|&(_, code)| code != common);
        Self { rows, common, exceptions, cells: OnceLock::new() }
    }

    pub(crate) fn of_cells(cells: &[u8]) -> Option<Self> {
        // An ordinary column has too many exceptions within its first few stretches.
        let is_common = |&code: &u8| {
            let mut exceptions = 0;
            cells.chunks(256).all(|stretch| {
                exceptions += stretch.iter().filter(|&&cell| cell != code).count();
                Self::suits(cells.len(), exceptions)
            })
        };
        let mut candidates = cells.iter().copied().step_by(cells.len() / 4 + 1);
        let common = candidates.find(is_common)?;
        let exceptions = (0..).zip(cells.iter().copied()).filter(|&(_, code)| code != common);
        Some(Self::new(cells.len(), common, exceptions.collect()))
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The code of every row that is no exception.
    #[inline]
    pub fn common(&self) -> u8 {
        self.common
    }

    /// The other rows, ascending, with their codes.
    #[inline]
    pub fn exceptions(&self) -> &[(u32, u8)] {
        &self.exceptions
    }

    pub(crate) fn code(&self, row: usize) -> u8 {
        let index = self.exceptions.binary_search_by_key(&row, |&(row, _)| row as usize);
        index.map_or(self.common, |index| self.exceptions[index].1)
    }

    pub(crate) fn is_constant(&self) -> bool {
        let all = &self.exceptions;
        all.is_empty() || (all.len() == self.rows && all.windows(2).all(|pair| pair[0].1 == pair[1].1))
    }

    pub(crate) fn to_cells(&self) -> Vec<u8> {
        let mut cells = vec![self.common; self.rows];
        self.exceptions.iter().for_each(|&(row, code)| cells[row as usize] = code);
        cells
    }

    pub(crate) fn kept_cells(&self) -> &[u8] {
        self.cells.get_or_init(|| self.to_cells())
    }

    pub(crate) fn take(&self, map: &RowMap) -> Self {
        let moved = |&(row, code): &(u32, u8)| map.readers(row).map(move |reader| (reader, code));
        let mut exceptions: Vec<(u32, u8)> = self.exceptions.iter().flat_map(moved).collect();
        exceptions.sort_unstable();
        Self::new(map.rows.len(), self.common, exceptions)
    }
}

/// The source row that each row of a new column reads. Sparse columns need the reverse, which is made on first use.
#[derive(Debug)]
pub struct RowMap<'a> {
    rows: &'a [u32],
    reverse: OnceLock<Readers>,
}

/// A linked list of the rows that read each source row.
#[derive(Debug)]
struct Readers {
    first: Vec<Option<u32>>,
    next: Vec<Option<u32>>,
}

impl<'a> RowMap<'a> {
    /// A source row may be read any number of times.
    pub fn new(rows: &'a [u32]) -> Self {
        Self { rows, reverse: OnceLock::new() }
    }

    pub(crate) fn rows(&self) -> &'a [u32] {
        self.rows
    }

    fn readers(&self, source: u32) -> impl Iterator<Item = u32> {
        let Readers { first, next } = self.reverse.get_or_init(|| {
            let mut first = vec![None; self.rows.iter().max().map_or(0, |&last| last as usize + 1)];
            let link = |(row, &source): (u32, &u32)| first[source as usize].replace(row);
            let next = (0..).zip(self.rows).map(link).collect();
            Readers { first, next }
        });
        std::iter::successors(first.get(source as usize).copied().flatten(), |&row| next[row as usize])
    }
}
