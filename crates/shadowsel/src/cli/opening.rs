//! The lines that open a run: what was read, and what will be predicted.

use crate::report::{Task, counted, quoted_list};
use crate::{Results, Role, Roles, Run, TaskChoice};
use shadowsel_table::Kind;

use crate::cli::columns::Columns;
use crate::cli::console;
use crate::cli::load::Loaded;

const KINDS: [(Kind, &str); 4] = [
    (Kind::Number, "numeric"),
    (Kind::Text, "categorical"),
    (Kind::Boolean, "true/false"),
    (Kind::Date, "date"),
];

pub fn announce(loaded: &Loaded, Columns { roles, drop, sets, .. }: &Columns, run: &Run) {
    // A result takes a pass over all features, and only these questions need one.
    let has_question = roles.has(Role::Event) || roles.all(Role::Target).count() > 1 || sets.is_some();
    let start = if has_question { run.results() } else { Results::default() };
    console::say(shape(loaded, roles));
    console::say(question(&start).unwrap_or_else(|| task(loaded, roles)));
    if sets.is_some() {
        let sets = start.features.iter().filter(|feature| feature.columns != [feature.name.as_str()]).count();
        let alone = counted(start.features.len() - sets, "column");
        console::say(format_args!("Tested as {}, and {alone} in none.", counted(sets, "set")));
    }
    let unadjusted = loaded.data.rows_without_covariates();
    let dropped = [
        (loaded.dropped_rows > 0).then(|| format!("{} with no target", counted(loaded.dropped_rows, "row"))),
        (loaded.weightless_rows > 0)
            .then(|| format!("{} of weight 0", counted(loaded.weightless_rows, "row"))),
        (unadjusted > 0).then(|| format!("{} without a covariate", counted(unadjusted, "row"))),
        (!drop.is_empty()).then(|| format!("{} ({})", counted(drop.len(), "column"), quoted_list(drop))),
    ];
    let dropped: Vec<String> = dropped.into_iter().flatten().collect();
    match &dropped[..] {
        [] => {}
        [only] => console::say(format_args!("Dropped {only}.")),
        [others @ .., last] => console::say(format_args!("Dropped {} and {last}.", others.join(", "))),
    }
    loaded.notes.iter().for_each(console::note);
    if let Some(event) =
        start.event.as_ref().filter(|event| roles.event_value.is_none() && event.value == "2")
    {
        let column = quoted_list([&event.column]);
        console::note(format_args!(
            "in {column}, 2 is read as the event and 1 as censored, as in R (see --event-value)"
        ));
    }
}

fn shape(Loaded { data, kinds, .. }: &Loaded, roles: &Roles<String>) -> String {
    let of_kind = |&(kind, word): &(Kind, &str)| {
        let count = kinds.iter().filter(|column| column.1 == kind).count();
        (count > 0).then(|| format!("{} {word}", indicatif::HumanCount(count as u64)))
    };
    let units = match (roles.get(Role::Groups), roles.block) {
        (None, None) => String::new(),
        (groups, _) => {
            format!(
                " in {}",
                counted(data.design().units(), if groups.is_some() { "group" } else { "block" })
            )
        }
    };
    let by_kind: Vec<String> = KINDS.iter().filter_map(of_kind).collect();
    format!(
        "{}{units}, {}: {}.",
        counted(data.counted_rows(), "row"),
        counted(kinds.len(), "feature"),
        by_kind.join(", ")
    )
}

/// The line for a survival time, or for several targets.
fn question(start: &Results) -> Option<String> {
    if let Some(event) = &start.event {
        let [time, column, value] =
            [&start.target, &event.column, &event.value].map(|name| quoted_list([name]));
        return Some(format!(
            "Target {time}: survival, with {} where {column} is {value}.",
            counted(event.count, "event")
        ));
    }
    let of_task = |(task, word): (Task, &str)| {
        let names = Vec::from_iter(start.targets.iter().filter(|it| it.task == task).map(|it| &it.name));
        (!names.is_empty()).then(|| format!("{word} for {}", quoted_list(names)))
    };
    let tasks = [(Task::Regression, "regression"), (Task::Classification, "classification")];
    let tasks: Vec<String> = tasks.into_iter().filter_map(of_task).collect();
    (!tasks.is_empty()).then(|| format!("{}: {}.", counted(start.targets.len(), "target"), tasks.join("; ")))
}

fn task(loaded: &Loaded, roles: &Roles<String>) -> String {
    let task = match loaded.data.classes() {
        [] => "regression".to_owned(),
        classes => format!("classification, {} classes ({})", classes.len(), quoted_list(classes)),
    };
    let could_be_either = loaded.data.classes().len() > 2
        && loaded.data.classes().iter().all(|class| class.parse::<f64>().is_ok());
    let hint = match roles.task == TaskChoice::Auto && could_be_either {
        true => "; give --task regression if these numbers are a quantity",
        false => "",
    };
    format!("Target {}: {task}{hint}.", quoted_list(roles.all(Role::Target)))
}
