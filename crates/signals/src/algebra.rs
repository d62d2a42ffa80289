//! Least squares, with sums in a fixed order so that every processor gives the same result.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use rayon::prelude::*;

const LANES: usize = 8;
/// A tile of so many vectors by so many reads each number once for several products, and its sums fit in registers.
const LEFT: usize = 3;
const RIGHT: usize = 4;
const TILE_LANES: usize = 4;
/// A vector that others explain but for this share is taken to be one of their sums.
const LEAST_OWN_SHARE: f64 = 1e-7;

/// The product of each of `left` with each of `right`, by left and then right.
pub(crate) fn products(left: &[Vec<f64>], right: &[Vec<f64>]) -> Vec<Vec<f64>> {
    left.chunks(LEFT).flat_map(|left| tile_row(left, right)).collect()
}

/// The products of each vector with itself and with those before it.
pub(crate) fn lower_products(vectors: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let tiles = vectors.par_chunks(LEFT).enumerate();
    tiles.flat_map_iter(|(tile, left)| tile_row(left, &vectors[..tile * LEFT + left.len()])).collect()
}

fn tile_row(left: &[Vec<f64>], right: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut rows = vec![Vec::with_capacity(right.len()); left.len()];
    for right in right.chunks(RIGHT) {
        let sums = dispatch!(Level::new(), simd => tile(simd, left, right));
        rows.iter_mut().zip(sums).for_each(|(row, sums)| row.extend(&sums[..right.len()]));
    }
    rows
}

#[simd]
#[inline(never)]
fn tile<S: Simd>(_: S, left: &[Vec<f64>], right: &[Vec<f64>]) -> [[f64; RIGHT]; LEFT] {
    fn padded<const N: usize>(vectors: &[Vec<f64>]) -> [(&[[f64; TILE_LANES]], &[f64]); N] {
        std::array::from_fn(|index| vectors[index.min(vectors.len() - 1)].as_chunks())
    }
    let (left, right) = (padded::<LEFT>(left), padded::<RIGHT>(right));
    let chunks = left[0].0.len();
    assert!(left.iter().chain(&right).all(|it| it.0.len() == chunks));
    let mut sums = [[[0.0_f64; TILE_LANES]; RIGHT]; LEFT];
    for chunk in 0..chunks {
        let rows = [left[0].0[chunk], left[1].0[chunk], left[2].0[chunk]];
        for column in 0..RIGHT {
            let b = right[column].0[chunk];
            for (sums, a) in sums.iter_mut().zip(&rows) {
                sums[column] = std::array::from_fn(|lane| a[lane].mul_add(b[lane], sums[column][lane]));
            }
        }
    }
    std::array::from_fn(|a| {
        std::array::from_fn(|b| sums[a][b].iter().sum::<f64>() + dot(left[a].1, right[b].1))
    })
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<LANES>(), b[..length].as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    a.iter().zip(b).for_each(|(a, b)| (0..LANES).for_each(|lane| sums[lane] += a[lane] * b[lane]));
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// Adds each vector, times its coefficient.
pub(crate) fn add_sum<'a>(sum: &mut [f64], parts: impl IntoIterator<Item = (f64, &'a Vec<f64>)>) {
    for (coefficient, vector) in parts.into_iter().filter(|(coefficient, _)| *coefficient != 0.0) {
        sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += coefficient * value);
    }
}

/// Cholesky's factor of some vectors' products. A vector that adds nothing to those before it has an empty row.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    /// Takes one more vector, by its products with the earlier ones and then itself. `size` is the square of its length
    /// before anything else was taken out of it.
    pub fn push(&mut self, products: &[f64], size: f64) {
        let mut row = self.coordinates(products);
        let own = products[row.len()] - dot(&row, &row);
        row.push(own.sqrt());
        self.0.push(if own > LEAST_OWN_SHARE * size && size > 1e-12 { row } else { Vec::new() });
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn rank(&self) -> usize {
        self.0.iter().filter(|row| !row.is_empty()).count()
    }

    /// A vector's place on orthonormal axes that span the others, from its products with them.
    pub fn coordinates(&self, products: &[f64]) -> Vec<f64> {
        let mut solved = Vec::with_capacity(self.0.len() + 1);
        for (row, product) in self.0.iter().zip(products) {
            solved.push(row.last().map_or(0.0, |pivot| (product - dot(row, &solved)) / pivot));
        }
        solved
    }

    /// The multiples of the vectors that add up to these coordinates.
    pub fn coefficients(&self, mut coordinates: Vec<f64>) -> Vec<f64> {
        for (index, row) in self.0.iter().enumerate().rev() {
            let coefficient = row.last().map_or(0.0, |pivot| coordinates[index] / pivot);
            coordinates.iter_mut().zip(row).for_each(|(rest, part)| *rest -= coefficient * part);
            coordinates[index] = coefficient;
        }
        coordinates
    }
}
