//! Which kinds of table the study draws, and how many of each.

use anyhow::{Context, Result, bail};
use shadowsel_bench_suite::{workload, workload_names};

use crate::case::Case;
use crate::real::{Files, RealTable};
use crate::rule::Rule;
use crate::variant::Variant;

/// A number of runs, then the number for the strict rule, whose runs take longer.
type Runs = [u64; 2];

const NULLS: &[(&str, Runs)] = &[
    ("null", [200, 100]),
    ("null-blocks", [100, 60]),
    ("null-mixed", [200, 100]),
    ("null-flags", [40, 20]),
    ("null-rare", [40, 20]),
    ("grouped-null", [100, 60]),
    ("batched-null", [100, 60]),
    ("ar1-null", [40, 20]),
    ("omics-null", [10, 6]),
];

const TIDY: &[(&str, Runs)] = &[
    ("grouped", [10, 10]),
    ("batched", [10, 10]),
    ("ar1", [10, 4]),
    ("signal", [20, 10]),
    ("cardinality", [10, 6]),
    ("friedman", [10, 6]),
    ("xor", [20, 10]),
    ("wide", [4, 2]),
    ("omics", [3, 2]),
    ("tall", [2, 2]),
    ("rare", [2, 2]),
    ("faint", [2, 2]),
    ("madelon", [4, 2]),
];

const AWKWARD: &[(&str, Runs)] = &[
    ("rare-flags", [6, 2]),
    ("mostly-missing", [6, 2]),
    ("typo", [10, 4]),
    ("lognormal", [6, 2]),
    ("claims", [6, 2]),
    ("dominant", [10, 4]),
    ("twins", [10, 4]),
    ("dense", [4, 2]),
    ("words", [2, 2]),
    ("hidden-pair", [2, 2]),
    ("degenhardt", [4, 2]),
    ("genome-pair", [10, 2]),
    ("three-way", [10, 4]),
    ("wide-three-way", [10, 4]),
    ("variance", [10, 4]),
];

const STUDIES: &[(&str, Runs)] = &[
    ("survival-null", [60, 30]),
    ("rare-events-null", [30, 14]),
    ("confounded-null", [100, 40]),
    ("confounded-classes-null", [200, 60]),
    ("confounded-survival-null", [60, 30]),
    ("targets-null", [40, 20]),
    ("sets-null", [100, 40]),
    ("survival", [30, 6]),
    ("rare-events", [6, 2]),
    ("crossing", [10, 4]),
    ("confounded", [100, 6]),
    ("confounded-classes", [10, 4]),
    ("confounded-survival", [10, 4]),
    ("targets", [10, 4]),
    ("sets", [30, 4]),
];

const UNDECLARED: &[(&str, Runs)] = &[
    ("ar-0.5-null", [100, 40]),
    ("ar-0.9-null", [100, 40]),
    ("ar-0.99-null", [100, 40]),
    ("walks-null", [100, 40]),
    ("trends-null", [100, 40]),
    ("seasons-null", [100, 40]),
    ("shifts-null", [100, 40]),
    ("runs-null", [100, 40]),
    ("panel-null", [100, 40]),
    ("bootstrap-null", [100, 40]),
    ("small-bootstrap-null", [100, 40]),
    ("volatility-null", [100, 40]),
    ("uneven-runs-null", [100, 40]),
    ("volatility", [20, 10]),
    ("ar-0.9", [20, 10]),
    ("walks", [20, 10]),
    ("panel", [20, 10]),
    ("bootstrap", [20, 10]),
];

const HELD_OUT: &[(&str, Runs)] = &[
    ("counts-null", [20, 10]),
    ("survey-null", [20, 10]),
    ("matched-null", [40, 20]),
    ("clinics-null", [40, 20]),
    ("counts", [6, 2]),
    ("subgroup", [10, 4]),
    ("checkerboard", [10, 4]),
    ("skew", [10, 4]),
    ("eight-classes", [6, 2]),
    ("survey", [6, 2]),
    ("matched", [10, 4]),
    ("clinics", [10, 4]),
];

/// The runs of each variant. The null variants get three times as many, since they measure a rare event.
const REAL: &[(RealTable, Runs)] = &[
    (RealTable::Cancer, [10, 4]),
    (RealTable::Ozone, [10, 10]),
    (RealTable::Credit, [4, 2]),
    (RealTable::Churn, [2, 2]),
    (RealTable::Meats, [6, 2]),
    (RealTable::Musk, [4, 2]),
    (RealTable::Spam, [2, 2]),
    (RealTable::Madelon, [2, 2]),
    (RealTable::Veteran, [10, 4]),
    (RealTable::Pbc, [10, 4]),
];

/// The study that is small enough to run on every change.
const QUICK: &[(&str, Runs)] = &[
    ("null", [24, 12]),
    ("null-blocks", [8, 4]),
    ("null-mixed", [24, 16]),
    ("null-flags", [6, 2]),
    ("null-rare", [6, 2]),
    ("grouped-null", [16, 8]),
    ("batched-null", [12, 6]),
    ("ar1-null", [6, 2]),
    ("survival-null", [4, 2]),
    ("confounded-null", [6, 2]),
    ("targets-null", [2, 2]),
    ("sets-null", [2, 2]),
    ("ar-0.9-null", [8, 4]),
    ("walks-null", [8, 4]),
    ("panel-null", [8, 4]),
    ("bootstrap-null", [8, 4]),
    ("volatility-null", [8, 4]),
];

/// Kinds that are reported under one heading.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Group {
    /// What `--tables` knows it by.
    name: &'static str,
    pub heading: &'static str,
}

const GENERATED_GROUPS: [(Group, &[(&str, Runs)]); 6] = [
    (Group { name: "nulls", heading: "Tables where nothing is relevant" }, NULLS),
    (Group { name: "tidy", heading: "Tidy tables" }, TIDY),
    (Group { name: "awkward", heading: "Tables with the habits of real data" }, AWKWARD),
    (Group { name: "studies", heading: "Survival, covariates, several targets and sets" }, STUDIES),
    (Group { name: "undeclared", heading: "Dependence that nobody declared" }, UNDECLARED),
    (Group { name: "held-out", heading: "Held out: kinds that no setting was tuned on" }, HELD_OUT),
];

const REAL_GROUPS: [(Group, Variant); 5] = [
    (Group { name: "real", heading: "Real tables" }, Variant::Plain),
    (Group { name: "real-shuffled", heading: "Real tables beside a shuffled copy" }, Variant::Shuffled),
    (Group { name: "real-planted", heading: "Effects planted in real columns" }, Variant::Planted),
    (Group { name: "real-null", heading: "Real tables with the target shuffled" }, Variant::Null),
    (
        Group { name: "real-confounded", heading: "Real columns that only follow covariates" },
        Variant::Confounded,
    ),
];

/// Generated tables that run only when they are named.
const OTHERS: Group = Group { name: "others", heading: "Other tables" };

#[derive(Clone)]
pub struct Kind {
    pub name: String,
    pub group: Group,
    runs: Runs,
    /// Without one, the table is generated.
    real: Option<(RealTable, Variant)>,
}

/// Draws the table of a seed.
pub type Tables = Box<dyn Fn(u64) -> Result<Case> + Sync>;

impl Kind {
    fn generated(name: &str, group: Group, runs: Runs) -> Self {
        Self { name: name.to_owned(), group, runs, real: None }
    }

    pub fn runs(&self, rule: Rule) -> u64 {
        self.runs[usize::from(rule == Rule::Strict)]
    }

    pub fn open(&self, files: &Files) -> Result<Tables> {
        if let Some((table, variant)) = self.real {
            let table = table.read(files)?;
            return Ok(Box::new(move |seed| Ok(variant.draw(&table, seed))));
        }
        let name = self.name.clone();
        Ok(Box::new(move |seed| workload(&name, seed).map(Case::from).context("the table has no generator")))
    }

    fn is_at_hand(&self, files: &Files) -> bool {
        self.real.is_none_or(|(table, _)| table.path(files).is_some())
    }
}

/// Every kind, with the held-out ones last.
fn all_kinds(files: &Files) -> Vec<Kind> {
    let [nulls, tidy, awkward, studies, undeclared, held_out] = GENERATED_GROUPS.map(|(group, kinds)| {
        kinds.iter().map(|&(name, runs)| Kind::generated(name, group, runs)).collect::<Vec<Kind>>()
    });
    let mut kinds = [nulls, tidy, awkward, studies, undeclared].concat();
    for (group, variant) in REAL_GROUPS {
        for &(table, runs) in REAL {
            let (name, real) = (format!("{}{}", table.name(), variant.suffix()), Some((table, variant)));
            let runs = if matches!(variant, Variant::Null | Variant::Confounded) {
                runs.map(|runs| 3 * runs)
            } else {
                runs
            };
            // A real table takes the place of its generated namesake, if its file is there.
            match kinds.iter_mut().find(|kind| kind.name == name) {
                Some(namesake) => namesake.real = real.filter(|_| table.path(files).is_some()),
                None => kinds.push(Kind { name, group, runs, real }),
            }
        }
    }
    kinds.extend(held_out);
    kinds
}

pub fn quick() -> Vec<Kind> {
    let [(nulls, _), ..] = GENERATED_GROUPS;
    QUICK.iter().map(|&(name, runs)| Kind::generated(name, nulls, runs)).collect()
}

/// The kinds with these names, or in the groups with these names. No names mean all kinds that are at hand.
pub fn choose(names: &[String], files: &Files) -> Result<Vec<Kind>> {
    let all = all_kinds(files);
    let at_hand = || all.iter().filter(|kind| kind.is_at_hand(files)).cloned();
    if names.is_empty() {
        return Ok(at_hand().collect());
    }
    let mut chosen = Vec::new();
    for name in names {
        if let Some(kind) = all.iter().find(|kind| kind.name == *name) {
            chosen.push(kind.clone());
        } else if all.iter().any(|kind| kind.group.name == name) {
            chosen.extend(at_hand().filter(|kind| kind.group.name == name));
        } else if workload_names().any(|known| known == name) {
            chosen.push(Kind::generated(name, OTHERS, [2, 2]));
        } else {
            bail!("no table or group is named {name}. These are:\n{}", listing(&all));
        }
    }
    // A kind that ran twice would count the same runs twice in the pooled error rate.
    let mut seen = std::collections::HashSet::new();
    chosen.retain(|kind| seen.insert(kind.name.clone()));
    Ok(chosen)
}

fn listing(kinds: &[Kind]) -> String {
    let line = |group: &[Kind]| {
        let names: Vec<&str> = group.iter().map(|kind| kind.name.as_str()).collect();
        format!("  {}: {}\n", group[0].group.name, names.join(", "))
    };
    kinds.chunk_by(|a, b| a.group == b.group).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_means_one_thing() {
        let kinds = all_kinds(&Files::default());
        for kind in &kinds {
            assert_eq!(kinds.iter().filter(|other| other.name == kind.name).count(), 1, "{}", kind.name);
            assert!(kinds.iter().all(|other| other.group.name != kind.name), "{}", kind.name);
        }
    }

    #[test]
    fn every_generated_kind_has_a_generator() {
        for kind in all_kinds(&Files::default()).into_iter().chain(quick()) {
            assert!(kind.real.is_some() || workload_names().any(|name| name == kind.name), "{}", kind.name);
        }
    }
}
