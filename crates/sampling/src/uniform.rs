//! The uniform draw of rows that the samplers and their models share.

use shadowsel_core::Random;

/// At most `size` distinct rows, ascending.
pub(crate) fn uniform_rows(rows: usize, size: usize, random: &mut Random) -> Vec<u32> {
    random.distinct_below(rows, size).into_iter().map(|row| row as u32).collect()
}
