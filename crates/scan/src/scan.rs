use shadowsel_core::derive_seed;

/// The shuffles of the target against which a scan scores the columns again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shuffles {
    count: usize,
    seed: u64,
}

impl Shuffles {
    /// So many shuffles, which the seed decides.
    pub fn new(count: usize, seed: u64) -> Self {
        Self { count, seed }
    }

    /// The real target, and then the shuffles, with more of them if they are fewer than `fewest`.
    pub(crate) fn arrangements(self, fewest: usize) -> Vec<Arrangement> {
        let shuffle = |number: usize| Arrangement::Shuffled(derive_seed(self.seed, number as u64));
        std::iter::once(Arrangement::Real).chain((0..self.count.max(fewest)).map(shuffle)).collect()
    }

    pub(crate) fn count(self) -> usize {
        self.count
    }

    pub(crate) fn seed(self) -> u64 {
        self.seed
    }
}

/// An order of the target's rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrangement {
    Real,
    Shuffled(u64),
}

/// The scores of a scan. A score is −ln p of a chi-square test, which puts columns of all kinds on one scale.
/// That p is an approximation, so judge a score by the shuffled ones.
#[derive(Debug, Clone, PartialEq)]
pub struct Scan {
    /// By arrangement and then column. The real target comes first.
    pub(crate) scores: Vec<Vec<f64>>,
}

impl Scan {
    /// Each column's score against the real target.
    pub fn observed(&self) -> &[f64] {
        &self.scores[0]
    }

    /// Takes for each column the better of its scores here and in a scan of the same columns, under the same
    /// [`Shuffles`], against another response.
    #[must_use]
    pub fn best_of(mut self, other: &Self) -> Self {
        let scores = self.scores.iter_mut().flatten().zip(other.scores.iter().flatten());
        scores.for_each(|(score, other)| *score = score.max(*other));
        self
    }

    /// Lowers every score, which gives this scan less weight in [`best_of`](Self::best_of).
    #[must_use]
    pub fn less(mut self, handicap: f64) -> Self {
        self.scores.iter_mut().flatten().for_each(|score| *score = (*score - handicap).max(0.0));
        self
    }

    /// For each shuffle, each column's score.
    pub fn shuffled(&self) -> &[Vec<f64>] {
        &self.scores[1..]
    }
}
