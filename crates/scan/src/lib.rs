//! Quick tests of every column of a table against a target: each [alone](Alone), in [pairs](Pairs), and in [triples](Screen).
//!
//! A scan gives each column a score, and then scores all columns again against shuffles of the target. The
//! shuffles follow a [`Design`], so they show how high luck alone would score with these groups, strata,
//! covariates or blocks.
//!
//! ```
//! use shadowsel_scan::{Alone, Codes, Design, Response, Shuffles, Target};
//!
//! // A flag that is set in only 10 of 1,000 rows, in which the target is high.
//! let flag = Codes::ordered((0..1000).map(|row| 1 + u8::from(row >= 990)).collect());
//! let noise = Codes::ordered((0..1000).map(|row| 1 + (row % 7) as u8).collect());
//! let target = Target::numbers((0..1000).map(f64::from).collect())?;
//!
//! let (columns, response) = ([&flag, &noise], Response::new(&target, None, &Design::new(1000)?)?);
//! let scan = Alone::new(&columns).scan(&columns, &response, Shuffles::new(99, 0))?;
//!
//! let best_by_luck = scan.shuffled().iter().flatten().copied().fold(0.0, f64::max);
//! assert!(scan.observed()[0] > best_by_luck && scan.observed()[1] < best_by_luck);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Work is shared among the threads of the current rayon pool, and their number never changes a result.

mod alone;
pub mod dependence;
mod error;
mod pair;
mod ranks;
mod response;
mod sandwich;
mod scan;
mod series;
pub mod tails;
mod working_model;

pub use alone::{Alone, Sums};
pub use error::ScanError;
pub use pair::{PairScan, Pairs, Screen, Screened, Team};
pub use ranks::{normal_scores, residual_sizes};
pub use response::Response;
pub use scan::{Scan, Shuffles};
pub use shadowsel_core::{Codes, Target};
pub use shadowsel_resample::{Design, Term};
