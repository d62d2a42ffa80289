//! Lloyd's k-means from a greedy k-means++ start (Arthur and Vassilvitskii, 2007).

use ndarray::{Array2, ArrayView1, ArrayView2};
use rayon::prelude::*;
use shadowsel_core::Random;

use crate::error::{SamplingError, check_count, check_shape};
use crate::points::Points;
use crate::uniform::uniform_rows;

/// The rows tried for each new centre.
const CANDIDATES: usize = 8;
/// The search ends when a round lowers the inertia by no more than this share.
const TOLERANCE: f64 = 1e-4;

/// The settings of k-means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct KMeans {
    clusters: usize,
    max_rounds: usize,
    standardize: bool,
}

impl KMeans {
    /// Asks for this many clusters. Fewer are found if there are fewer distinct rows, or one ends empty.
    pub fn new(clusters: usize) -> Self {
        Self { clusters, max_rounds: 100, standardize: false }
    }

    /// The most rounds of moving the centroids. Default: 100. They stop sooner once a round gains
    /// no more than 0.01% of the inertia.
    pub fn max_rounds(self, max_rounds: usize) -> Self {
        Self { max_rounds, ..self }
    }

    /// Measures each column in its own standard deviations. Default: off.
    pub fn standardize(self, standardize: bool) -> Self {
        Self { standardize, ..self }
    }

    /// Clusters the rows. A missing value counts as its column's mean, and an infinity as its finite extreme.
    ///
    /// The first centres are chosen among at most 20,000 rows, or 50 a cluster if that is more.
    pub fn fit(&self, data: ArrayView2<f32>, seed: u64) -> Result<Clusters, SamplingError> {
        check_shape(data)?;
        check_count("clusters", self.clusters)?;
        let mut scales: Vec<Scale> =
            (0..data.ncols()).into_par_iter().map(|j| Scale::of(data.column(j))).collect();
        // One common unit changes no cluster, and keeps the squares within the range of `f32`.
        let mut unit = 1.0;
        if !self.standardize {
            unit = scales.iter().map(|scale| scale.spread).fold(0.0, f64::max);
            scales.iter_mut().for_each(|scale| scale.spread = unit);
        }
        let points = Points::new(data.nrows(), data.ncols(), |row, j| scales[j].apply(data[[row, j]]));

        let mut centres = first_centres(&points, self.clusters, &mut Random::new(seed));
        let (mut labels, mut distances) = points.nearest(&centres);
        for _ in 0..self.max_rounds {
            let before = total(&distances);
            move_to_means(&points, &labels, &mut centres);
            (labels, distances) = points.nearest(&centres);
            if before - total(&distances) <= TOLERANCE * before {
                break;
            }
        }
        Ok(Clusters::new(labels, &distances, &centres, &scales, unit))
    }
}

/// How one column's finite values lie.
struct Scale {
    mean: f64,
    spread: f64,
    low: f32,
    high: f32,
}

impl Scale {
    fn of(column: ArrayView1<f32>) -> Self {
        let values: Vec<f32> = column.iter().copied().filter(|value| value.is_finite()).collect();
        let count = values.len() as f64;
        let mean = total(&values) / count;
        let squares: f64 = values.iter().map(|&value| (f64::from(value) - mean).powi(2)).sum();
        let extreme = |pick: fn(f32, f32) -> f32| values.iter().copied().reduce(pick).unwrap_or(0.0);
        let (low, high) = (extreme(f32::min), extreme(f32::max));
        Self { mean, spread: if low < high { (squares / count).sqrt() } else { 0.0 }, low, high }
    }

    fn apply(&self, value: f32) -> f32 {
        if value.is_nan() || self.low == self.high {
            return 0.0;
        }
        ((f64::from(value.clamp(self.low, self.high)) - self.mean) / self.spread) as f32
    }
}

fn total(values: &[f32]) -> f64 {
    values.iter().copied().map(f64::from).sum()
}

/// Draws candidates by their squared distance from the centres so far, and keeps the one that
/// lowers the inertia most.
fn first_centres(all: &Points, clusters: usize, random: &mut Random) -> Vec<f32> {
    let rows = uniform_rows(all.rows, clusters.saturating_mul(50).max(20_000), random);
    let points = Points::new(rows.len(), all.columns, |row, column| all.cell(rows[row] as usize, column));
    let mut centres: Vec<f32> = points.row(random.below(points.rows)).collect();
    let [mut nearest] = points.distances(&centres);
    for _ in 1..clusters {
        let mut sum = 0.0;
        let add = |&distance: &f32| {
            sum += f64::from(distance);
            sum
        };
        let running: Vec<f64> = nearest.iter().map(add).collect();
        if sum == 0.0 {
            break;
        }
        let candidates: [usize; CANDIDATES] = std::array::from_fn(|_| {
            let target = random.unit() * sum;
            running.partition_point(|&so_far| so_far <= target).min(points.rows - 1)
        });
        let cells: Vec<f32> = candidates.iter().flat_map(|&row| points.row(row)).collect();
        let tried = points.distances::<CANDIDATES>(&cells).into_par_iter().map(|mut distances| {
            distances.iter_mut().zip(&nearest).for_each(|(new, old)| *new = new.min(*old));
            (total(&distances), distances)
        });
        let mut tried: Vec<(f64, Vec<f32>)> = tried.collect();
        let best = (0..CANDIDATES).min_by(|&a, &b| tried[a].0.total_cmp(&tried[b].0)).unwrap_or(0);
        centres.extend(points.row(candidates[best]));
        nearest = tried.swap_remove(best).1;
    }
    centres
}

/// A centre with no rows stays where it is.
fn move_to_means(points: &Points, labels: &[u32], centres: &mut [f32]) {
    let columns = points.columns;
    let mut sums = vec![0.0; centres.len()];
    let mut sizes = vec![0usize; centres.len() / columns];
    for (row, &label) in labels.iter().enumerate() {
        sizes[label as usize] += 1;
        for (sum, value) in sums[label as usize * columns..].iter_mut().zip(points.row(row)) {
            *sum += f64::from(value);
        }
    }
    for ((centre, sums), size) in centres.chunks_mut(columns).zip(sums.chunks(columns)).zip(sizes) {
        if size > 0 {
            centre.iter_mut().zip(sums).for_each(|(cell, sum)| *cell = (sum / size as f64) as f32);
        }
    }
}

/// The clusters that k-means found, none empty, in the order of their [central rows](Self::central_rows).
#[derive(Debug, Clone, PartialEq)]
pub struct Clusters {
    centroids: Array2<f64>,
    labels: Vec<u32>,
    sizes: Vec<usize>,
    central_rows: Vec<u32>,
    inertia: f64,
}

impl Clusters {
    fn new(labels: Vec<u32>, distances: &[f32], centres: &[f32], scales: &[Scale], unit: f64) -> Self {
        let mut central: Vec<Option<usize>> = vec![None; centres.len() / scales.len()];
        for (row, &label) in labels.iter().enumerate() {
            if central[label as usize].is_none_or(|best| distances[row] < distances[best]) {
                central[label as usize] = Some(row);
            }
        }
        let mut central_rows: Vec<u32> = central.iter().flatten().map(|&row| row as u32).collect();
        central_rows.sort_unstable();

        let old_label = |cluster: usize| labels[central_rows[cluster] as usize] as usize;
        let centroids = Array2::from_shape_fn((central_rows.len(), scales.len()), |(cluster, j)| {
            scales[j].mean + scales[j].spread * f64::from(centres[old_label(cluster) * scales.len() + j])
        });
        let mut new_label = vec![0; central.len()];
        (0..central_rows.len()).for_each(|cluster| new_label[old_label(cluster)] = cluster as u32);
        let labels: Vec<u32> = labels.iter().map(|&label| new_label[label as usize]).collect();
        let mut sizes = vec![0; central_rows.len()];
        labels.iter().for_each(|&label| sizes[label as usize] += 1);
        Self { centroids, labels, sizes, central_rows, inertia: total(distances) * unit * unit }
    }

    /// A row for each cluster, in the data's own units. A column with no finite value gives NaN.
    pub fn centroids(&self) -> ArrayView2<'_, f64> {
        self.centroids.view()
    }

    /// Each row's cluster: that of its nearest centroid.
    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// The number of rows in each cluster.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    /// The row of each cluster that is nearest its centroid, ascending.
    pub fn central_rows(&self) -> &[u32] {
        &self.central_rows
    }

    /// The sum of the rows' squared distances from their centroids, standardised if the columns were.
    pub fn inertia(&self) -> f64 {
        self.inertia
    }
}
