//! The selection, driven by scripted scores.

mod machine;
mod peers;
mod pooled;
mod rules;
mod shadows;

use std::convert::Infallible;

use shadowsel_boruta::{Decisions, Scores, Selection, SettingsBuilder, Trial};

fn start(features: usize, settings: SettingsBuilder) -> Selection {
    Selection::new(features, settings.build().unwrap()).unwrap()
}

/// Scores under which a feature hits just when `hits(feature, trial)`.
fn scripted(trial: &Trial, hits: impl Fn(usize, usize) -> bool) -> Scores {
    let score = |&feature: &u32| if hits(feature as usize, trial.index()) { 2.0 } else { 0.0 };
    Scores::new(trial.features().iter().map(score).collect(), vec![1.0; trial.shadows().len()])
}

fn finish(selection: &mut Selection, mut scores: impl FnMut(&Trial) -> Scores) -> Decisions {
    selection.run(|trial: &Trial| Ok::<_, Infallible>(scores(trial)), &()).unwrap()
}

fn run_script(features: usize, settings: SettingsBuilder, hits: impl Fn(usize, usize) -> bool) -> Decisions {
    finish(&mut start(features, settings), |trial| scripted(trial, &hits))
}

/// The first letter of each feature's decision.
fn letters(outcome: &Decisions) -> String {
    outcome.features().iter().map(|feature| format!("{:?}", feature.decision()).remove(0)).collect()
}
