//! What a checkpoint belongs to: fingerprints of the data, and the plan.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::CheckpointError;
use crate::dataset::Fingerprints;
use crate::options::{Options, check};
use crate::trial::Scorer;
use crate::trial::TrialModel;

/// Options for what follows the trials, which may change from run to run.
const UNRECORDED: [&str; 6] = ["independent", "repeats", "signals", "minimal", "top", "score"];

/// The key of the digest of a user's own function.
const IMPORTANCE_FUNCTION: &str = "importance function";

#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    /// The version of the program that began the run.
    version: String,
    data: Fingerprints,
    settings: Map<String, Value>,
    /// The settings that the user left open.
    automatic: Vec<String>,
    /// Whether the scans that it stores honour groups, strata, blocks and covariates. The first ones did not.
    #[serde(default)]
    pub scans_honour_the_design: bool,
}

impl Header {
    pub fn new(options: &Options, scorer: &Scorer) -> Self {
        let (settings, mut given) = (recorded_settings(scorer), options.to_settings());
        if let TrialModel::Estimator(_) = scorer.model {
            // Its metric comes with it, so the option leaves nothing open.
            given.remove("importance");
        }
        let is_automatic =
            |key: &&String| given.get(*key).is_some_and(is_open) && !settings[*key].is_boolean();
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            data: scorer.data.fingerprints(),
            automatic: settings.keys().filter(is_automatic).cloned().collect(),
            settings,
            scans_honour_the_design: true,
        }
    }

    /// Fills in what earlier versions did not record.
    pub fn upgrade(&mut self, scorer: &Scorer) {
        let (key, former_default) = match &scorer.model {
            TrialModel::BuiltIn(_) => ("cuts", "all"),
            TrialModel::Estimator(own) => {
                // At first a function's code went unchecked, and the metric's name was not the one that ran.
                if self.settings.get(IMPORTANCE_FUNCTION).is_none_or(Value::is_null) {
                    self.settings
                        .insert(IMPORTANCE_FUNCTION.to_owned(), own.function_fingerprint.as_deref().into());
                }
                if self.automatic.iter().any(|key| key == "importance") {
                    self.settings.remove("importance");
                }
                // An estimator always ran the classic contest.
                ("importance", own.metric_name.as_str())
            }
        };
        if !self.settings.contains_key(key) {
            self.settings.insert(key.to_owned(), former_default.into());
            self.automatic.push(key.to_owned());
        }
    }

    /// The trial limit that the run began with.
    pub fn trials(&self) -> usize {
        self.settings.get("trials").and_then(Value::as_u64).unwrap_or(0) as usize
    }

    /// The options, with the stored choice wherever both runs left one open and this version would choose otherwise.
    pub fn with_stored_defaults(&self, options: &Options, scorer: &Scorer) -> Options {
        let (mut given, now) = (options.to_settings(), recorded_settings(scorer));
        for key in &self.automatic {
            let Some(stored) = self.settings.get(key).filter(|&stored| Some(stored) != now.get(key)) else {
                continue;
            };
            if given.get(key).is_some_and(is_open) {
                let restored = match Options::from_stored(&self.settings, &[key]) {
                    Ok(_) if key == "max-depth" && stored.is_null() => usize::MAX.into(),
                    Ok(_) => stored.clone(),
                    // The name of a user's own learner or metric is no option.
                    Err(_) => Value::Null,
                };
                given.insert(key.clone(), restored);
            }
        }
        // A stored choice may clash with a new option, which the comparison of settings then names.
        match Options::from_settings(given) {
            Ok(restored) if check(&restored).is_ok() => Options { threads: options.threads, ..restored },
            _ => options.clone(),
        }
    }

    pub fn check_data(&self, scorer: &Scorer) -> Result<(), CheckpointError> {
        let now = scorer.data.fingerprints();
        let all: BTreeSet<&String> = self.data.keys().chain(now.keys()).collect();
        let differing = all.into_iter().filter(|&part| now.get(part) != self.data.get(part));
        let mut parts: Vec<String> = differing.map(|part| format!("the {part}")).collect();
        // With other rows, everything else differs too.
        if self.data.get("number of rows") != now.get("number of rows") {
            parts = vec!["the number of rows".to_owned()];
        }
        if parts.is_empty() { Ok(()) } else { Err(CheckpointError::OtherData(parts)) }
    }

    /// `limit` is the highest trial limit that the checkpoint has run under.
    pub fn check_settings(&self, scorer: &Scorer, limit: usize) -> Result<(), CheckpointError> {
        let (now, trials) = (recorded_settings(scorer), scorer.plan.rule.trials());
        // An option that is newer than the checkpoint was unset in its run.
        let change = |(name, now): (&String, &Value)| {
            let (stored, now) = (word(self.settings.get(name).unwrap_or(&Value::Null)), word(now));
            (name != "trials" && stored != now).then(|| format!("{name} was {stored} and is now {now}"))
        };
        let mut changes: Vec<String> = now.iter().filter_map(change).collect();
        changes.extend((trials < limit).then(|| format!("trials was {limit} and is now {trials}")));
        if changes.is_empty() { Ok(()) } else { Err(CheckpointError::OtherSettings(changes)) }
    }
}

/// The settings that shape trials and decisions.
fn recorded_settings(scorer: &Scorer) -> Map<String, Value> {
    let mut settings = scorer.plan.to_settings();
    settings.retain(|key, _| !UNRECORDED.contains(&key.as_str()));
    if let TrialModel::Estimator(own) = &scorer.model {
        settings.insert("learner".to_owned(), own.fingerprint.as_str().into());
        settings.insert(IMPORTANCE_FUNCTION.to_owned(), own.function_fingerprint.as_deref().into());
    }
    settings
}

fn is_open(given: &Value) -> bool {
    given.is_null() || given == "auto"
}

fn word(setting: &Value) -> String {
    match setting {
        Value::Null | Value::Bool(false) => "unset".to_owned(),
        Value::Bool(true) => "set".to_owned(),
        Value::String(word) => word.clone(),
        other => other.to_string(),
    }
}
