//! From what a user asks for to what a run does: [`Options`] resolve, once, to a [`Plan`].

mod automatic;
mod choices;
mod given;
mod plan;
mod presets;
mod recipe;

pub use choices::{
    CorrectionChoice, Cuts, ImportanceChoice, LearnerChoice, Mtry, PresetChoice, SampleChoice, ScoreChoice,
    TaskChoice,
};
pub(crate) use given::Options;
pub use plan::MOST_THREADS;
pub(crate) use plan::{OwnParts, Plan, check};
pub(crate) use presets::{EstimatorDefault, Preset};
pub(crate) use recipe::{Recipe, Shape};
