//! Checks against SciPy and scikit-learn, as recorded by `fixtures/record.py`.

mod isolation;
mod kmeans;
mod ks;
mod samplers;

use shadowsel_core::Random;
use shadowsel_sampling::ndarray::Array2;

fn reference<T: serde::de::DeserializeOwned>(key: &str) -> T {
    let mut all: serde_json::Value = serde_json::from_str(include_str!("fixtures/references.json")).unwrap();
    serde_json::from_value(all[key].take()).unwrap()
}

fn reference_matrix(key: &str) -> Array2<f32> {
    reference::<Vec<[f32; 3]>>(key).into()
}

/// Skewed columns, with a missing value in one cell of twenty.
fn table_with_gaps(rows: usize, columns: usize) -> Array2<f32> {
    let mut random = Random::new(1);
    let cell = || if random.below(20) == 0 { f32::NAN } else { -(1.0 - random.unit()).ln() as f32 };
    Array2::from_shape_simple_fn((rows, columns), cell)
}
