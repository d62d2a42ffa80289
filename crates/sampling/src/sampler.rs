use ndarray::ArrayView2;
use rayon::prelude::*;
use shadowsel_core::{Random, derive_seed};

use crate::error::{SamplingError, check_count};
use crate::ks::Distance;
use crate::uniform::uniform_rows;
use crate::{IsolationForest, KMeans};

/// Rows that stand for a whole table.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    rows: Vec<u32>,
    weights: Option<Vec<f64>>,
}

impl Sample {
    /// These rows, which count equally.
    pub fn new(mut rows: Vec<u32>) -> Self {
        rows.sort_unstable();
        Self { rows, weights: None }
    }

    /// These rows, each with its weight.
    pub fn weighted(mut rows: Vec<(u32, f64)>) -> Self {
        rows.sort_by_key(|&(row, _)| row);
        let (rows, weights) = rows.into_iter().unzip();
        Self { rows, weights: Some(weights) }
    }

    /// The row numbers, ascending.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// How much each of the rows counts, unless all count equally.
    pub fn weights(&self) -> Option<&[f64]> {
        self.weights.as_deref()
    }
}

/// Chooses the rows that stand for a table. Costly work belongs in the constructor.
pub trait RowSampler: Send + Sync {
    /// Draws a sample. One seed gives one sample.
    fn sample(&self, seed: u64) -> Sample;
}

/// Draws rows uniformly, without replacement.
#[derive(Debug, Clone, Copy)]
pub struct UniformSampler {
    rows: usize,
    size: usize,
}

impl UniformSampler {
    /// Draws `size` of `rows` rows, or all if there are fewer.
    pub fn new(rows: usize, size: usize) -> Result<Self, SamplingError> {
        check_count("rows", rows)?;
        check_count("rows to sample", size.min(rows))?;
        Ok(Self { rows, size })
    }
}

impl RowSampler for UniformSampler {
    fn sample(&self, seed: u64) -> Sample {
        Sample::new(uniform_rows(self.rows, self.size, &mut Random::new(seed)))
    }
}

/// Draws a sample whose [Isolation Forest](IsolationForest) scores are spread like the whole table's.
///
/// It draws 5% of the rows, and takes them if the [KS test](crate::ks_test) against all rows gives
/// p > 0.95. After 20 failures it grows by 5% of the rows, up to all of them.
#[derive(Debug, Clone)]
pub struct IsolationSampler {
    /// The rows, by ascending score.
    rows: Vec<u32>,
    scores: Vec<f64>,
    weighted: bool,
}

impl IsolationSampler {
    const STEPS: usize = 20;
    const TRIES: u64 = 20;
    const LEAST_P_VALUE: f64 = 0.95;
    /// Past this scaled D the p-value is far too low, and not worth working out.
    const HOPELESS: f64 = 0.8;

    /// Scores the rows, and will draw them uniformly, as the BorutaShap package does.
    pub fn uniform(data: ArrayView2<f32>, seed: u64) -> Result<Self, SamplingError> {
        let scores = IsolationForest::new().fit(data, seed)?.scores(data)?;
        let mut ranked: Vec<(f64, u32)> = scores.into_iter().zip(0..).collect();
        ranked.par_sort_by(|a, b| a.0.total_cmp(&b.0));
        let (scores, rows) = ranked.into_iter().unzip();
        Ok(Self { rows, scores, weighted: false })
    }

    /// Scores the rows, and will draw them in proportion to their scores, as the BorutaShap article
    /// describes. That is a bias which the test can see, so on a large table the sample grows far.
    pub fn weighted(data: ArrayView2<f32>, seed: u64) -> Result<Self, SamplingError> {
        Ok(Self { weighted: true, ..Self::uniform(data, seed)? })
    }

    /// Ascending places in the ranking.
    fn draw(&self, size: usize, random: &mut Random) -> Vec<u32> {
        if !self.weighted {
            return uniform_rows(self.rows.len(), size, random);
        }
        // Each row waits an exponential time at its own rate, and the first to arrive are taken.
        let waits: Vec<f64> = self.scores.iter().map(|score| -(1.0 - random.unit()).ln() / score).collect();
        let last = *waits.clone().select_nth_unstable_by(size - 1, f64::total_cmp).1;
        (0..).zip(waits).filter(|&(_, wait)| wait <= last).map(|(position, _)| position).collect()
    }

    fn is_like_the_whole(&self, positions: &[u32]) -> bool {
        let scores: Vec<f64> = positions.iter().map(|&position| self.scores[position as usize]).collect();
        let distance = Distance::between(&self.scores, &scores);
        distance.scaled() < Self::HOPELESS && distance.p_value() > Self::LEAST_P_VALUE
    }
}

impl RowSampler for IsolationSampler {
    fn sample(&self, seed: u64) -> Sample {
        let positions = (1..Self::STEPS).find_map(|step| {
            let size = (self.rows.len() * step).div_ceil(Self::STEPS);
            let seed = derive_seed(seed, step as u64);
            let draw = |attempt| self.draw(size, &mut Random::new(derive_seed(seed, attempt)));
            (0..Self::TRIES)
                .into_par_iter()
                .map(draw)
                .find_first(|positions| self.is_like_the_whole(positions))
        });
        let rows = |positions: Vec<u32>| {
            positions.into_iter().map(|position| self.rows[position as usize]).collect()
        };
        Sample::new(positions.map_or_else(|| (0..self.rows.len() as u32).collect(), rows))
    }
}

/// Gives the most central row of each [k-means](KMeans) cluster, weighted by the cluster's size. The
/// rows are clustered once, so every seed gives the same sample.
#[derive(Debug, Clone)]
pub struct KMeansSampler(Sample);

impl KMeansSampler {
    /// Clusters the standardised rows into at most `clusters` clusters.
    pub fn new(data: ArrayView2<f32>, clusters: usize, seed: u64) -> Result<Self, SamplingError> {
        let clusters = KMeans::new(clusters).standardize(true).fit(data, seed)?;
        let weights = clusters.sizes().iter().map(|&size| size as f64);
        Ok(Self(Sample::weighted(clusters.central_rows().iter().copied().zip(weights).collect())))
    }
}

impl RowSampler for KMeansSampler {
    fn sample(&self, _seed: u64) -> Sample {
        self.0.clone()
    }
}
