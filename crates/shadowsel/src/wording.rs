//! Errors in the words of a front end. An error knows which option it is about, and the front end spells it.

use shadowsel_boruta::SettingsError;
use shadowsel_report::{Mention, Spelling};
use shadowsel_resample::DesignError;

use crate::Error;
use crate::options::Options;

/// Options that stored settings do not list among the plan's.
const OTHER_OPTIONS: [&str; 5] = ["entry", "task", "block", "threads", "event-value"];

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
            Self::LoneRows { target, count } => format!(
                "{count} classes of the target {target:?} have only one row each; merge rare classes, or give {} if \
                 the target is a quantity",
                spelling.of(Mention::Choice("task", "regression"))
            ),
            Self::OutOfOrder { .. } => format!(
                "{self}; give that column as {} in place of {}, or drop it if it does not date the rows",
                option("time"),
                option("block")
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
    let spelled = |setting: &str| match setting {
        "strict" => spelling.of(Mention::Switch(setting)),
        _ => spelling.of(Mention::Option(&setting.replace('_', "-"))),
    };
    match *error {
        SettingsError::OutOfRange { name, given, allowed } => {
            format!("{} is {given}, but must be {allowed}", spelled(name))
        }
        SettingsError::TooFewTrials { trials, alpha, needed } => {
            let [strict, level, limit] = ["strict", "alpha", "trials"].map(spelled);
            format!("{strict} needs at least {needed} trials at {level} {alpha}, but {limit} is {trials}")
        }
        SettingsError::Incompatible { rule, setting } => {
            let [rule, other] = [rule, setting].map(spelled);
            let other = if setting == "percentile" { format!("a {other} below 100") } else { other };
            format!(
                "{rule} cannot be combined with {other}, which would void its error rate; drop one of them"
            )
        }
        _ => error.to_string(),
    }
}
