//! Isolation Forest, the two-sample Kolmogorov-Smirnov test, k-means, and row samplers built on them.
//!
//! Matrices hold a row for each observation, with NaN for a missing value. One seed gives one result on any
//! number of threads.
//!
//! ```
//! use shadowsel_sampling::ndarray::Array2;
//! use shadowsel_sampling::{IsolationForest, KMeansSampler, RowSampler, ks_test};
//!
//! // Two clouds of 50 rows, and one row far from both.
//! let mut data = Array2::from_shape_fn((101, 2), |(row, _)| (row / 50 * 10) as f32 + (row as f32).sin());
//! data.row_mut(100).fill(99.0);
//!
//! let scores = IsolationForest::new().fit(data.view(), 0)?.scores(data.view())?;
//! assert!(scores[..100].iter().all(|&score| score < scores[100]));
//!
//! assert_eq!(ks_test(&scores, &scores)?.p_value(), 1.0);
//!
//! let sample = KMeansSampler::new(data.view(), 3, 0)?.sample(0);
//! assert_eq!(sample.weights(), Some([50.0, 50.0, 1.0].as_slice()));
//! # Ok::<(), shadowsel_sampling::SamplingError>(())
//! ```

mod error;
mod isolation;
mod kmeans;
mod ks;
mod points;
mod sampler;
mod uniform;

pub use error::SamplingError;
pub use isolation::{FittedIsolationForest, IsolationForest};
pub use kmeans::{Clusters, KMeans};
pub use ks::{KsTest, ks_test};
pub use ndarray;
pub use sampler::{IsolationSampler, KMeansSampler, RowSampler, Sample, UniformSampler};
