//! Results of a shadowsel selection as JSON, CSV, a terminal table, a box plot and an HTML report.
//!
//! This crate draws from figures that it is handed. It fits no model and writes no file.
//!
//! ```
//! use shadowsel_report::{BoxPlot, Decision, Feature, Results};
//!
//! let mut age = Feature::default();
//! age.name = "age".into();
//! age.decision = Decision::Accepted;
//! (age.hits, age.trials, age.median_importance) = (10, 10, 0.41);
//! let mut results = Results::default();
//! (results.rows, results.trials, results.features) = (366, 10, vec![age]);
//!
//! assert!(results.to_table().contains("1 accepted"));
//! assert!(BoxPlot::new(&results).to_svg().contains(">age</text>"));
//! assert_eq!(Results::from_json(&results.to_json())?, results);
//! # Ok::<(), shadowsel_report::ReadError>(())
//! ```
//!
//! | Cargo feature | Adds |
//! |---|---|
//! | `png` | `BoxPlot::to_png`, with a rasteriser and a font |
//! | `pdf` | `BoxPlot::to_pdf`, with the same font |
//! | `html` | `Results::to_html`, the self-contained report |

mod certainty;
mod choice;
mod columns;
mod command;
mod dependence;
mod details;
mod direction;
mod effect_size;
mod evidence;
mod flat_table;
#[cfg(feature = "html")]
mod html;
mod json;
mod leak;
mod markup;
mod method;
mod methods;
mod notebook;
mod number;
mod plot;
mod reliance;
mod results;
mod short_list;
mod signal;
mod spelling;
mod spreadsheet;
mod stored;
mod summary;
mod terminal;
mod text;

pub use dependence::{Dependence, DependenceKind, Drift};
pub use details::{Bin, BinValues, CorrelatedGroup, Details, Effect, OutputEffect, Pair, Validation};
pub use effect_size::{EffectSize, Through};
pub use evidence::Evidence;
pub use flat_table::{CellKind, TableColumn};
pub use json::ReadError;
pub use leak::{Leak, LeakKind};
pub use method::{Method, Reason, Rule};
pub use number::counted;
pub use plot::{BoxPlot, PlotSize, PlotSizeError};
pub use results::{
    Advice, Decision, Direction, Event, Feature, Results, SetAside, ShadowScores, Stability, Stop, Target,
    Task,
};
pub use short_list::{Minimal, MinimalStep};
pub use signal::Signal;
pub use spelling::{Mention, Spelling};
pub use spreadsheet::spreadsheet_safe;
pub use text::{quoted_list, terminal_safe};
