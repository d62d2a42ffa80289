//! The lines that open a run: what was read, and what will be predicted.

use shadowsel::TaskChoice;
use shadowsel_table::Kind;

use crate::console;
use crate::load::Loaded;
use crate::roles::Roles;
use crate::wording::{counted, listed};

const KINDS: [(Kind, &str); 4] = [
    (Kind::Number, "numeric"),
    (Kind::Text, "categorical"),
    (Kind::Boolean, "true/false"),
    (Kind::Date, "date"),
];

pub fn announce(loaded: &Loaded, roles: &Roles) {
    console::say(shape(loaded, roles));
    console::say(task(loaded, roles));
    let dropped = [
        (loaded.dropped_rows > 0).then(|| format!("{} with no target", counted(loaded.dropped_rows, "row"))),
        (loaded.weightless_rows > 0)
            .then(|| format!("{} of weight 0", counted(loaded.weightless_rows, "row"))),
        (!roles.drop.is_empty())
            .then(|| format!("{} ({})", counted(roles.drop.len(), "column"), listed(&roles.drop))),
    ];
    let dropped: Vec<String> = dropped.into_iter().flatten().collect();
    if !dropped.is_empty() {
        console::say(format_args!("Dropped {}.", dropped.join(" and ")));
    }
    loaded.notes.iter().for_each(console::note);
}

fn shape(Loaded { data, kinds, .. }: &Loaded, roles: &Roles) -> String {
    let of_kind = |&(kind, word): &(Kind, &str)| {
        let count = kinds.iter().filter(|column| column.1 == kind).count();
        (count > 0).then(|| format!("{} {word}", indicatif::HumanCount(count as u64)))
    };
    let units = match (&roles.groups, roles.block) {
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

fn task(loaded: &Loaded, roles: &Roles) -> String {
    let task = match loaded.data.classes() {
        [] => "regression".to_owned(),
        classes => format!("classification, {} classes ({})", classes.len(), listed(classes)),
    };
    let could_be_either = loaded.data.classes().len() > 2
        && loaded.data.classes().iter().all(|class| class.parse::<f64>().is_ok());
    let hint = match roles.task == TaskChoice::Auto && could_be_either {
        true => "; give --task regression if these numbers are a quantity",
        false => "",
    };
    format!("Target {}: {task}{hint}.", listed([&roles.target]))
}
