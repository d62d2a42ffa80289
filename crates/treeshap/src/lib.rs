//! Exact TreeSHAP for any tree ensemble. [`Explainer`] gives path-dependent values, by quadrature with rows in SIMD
//! lanes. [`Interventional`] gives values against background rows, and [`Interactions`] those of pairs of features.
//!
//! ```
//! use shadowsel_treeshap::{Ensemble, Explainer, Split, TreeBuilder};
//!
//! // Of 10 training rows, 4 had feature 1 at most 2.5.
//! let mut tree = TreeBuilder::new(1);
//! tree.split(10.0, Split::at_most(1, 2.5, [1, 2]));
//! tree.leaf(4.0, &[0.0]);
//! tree.leaf(6.0, &[5.0]);
//! let mut model = Ensemble::new(2, vec![0.0])?;
//! model.push(tree.build()?, 0)?;
//!
//! let explainer = Explainer::<f64>::new(&model);
//! assert_eq!(explainer.expected_value(), [3.0]);
//! let values = explainer.shap_values(&[7.0, 9.0])?;
//! assert_eq!(values[0], 0.0);
//! assert!((values[1] - 2.0).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Rows are shared among the threads of the current rayon pool. The result is the same, bit for
//! bit, with any number of threads and at every [`SimdLevel`].

mod block;
mod error;
mod explainer;
mod float;
mod kernel;
mod leaves;
mod level;
mod number;
mod program;
mod quadrature;
mod route;

pub use error::{ExplainError, ShapeError};
pub use explainer::Explainer;
pub use float::Float;
pub use leaves::{Interactions, Interventional, PairSize, Scale};
pub use level::SimdLevel;
pub use shadowsel_core::{Ensemble, ModelError, Objective, Split, Tree, TreeBuilder};
