//! Each preset beside what its tool did with the same scores. `fixtures/record.py` ran the tools.

use serde::Deserialize;
use shadowsel_boruta::{Correction, Preset, Scores, Settings, SettingsBuilder, Stop, Trial};

use crate::{finish, letters, start};

#[derive(Debug, Deserialize)]
struct PeerRun {
    preset: Preset,
    features: Vec<usize>,
    percentile: Option<f64>,
    correction: Option<Correction>,
    patience: Option<usize>,
    limit: Option<usize>,
    #[serde(default)]
    rough_fix: bool,
    trials: usize,
    /// From which trial on there were how many shadows, and which decisions after the trial.
    steps: Vec<(usize, usize, String)>,
    end: String,
}

impl PeerRun {
    fn settings(&self) -> SettingsBuilder {
        let settings = Settings::preset(self.preset).rough_fix(self.rough_fix);
        let settings = self.percentile.into_iter().fold(settings, SettingsBuilder::percentile);
        let settings = self.correction.into_iter().fold(settings, SettingsBuilder::correction);
        let settings = self.patience.into_iter().fold(settings, SettingsBuilder::patience);
        self.limit.into_iter().fold(settings, SettingsBuilder::trials)
    }

    fn scores(&self, trial: &Trial) -> Scores {
        let line = include_str!("fixtures/scores.csv").lines().nth(trial.index()).unwrap();
        let line: Vec<f64> = line.split(',').map(|score| score.parse().unwrap()).collect();
        let real = trial.features().iter().map(|&feature| line[self.features[feature as usize]]);
        Scores::new(real.collect(), line[line.len() / 2..][..trial.shadows().len()].to_vec())
    }
}

fn check(preset: Preset, expected_runs: usize) {
    let runs = include_str!("fixtures/peers.jsonl").lines().map(|line| serde_json::from_str(line).unwrap());
    let runs: Vec<PeerRun> = runs.filter(|run: &PeerRun| run.preset == preset).collect();
    assert_eq!(runs.len(), expected_runs);
    for run in runs {
        let outcome = finish(&mut start(run.features.len(), run.settings()), |trial| run.scores(trial));
        assert_eq!(letters(&outcome), run.end, "{run:?}");
        // BorutaShap alone runs on once all is decided.
        if preset != Preset::BorutaShap || outcome.stop() != Stop::AllDecided {
            assert_eq!(outcome.trials(), run.trials, "{run:?}");
        }

        // With no end in sight, nothing that settles tentative features hides the last trial's verdicts.
        let mut selection = start(run.features.len(), run.settings().trials(1000).patience(1000));
        for index in 0..outcome.trials() {
            let trial = selection.ask(1).remove(0);
            selection.tell(&trial, run.scores(&trial)).unwrap();
            let (_, shadows, decisions) = run.steps.iter().rfind(|step| step.0 <= index).unwrap();
            let ours = (trial.shadows().len(), letters(&selection.outcome()));
            assert_eq!(ours, (*shadows, decisions.clone()), "trial {index} of {run:?}");
        }
    }
}

#[test]
fn r() {
    check(Preset::R, 3);
}

#[test]
fn borutapy() {
    check(Preset::BorutaPy, 6);
}

#[test]
fn borutashap() {
    check(Preset::BorutaShap, 4);
}
