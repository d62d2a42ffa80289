//! One table of the study, with what is known about each of its columns.

use std::path::Path;

use anyhow::{Result, ensure};
use shadowsel::{BinnedColumn, Column, Data};
use shadowsel_bench_suite::{Question, Structure, Synthetic};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Truth {
    Relevant,
    Noise,
    /// A real column, which it is neither right nor wrong to accept.
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum SortKey {
    Target,
    Cause,
}

#[derive(Clone)]
pub struct Candidate {
    pub name: String,
    pub values: Column,
    pub truth: Truth,
}

/// What a selection on a real table is expected to hold.
#[derive(Clone, Copy)]
pub enum Expectation {
    /// These columns and no others.
    Published(&'static [&'static str]),
    /// All of the first, and none of the second.
    Includes(&'static [&'static str], &'static [&'static str]),
}

impl Expectation {
    pub fn is_met_by(self, accepted: &[&str]) -> bool {
        match self {
            Self::Published(names) => {
                names.len() == accepted.len() && names.iter().all(|name| accepted.contains(name))
            }
            Self::Includes(wanted, unwanted) => {
                wanted.iter().all(|name| accepted.contains(name))
                    && !unwanted.iter().any(|name| accepted.contains(name))
            }
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::Published(names) => format!("exactly the published {}", names.len()),
            Self::Includes(wanted, []) => format!("`{}`", wanted.join("`, `")),
            Self::Includes(wanted, unwanted) => {
                format!("`{}` and not `{}`", wanted.join("`, `"), unwanted.join("`, `"))
            }
        }
    }
}

#[derive(Clone)]
pub struct Case {
    pub candidates: Vec<Candidate>,
    pub target: Column,
    pub structure: Structure,
    pub question: Question,
    pub expectation: Option<Expectation>,
}

impl From<Synthetic> for Case {
    fn from(table: Synthetic) -> Self {
        let candidate = |column: usize| Candidate {
            name: table.name(column),
            values: table.column(column),
            truth: if column < table.relevant { Truth::Relevant } else { Truth::Noise },
        };
        let candidates = (0..table.columns.len()).map(candidate).collect();
        Self {
            candidates,
            target: table.target,
            structure: table.structure,
            question: table.question,
            expectation: None,
        }
    }
}

impl Case {
    /// What gets a decision: each set, which is relevant if any of its columns is, and each column in none.
    pub fn features(&self) -> Vec<(&str, Truth)> {
        let sets = &self.question.sets;
        let of_set = |columns: &[String]| {
            let is_relevant = |it: &Candidate| it.truth == Truth::Relevant && columns.contains(&it.name);
            if self.candidates.iter().any(is_relevant) { Truth::Relevant } else { Truth::Noise }
        };
        let alone =
            self.candidates.iter().filter(|it| sets.iter().all(|(_, columns)| !columns.contains(&it.name)));
        let sets = sets.iter().map(|(name, columns)| (name.as_str(), of_set(columns)));
        sets.chain(alone.map(|candidate| (candidate.name.as_str(), candidate.truth))).collect()
    }

    pub fn count(&self, truth: Truth) -> usize {
        self.features().iter().filter(|feature| feature.1 == truth).count()
    }

    pub fn is_null(&self) -> bool {
        self.candidates.iter().all(|candidate| candidate.truth == Truth::Noise)
    }

    /// The same rows, sorted by the target or by the first relevant column.
    pub fn sorted(mut self, key: SortKey) -> Result<Self> {
        let is_plain = matches!(self.structure, Structure::Independent) && self.question.is_plain();
        ensure!(is_plain, "--sort-by needs tables of independent rows with one plain target");
        let cause = self.candidates.iter().find(|candidate| candidate.truth == Truth::Relevant);
        let key = cause.filter(|_| key == SortKey::Cause).map_or(&self.target, |cause| &cause.values);
        let mut rows: Vec<u32> = (0..key.rows() as u32).collect();
        match key {
            Column::Numbers(values) => {
                rows.sort_by(|&a, &b| values[a as usize].total_cmp(&values[b as usize]))
            }
            _ => {
                let labels = key.clone().into_labels();
                rows.sort_by_key(|&row| labels.codes()[row as usize]);
            }
        }
        self.candidates.iter_mut().for_each(|candidate| candidate.values = candidate.values.take(&rows));
        self.target = self.target.take(&rows);
        Ok(self)
    }

    /// The table, binned for a selection.
    pub fn data(&self) -> Result<Data> {
        let features =
            self.candidates.iter().map(|candidate| BinnedColumn::new(&candidate.name, &candidate.values));
        let data = self.structure.declare(Data::builder("y", self.target.clone()).features(features));
        Ok(self.question.declare(data).build()?)
    }

    /// Writes the features, then the columns of any other roles, then the target `y`.
    pub fn write_csv(&self, path: &Path) -> Result<()> {
        let role = match &self.structure {
            Structure::Groups(groups) => Some(("subject", groups)),
            Structure::Strata(strata) => Some(("batch", strata)),
            Structure::Time(times) => Some(("time", times)),
            Structure::Weights(weights) => Some(("weight", weights)),
            Structure::Independent | Structure::Blocks(_) => None,
        };
        let features = self.candidates.iter().map(|candidate| (candidate.name.as_str(), &candidate.values));
        let (names, columns): (Vec<_>, Vec<_>) =
            features.chain(role).chain(self.question.columns()).chain([("y", &self.target)]).unzip();
        let mut out = csv::Writer::from_path(path)?;
        out.write_record(names)?;
        for row in 0..self.target.rows() {
            out.write_record(columns.iter().map(|column| cell(column, row)))?;
        }
        Ok(out.flush()?)
    }
}

/// A level that is a number gets a prefix, so that a reader takes it for a category.
fn cell(column: &Column, row: usize) -> String {
    match column {
        Column::Numbers(values) if !column.is_missing(row) => values[row].to_string(),
        Column::Categories(labels) if !column.is_missing(row) => {
            let level = &labels.levels()[labels.codes()[row] as usize];
            if level.parse::<f64>().is_ok() { format!("level{level}") } else { level.clone() }
        }
        _ => String::new(),
    }
}
