//! Every pair or every triple of very many columns, each cut in two.

use std::cmp::Reverse;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;
use shadowsel_core::Codes;

use super::interaction::Cell;
use super::robust::{self, Member};
use super::rows;
use super::sieve::{Pattern, ROWS_A_STEP, STEPS_A_LAP, Sieve, Step, WIDTH};
use crate::error::check_shape;
use crate::tails::TabulatedChiSquare;
use crate::{Response, ScanError};

/// The full test takes no more rows than this.
const MOST_ROWS: usize = 16_384;
/// A column whose smaller half has under this share of the rows, such as a rare flag, has no median to be cut at.
const LEAST_HALF: f64 = 0.05;
/// A count must be so many standard deviations from even to earn the full test. One in 370 is by chance.
const PASS: f64 = 3.0;
/// Among many columns, a count of all rows that is nearer than this makes no discovery.
const PASS_ON_ALL_ROWS: f64 = 3.7;
/// The full test goes to about one in so many at most.
const TRIED_FOR_EACH_TESTED: usize = 200;
/// The rows come in couples, of which the second is on the target's upper side.
const SIDES: u64 = 0xaaaa_aaaa_aaaa_aaaa;

/// A search for pairs or triples of columns that act only together, among too many for [`Pairs`](crate::Pairs).
///
/// Each column is cut at its median, and the target into two sides with equal rows. Columns whose signs act together
/// show in the count of the bits of a ⊕ b ⊕ y, or of a ⊕ b ⊕ c ⊕ y. Only those that stand out there get the full
/// test: the contrast of their four or eight cells' means, to which no smaller team adds anything. Under a design, that
/// is confirmed as for pairs.
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Screen {
    size: usize,
    most_bits: f64,
}

/// Columns that were tested together.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Team {
    /// Ascending.
    pub columns: Vec<usize>,
    /// −ln p.
    pub score: f64,
}

/// The outcome of a [`Screen`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Screened {
    /// Each column's best team, if any of its teams got the full test.
    pub best: Vec<Option<Team>>,
    /// The number of teams that were screened.
    pub teams: f64,
    /// The number of those that hold any one column.
    pub teams_a_column: f64,
}

impl Screen {
    /// The count takes at least this many rows, if there are as many.
    pub const FEWEST_ROWS: usize = STEPS_A_LAP * ROWS_A_STEP;

    /// Every pair.
    pub fn pairs() -> Self {
        Self { size: 2, most_bits: f64::INFINITY }
    }

    /// Every triple.
    pub fn triples() -> Self {
        Self { size: 3, most_bits: f64::INFINITY }
    }

    /// Counts on fewer rows where the teams times the rows would be more than this. Weak teams may then be missed.
    pub fn with_most_bits(self, most_bits: f64) -> Self {
        Self { most_bits, ..self }
    }

    /// The number of teams among so many columns.
    pub fn teams(&self, columns: usize) -> f64 {
        (0..self.size).map(|taken| columns.saturating_sub(taken) as f64 / (taken + 1) as f64).product()
    }

    /// Scores the columns against the response. The seed chooses the rows.
    pub fn scan(&self, columns: &[&Codes], response: &Response, seed: u64) -> Result<Screened, ScanError> {
        columns
            .iter()
            .try_for_each(|codes| check_shape("rows in a column", codes.rows(), response.rows()))?;
        let rows = rows::balanced(response, Some(MOST_ROWS), seed);
        let halves =
            columns.par_iter().enumerate().filter_map(|(column, codes)| Halves::new(column, codes, &rows));
        let halves: Vec<Halves> = halves.collect();
        let teams = self.teams(halves.len());
        let teams_a_column = teams * self.size as f64 / halves.len().max(1) as f64;

        let mut best: Vec<Option<Team>> = vec![None; columns.len()];
        for (score, members) in self.tested(&halves, rows.len()) {
            let team = || {
                Some(Team {
                    columns: members[..self.size].iter().map(|&it| halves[it].column).collect(),
                    score,
                })
            };
            for &member in &members[..self.size] {
                let best = &mut best[halves[member].column];
                if best.as_ref().is_none_or(|best| score > best.score) {
                    *best = team();
                }
            }
        }
        if let Some(model) = &response.working_model {
            let member = |&column: &usize| {
                let range_of = Halves::upper_codes(&columns[column].take(&rows)).map(|it| it.then_some(0));
                Member { codes: columns[column], range_of, is_known: false }
            };
            let promising = best
                .par_iter_mut()
                .flatten()
                .filter(|it| teams_a_column * (-it.score).exp() < robust::PROMISING);
            promising.for_each(|team| {
                team.score =
                    team.score.min(robust::score(model, &Vec::from_iter(team.columns.iter().map(member))));
            });
        }
        Ok(Screened { best, teams, teams_a_column })
    }

    /// The teams that the count passes, each with the score of its full test. A pair's third member means nothing.
    fn tested(&self, halves: &[Halves], rows: usize) -> Vec<(f64, [usize; 3])> {
        let affordable = (self.most_bits / self.teams(halves.len())) as usize;
        let steps = affordable.max(Self::FEWEST_ROWS).min(rows) / ROWS_A_STEP;
        let stepped: Vec<Vec<u8>> = halves.par_iter().map(|it| it.steps(steps)).collect();
        let tile = |columns: &[Vec<u8>]| {
            let step =
                |step: usize| Step(std::array::from_fn(|lane| columns.get(lane).map_or(0, |it| it[step])));
            (0..steps).map(step).collect()
        };
        let tiles: Vec<Vec<Step>> = stepped.par_chunks(WIDTH).map(tile).collect();
        let pass = if steps == rows / ROWS_A_STEP && halves.len() > WIDTH { PASS_ON_ALL_ROWS } else { PASS };
        let least_excess = (pass * ((steps * ROWS_A_STEP) as f64).sqrt() / 2.0).ceil().max(1.0) as u16;
        let (level, tail, sides) = (Level::new(), TabulatedChiSquare::new(1), vec![SIDES; rows.div_ceil(64)]);

        // A task has some teams that lack their last member, and tries every later column as that.
        let of_task = |open: Vec<Vec<usize>>| {
            let pattern = |members: &Vec<usize>| {
                let mut steps = vec![SIDES as u8 % 16; steps];
                for &member in members {
                    steps.iter_mut().zip(&stepped[member]).for_each(|(step, own)| *step ^= own);
                }
                Pattern { steps, first_column: members[members.len() - 1] + 1 }
            };
            let patterns = Vec::from_iter(open.iter().map(pattern));
            let tried: usize = patterns.iter().map(|it| halves.len() - it.first_column).sum();
            let mut sieve = Sieve::new(halves.len(), least_excess, WIDTH + tried / TRIED_FOR_EACH_TESTED);
            dispatch!(level, simd => sieve.sift(simd, &patterns, &tiles));
            let scored = sieve.into_candidates().into_iter().map(|candidate| {
                let mut members = [candidate.column; 3];
                members[..self.size - 1].copy_from_slice(&open[candidate.pattern]);
                let words = members.map(|member| &halves[member].words[..]);
                (
                    tail.score(dispatch!(level, simd => contrast(simd, &words[..self.size], &sides, rows))),
                    members,
                )
            });
            Vec::from_iter(scored)
        };
        let open = |task: usize| match self.size {
            2 => (task * WIDTH..halves.len().min((task + 1) * WIDTH)).map(|first| vec![first]).collect(),
            _ => (0..task).map(|first| vec![first, task]).collect(),
        };
        let tasks = if self.size == 2 { tiles.len() } else { halves.len() };
        (0..tasks).into_par_iter().with_max_len(1).flat_map_iter(|task| of_task(open(task))).collect()
    }
}

/// The rows in a column's upper half, 64 to a word.
struct Halves {
    column: usize,
    words: Vec<u64>,
}

impl Halves {
    fn new(column: usize, codes: &Codes, rows: &[u32]) -> Option<Self> {
        let codes = codes.sparse().is_none().then(|| codes.take(rows))?;
        let bit_of = Self::upper_codes(&codes).map(u64::from);
        let word =
            |cells: &[u8]| cells.iter().rev().fold(0, |word, &code| word << 1 | bit_of[usize::from(code)]);
        let words: Vec<u64> = codes.cells().chunks(64).map(word).collect();
        let upper: usize = words.iter().map(|word| word.count_ones() as usize).sum();
        (upper.min(rows.len() - upper) as f64 > LEAST_HALF * rows.len() as f64)
            .then_some(Self { column, words })
    }

    /// The most even cut. Missing values go below all numbers, and levels are dealt out from the largest down.
    fn upper_codes(codes: &Codes) -> [bool; 256] {
        let (counts, mut is_upper, mut sizes) = (codes.counts(), [false; 256], [0; 2]);
        let mut present = Vec::from_iter((0..counts.len()).filter(|&code| counts[code] > 0));
        if codes.is_categorical() {
            present.sort_by_key(|&code| Reverse(counts[code]));
        }
        for code in present {
            is_upper[code] = match codes.is_categorical() {
                true => sizes[1] < sizes[0],
                false => 2 * (sizes[0] + sizes[1]) + counts[code] > codes.rows(),
            };
            sizes[usize::from(is_upper[code])] += counts[code];
        }
        is_upper
    }

    fn steps(&self, count: usize) -> Vec<u8> {
        (0..count).map(|step| (self.words[step / 16] >> (step % 16 * ROWS_A_STEP)) as u8 % 16).collect()
    }
}

/// The square of the standardised sum of the cells' mean targets, with a sign that each member's half turns over.
#[simd]
#[inline(never)]
fn contrast<S: Simd>(_: S, members: &[&[u64]], sides: &[u64], rows: usize) -> f64 {
    // First the rows in the upper halves of each subset of the members, whatever the others are.
    let (mut cells, count) = ([Cell { rows: rows as f64, sum: 0.0 }; 8], 1_usize << members.len());
    for (subset, cell) in cells.iter_mut().enumerate().take(count).skip(1) {
        let lowest = members[subset.trailing_zeros() as usize];
        let of = |member: usize| if subset >> member & 1 == 1 { members[member] } else { lowest };
        *cell = Cell::count(of(0).iter().zip(of(1)).zip(of(2)).map(|((a, b), c)| a & b & c), sides);
    }
    for bit in (0..members.len()).map(|member| 1 << member) {
        for lower in (0..count).filter(|subset| subset & bit == 0) {
            let upper = cells[lower | bit];
            cells[lower] = Cell { rows: cells[lower].rows - upper.rows, sum: cells[lower].sum - upper.sum };
        }
    }
    let (mut sum, mut variance) = (0.0, 0.0);
    for (subset, cell) in cells.iter().enumerate().take(count) {
        if cell.rows == 0.0 {
            return 0.0;
        }
        sum += if subset.count_ones() % 2 == 0 { cell.sum } else { -cell.sum } / cell.rows;
        variance += cell.rows.recip();
    }
    sum * sum / variance
}
