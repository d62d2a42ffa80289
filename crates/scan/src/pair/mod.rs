//! Columns two or three at a time: what their joint table tells of the target beyond what fewer of them tell.

mod bits;
mod interaction;
mod robust;
mod rows;
mod screen;
mod sieve;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use shadowsel_core::sparse::RowMap;
use shadowsel_core::{Codes, derive_seed};

use self::bits::{Ranges, words};
use self::interaction::{Cell, Interaction, Margins};
use self::robust::Member;
pub use self::screen::{Screen, Screened, Team};
use crate::error::check_shape;
use crate::scan::Arrangement;
use crate::tails::TabulatedChiSquare;
use crate::working_model::WorkingModel;
use crate::{Response, Scan, ScanError, Shuffles};

/// A search for columns that act together.
///
/// Each column is cut into up to three ranges, and the target into two sides with equal rows. A pair's statistic
/// is the sum of squares that its nine cells explain, less what a model of the two columns' separate effects
/// explains. So a column of noise gains nothing from a strong partner.
///
/// That is a test of independent rows. Under any other design it only finds each column's best partner, and the pair
/// must then pass a test that assumes nothing but that the units are independent. So a score is −ln p in any case.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Pairs {
    most_rows: Option<usize>,
    anchors: Option<Vec<usize>>,
    covariates: usize,
}

/// The outcome of [`Pairs`]. A column's score is that of its best pair.
#[derive(Debug, Clone, PartialEq)]
pub struct PairScan {
    scan: Scan,
    partners: Vec<Option<usize>>,
    is_anchor: Vec<bool>,
    anchors: usize,
    rows: usize,
}

impl PairScan {
    /// The scores.
    pub fn scan(&self) -> &Scan {
        &self.scan
    }

    /// The other column of each column's best pair, unless none of its pairs has an interaction to test.
    pub fn partners(&self) -> &[Option<usize>] {
        &self.partners
    }

    /// The number of pairs that were tested.
    pub fn pairs(&self) -> usize {
        let others = self.partners.len() - self.anchors;
        self.anchors * self.anchors.saturating_sub(1) / 2 + self.anchors * others
    }

    /// The number of those that hold this column.
    pub fn pairs_of(&self, column: usize) -> usize {
        if self.is_anchor[column] { self.partners.len() - 1 } else { self.anchors }
    }

    /// The number of rows that were used.
    pub fn rows(&self) -> usize {
        self.rows
    }
}

/// A column's best pair so far.
#[derive(Clone, Copy, Default)]
struct Best {
    score: f64,
    partner: Option<usize>,
}

impl Best {
    /// Of equal partners the lowest wins, so that the order of the offers does not matter.
    fn offer(&mut self, other: Self) {
        if other.score > self.score || (other.score == self.score && other.partner < self.partner) {
            *self = other;
        }
    }
}

impl Pairs {
    /// All pairs, on all rows that balance the two sides.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws at most about this many rows. The time grows with rows, pairs and shuffles.
    pub fn with_most_rows(self, rows: usize) -> Self {
        Self { most_rows: Some(rows), ..self }
    }

    /// Tests only the pairs that hold one of these columns.
    pub fn with_anchors(self, anchors: Vec<usize>) -> Self {
        Self { anchors: Some(anchors), ..self }
    }

    /// Says that the last so many columns are the design's covariates. They are partners for the others, whose effect
    /// they may change, and score 0 themselves.
    pub fn with_covariates(self, covariates: usize) -> Self {
        Self { covariates, ..self }
    }

    /// Scores the columns against the response and its shuffles.
    pub fn scan(
        &self,
        columns: &[&Codes],
        response: &Response,
        shuffles: Shuffles,
    ) -> Result<PairScan, ScanError> {
        for codes in columns {
            check_shape("rows in a column", codes.rows(), response.rows())?;
        }
        let mut is_anchor = vec![self.anchors.is_none(); columns.len()];
        for &anchor in self.anchors.iter().flatten() {
            let too_few = ScanError::Shape {
                what: "columns",
                found: columns.len(),
                expected: anchor.saturating_add(1),
            };
            *is_anchor.get_mut(anchor).ok_or(too_few)? = true;
        }

        let mut rows = rows::balanced(response, self.most_rows, derive_seed(shuffles.seed(), u64::MAX));
        rows.sort_unstable();
        let map = RowMap::new(&rows);
        let ranges: Vec<Ranges> = columns.par_iter().map(|codes| Ranges::new(&codes.take_by(&map))).collect();
        let design = response.design.subset(&rows).ungrouped();
        let real: Vec<bool> = rows.iter().map(|&row| response.sides[row as usize]).collect();
        let (mut scores, mut partners) = (Vec::new(), None);
        for arrangement in shuffles.arrangements(0) {
            let sides = match arrangement {
                Arrangement::Shuffled(seed) if !real.is_empty() => {
                    design.shuffle(seed).into_iter().map(|row| real[row as usize]).collect()
                }
                _ => real.clone(),
            };
            let best = best_pairs(&ranges, &is_anchor, &sides);
            scores.push(best.iter().map(|it| it.score).collect());
            partners.get_or_insert_with(|| best.iter().map(|it| it.partner).collect());
        }
        let mut found = PairScan {
            scan: Scan { scores },
            partners: partners.unwrap_or_default(),
            anchors: is_anchor.iter().filter(|&&is_anchor| is_anchor).count(),
            is_anchor,
            rows: rows.len(),
        };
        if let Some(model) = &response.working_model {
            found.scan.scores[0] = self.confirmed(&found, columns, model);
        }
        Ok(found)
    }

    /// The observed scores, each no higher than its pair's robust one.
    fn confirmed(&self, found: &PairScan, columns: &[&Codes], model: &WorkingModel) -> Vec<f64> {
        let first_covariate = columns.len().saturating_sub(self.covariates);
        let confirmed = |(column, &score): (usize, &f64)| match found.partners[column] {
            _ if column >= first_covariate => 0.0,
            Some(partner) if found.pairs_of(column) as f64 * (-score).exp() < robust::PROMISING => {
                let member = |it: usize| Member {
                    codes: columns[it],
                    range_of: Ranges::of_codes(columns[it]),
                    is_known: it >= first_covariate,
                };
                score.min(robust::score(model, &[column, partner].map(member)))
            }
            _ => score,
        };
        found.scan.observed().par_iter().enumerate().map(confirmed).collect()
    }
}

fn best_pairs(ranges: &[Ranges], is_anchor: &[bool], sides: &[bool]) -> Vec<Best> {
    let all =
        Cell { rows: sides.len() as f64, sum: sides.iter().map(|&side| if side { 1.0 } else { -1.0 }).sum() };
    let sides = words(sides);
    let margins: Vec<Margins> = ranges.par_iter().map(|ranges| Margins::new(ranges, &sides, all)).collect();
    let distributions: [TabulatedChiSquare; 5] = std::array::from_fn(TabulatedChiSquare::new);
    let (level, none_yet) = (Level::new(), || vec![Best::default(); ranges.len()]);
    let with_anchor = |mut best: Vec<Best>, anchor: usize| {
        for other in (0..ranges.len()).filter(|&other| other > anchor || !is_anchor[other]) {
            let Interaction { statistic, degrees } =
                dispatch!(level, simd => Interaction::new(simd, &margins[anchor], &margins[other], &sides));
            let score = distributions[degrees].score(statistic);
            let partner = |column| (score > 0.0).then_some(column);
            best[anchor].offer(Best { score, partner: partner(other) });
            best[other].offer(Best { score, partner: partner(anchor) });
        }
        best
    };
    let joined = |mut best: Vec<Best>, more: Vec<Best>| {
        best.iter_mut().zip(more).for_each(|(best, more)| best.offer(more));
        best
    };
    // Each share takes every so many anchors, since the first have the most partners left.
    let anchors: Vec<usize> = (0..ranges.len()).filter(|&column| is_anchor[column]).collect();
    let shares = rayon::current_num_threads();
    let of_share =
        |share: usize| anchors.iter().copied().skip(share).step_by(shares).fold(none_yet(), with_anchor);
    (0..shares).into_par_iter().map(of_share).reduce(none_yet, joined)
}
