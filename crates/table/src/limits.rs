//! The most that a table may hold. Input past a limit is refused.

/// Columns in a table.
pub const COLUMNS: usize = 2_000_000;

/// Rows in a table.
pub const ROWS: usize = 2_000_000_000;

/// Bytes in a cell.
pub const CELL_BYTES: usize = 1 << 20;

/// Bytes in a row of a text file.
pub const ROW_BYTES: usize = 64 << 20;

/// Distinct values in a column of text, unless it is named as an ID or as text.
pub const LEVELS: usize = 1_000_000;

/// Bytes that any compressed file may expand to.
pub const FREE_EXPANSION: u64 = 32 << 20;

/// Bytes that the cells of compressed text, Parquet and Feather may expand to, in place of [`FREE_EXPANSION`].
pub const FREE_CELL_EXPANSION: u64 = 512 << 20;

/// Further bytes that each byte of a compressed file may expand to.
pub const EXPANSION_RATIO: u64 = 200;
