//! The uniform draw of rows that the samplers and their models share.

use shadowsel_core::Random;

/// At most `size` distinct rows, ascending, by Floyd's sampling.
pub(crate) fn uniform_rows(rows: usize, size: usize, random: &mut Random) -> Vec<u32> {
    let mut words = vec![0u64; rows.div_ceil(64)];
    for last in rows.saturating_sub(size)..rows {
        let row = random.below(last + 1);
        let row = if words[row / 64] >> (row % 64) & 1 == 1 { last } else { row };
        words[row / 64] |= 1 << (row % 64);
    }
    let rows_in = |(word, first): (u64, u32)| {
        let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| first + rest.trailing_zeros())
    };
    words.into_iter().zip((0..rows as u32).step_by(64)).flat_map(rows_in).collect()
}
