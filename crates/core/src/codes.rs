/// A column as one byte a row: 0 is a gap, and 1 upwards are ordered bins or unordered levels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Codes {
    cells: Vec<u8>,
    categorical: bool,
}

impl Codes {
    /// The code of a row without a value.
    pub const GAP: u8 = 0;

    /// Codes whose order means something.
    pub fn ordered(cells: Vec<u8>) -> Self {
        Self { cells, categorical: false }
    }

    /// Codes that only name levels.
    pub fn categorical(cells: Vec<u8>) -> Self {
        Self { cells, categorical: true }
    }

    /// Each row's code.
    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Whether the codes only name levels.
    #[inline]
    pub fn is_categorical(&self) -> bool {
        self.categorical
    }

    /// Whether all rows have one code, so that no tree can split on the column.
    pub fn is_constant(&self) -> bool {
        self.cells.windows(2).all(|pair| pair[0] == pair[1])
    }

    /// A row as a tree reads it: its code, or NaN for a gap.
    #[inline]
    pub fn value(&self, row: usize) -> f64 {
        match self.cells[row] {
            Self::GAP => f64::NAN,
            code => f64::from(code),
        }
    }

    /// The given rows, in the given order. With a permutation, this is a shadow.
    pub fn take(&self, rows: &[u32]) -> Self {
        let cells = rows.iter().map(|&row| self.cells[row as usize]).collect();
        Self { cells, categorical: self.categorical }
    }
}
