//! Errors in the words of a front end. An error knows which option it is about, and the front end spells it.

use shadowsel_boruta::SettingsError;
use shadowsel_report::{Mention, Spelling};
use shadowsel_resample::DesignError;

use crate::Error;
use crate::options::Options;

/// Options that stored settings do not list among the plan's.
const OTHER_OPTIONS: [&str; 4] = ["task", "block", "threads", "event-value"];

impl Error {
    /// The message, with each option named as a user of this front end would type it.
    pub fn worded(&self, spelling: Spelling) -> String {
        let option = |name: &str| spelling.of(Mention::Option(name));
        match self {
            Self::Parameter { name, given, allowed } if is_option(name) => {
                format!("{} is {given}, but must be {allowed}", option(name))
            }
            Self::Settings(error) => of_settings(error, spelling),
            Self::Design(DesignError::BlockLength { length, rows }) => {
                format!(
                    "{} is {length}, but must be at least 1 and less than the {rows} rows",
                    option("block")
                )
            }
            Self::Design(DesignError::GroupsWithBlocks) => {
                let [groups, block, strata] = ["groups", "block", "strata"].map(option);
                format!(
                    "{groups} and {block} cannot be combined; for one series a subject, use {strata} with {block}"
                )
            }
            Self::LoneRow { target, class } => format!(
                "class {class:?} of the target {target:?} has only one row; remove it, merge it with another \
                 class, or give {} if the target is a quantity",
                spelling.of(Mention::Choice("task", "regression"))
            ),
            Self::UnclearEvent { .. } | Self::NoEvents { .. } => {
                format!("{self} with {}", option("event-value"))
            }
            other => other.to_string(),
        }
    }
}

fn is_option(name: &str) -> bool {
    Options::names().chain(OTHER_OPTIONS).any(|option| option == name)
}

fn of_settings(error: &SettingsError, spelling: Spelling) -> String {
    let key = error.setting().replace('_', "-");
    let (name, strict) = (spelling.of(Mention::Option(&key)), spelling.of(Mention::Switch("strict")));
    match error {
        SettingsError::OutOfRange { given, allowed, .. } => {
            format!("{name} is {given}, but must be {allowed}")
        }
        SettingsError::TooFewTrials { trials, alpha, needed } => format!(
            "{strict} needs at least {needed} trials at {} {alpha}, but {name} is {trials}",
            spelling.of(Mention::Option("alpha"))
        ),
        SettingsError::NotWithStrict(_) => {
            let what = if key == "percentile" { format!("a {name} below 100") } else { name };
            format!(
                "{strict} cannot be combined with {what}, which would void its error rate; drop one of them"
            )
        }
        SettingsError::NotWithFdr(_) => {
            let what = match key.as_str() {
                "strict" => strict,
                "percentile" => format!("a {name} below 100"),
                _ => name,
            };
            let fdr = spelling.of(Mention::Option("fdr"));
            format!("{fdr} cannot be combined with {what}, since q-values alone decide; drop one of them")
        }
        other => other.to_string(),
    }
}
