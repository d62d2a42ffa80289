//! Several bounded draws from one random word. A word times a bound holds a draw in its high half
//! and a fresh word in its low half (Brackett-Rozinsky and Lemire, 2024).

use std::ops::Range;

use shadowsel_core::Random;

// The bounds that share a word multiply to at most 2⁴⁴, so no outcome's chance is off by more
// than one part in 2²⁰.
const FOUR_A_WORD: usize = 1 << 11;
const TWO_A_WORD: usize = 1 << 22;

/// Calls `visit(step, draw)` for each step, with a draw in `0..=step`.
#[inline]
pub(crate) fn draw_rising(random: &mut Random, steps: Range<usize>, mut visit: impl FnMut(usize, usize)) {
    let until = |limit: usize| steps.end.min(limit);
    let next = draw_from_words::<4>(random, steps.start..until(FOUR_A_WORD), |step| step + 1, &mut visit);
    let next = draw_from_words::<2>(random, next..until(TWO_A_WORD), |step| step + 1, &mut visit);
    draw_from_words::<1>(random, next..steps.end, |step| step + 1, &mut visit);
}

/// Calls `visit` with `count` draws in `0..bound`.
#[inline]
pub(crate) fn draw_below(random: &mut Random, count: usize, bound: usize, mut visit: impl FnMut(usize)) {
    let mut visit = |_, draw| visit(draw);
    let next =
        if bound <= TWO_A_WORD { draw_from_words::<2>(random, 0..count, |_| bound, &mut visit) } else { 0 };
    draw_from_words::<1>(random, next..count, |_| bound, &mut visit);
}

/// Takes as many steps as fill whole words, and returns the first step not taken.
#[inline(always)]
fn draw_from_words<const PER_WORD: usize>(
    random: &mut Random,
    steps: Range<usize>,
    bound: impl Fn(usize) -> usize,
    visit: &mut impl FnMut(usize, usize),
) -> usize {
    let mut next = steps.start;
    while next + PER_WORD <= steps.end {
        let mut word = random.bits();
        for step in next..next + PER_WORD {
            let product = u128::from(word) * bound(step) as u128;
            word = product as u64;
            visit(step, (product >> 64) as usize);
        }
        next += PER_WORD;
    }
    next
}
