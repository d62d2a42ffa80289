//! Reads the public tables of the study.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shadowsel::Column;
use shadowsel_bench_suite::{Dataset, Question, Structure, repository};
use shadowsel_table::{Reader, Source};

use crate::case::{Candidate, Case, Expectation, Truth};
use crate::ranks::numbers;

/// What Kursa and Rudnicki (2010) confirmed on the complete rows of the ozone table.
const OZONE_PUBLISHED: &[&str] = &["V1", "V5", "V7", "V8", "V9", "V10", "V11", "V12", "V13"];

/// The columns of the Mayo Clinic's model of survival with primary biliary cirrhosis.
const MAYO_MODEL: &[&str] = &["age", "bili", "albumin", "protime", "edema"];

/// Where the tables that the repository does not hold are.
#[derive(Default, clap::Args)]
pub struct Files {
    /// A folder with credit.csv, churn.csv, meats.csv, musk.csv, spam.csv, madelon.csv and pbc.csv
    #[arg(long, value_name = "FOLDER")]
    real: Option<PathBuf>,
    /// The real Madelon, with its target last, in place of the generated one
    #[arg(long, value_name = "FILE")]
    madelon: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RealTable {
    Cancer,
    Ozone,
    Credit,
    Churn,
    Meats,
    Musk,
    Spam,
    Madelon,
    Veteran,
    Pbc,
}

impl RealTable {
    pub fn name(self) -> &'static str {
        self.name_and_target().0
    }

    fn name_and_target(self) -> (&'static str, &'static str) {
        match self {
            Self::Cancer => ("cancer", "diagnosis"),
            Self::Ozone => ("ozone", "V4"),
            Self::Credit => ("credit", "Status"),
            Self::Churn => ("churn", "churn"),
            Self::Meats => ("meats", "protein"),
            Self::Musk => ("musk", "Class"),
            Self::Spam => ("spam", "type"),
            Self::Madelon => ("madelon", "decision"),
            Self::Veteran => ("veteran", "time"),
            Self::Pbc => ("pbc", "time"),
        }
    }

    /// Its file, unless it needs a flag that was not given.
    pub fn path(self, files: &Files) -> Option<PathBuf> {
        let file = format!("{}.csv", self.name());
        match self {
            Self::Cancer | Self::Ozone | Self::Veteran => Some(repository().join("datasets").join(file)),
            Self::Madelon if files.madelon.is_some() => files.madelon.clone(),
            _ => files.real.as_ref().map(|folder| folder.join(file)),
        }
    }

    pub fn read(self, files: &Files) -> Result<Case> {
        let path = self.path(files).with_context(|| format!("{} needs --real FOLDER", self.name()))?;
        let as_saved = || read_case(&path, Some(self.name_and_target().1));
        Ok(match self {
            Self::Ozone => Case {
                expectation: Some(Expectation::Published(OZONE_PUBLISHED)),
                ..complete_rows(as_saved()?)
            },
            Self::Credit => Case { expectation: Some(Expectation::Includes(&["Price"], &[])), ..as_saved()? },
            Self::Madelon => read_madelon(&path)?,
            Self::Veteran => {
                as_survival(as_saved()?, 1.0, Expectation::Includes(&["karno", "celltype"], &[]))?
            }
            Self::Pbc => as_survival(as_saved()?, 2.0, Expectation::Includes(MAYO_MODEL, &["trt"]))?,
            _ => as_saved()?,
        })
    }
}

/// The target is the last column unless one is named.
fn read_case(path: &Path, target: Option<&str>) -> Result<Case> {
    let table = Reader::new(Source::open(path)?).read()?;
    let names = table.names();
    let target = target.map_or(Ok(names.len().saturating_sub(1)), |name| table.find(name))?;
    let take = |column: usize| -> Result<Column> {
        table.take(column).with_context(|| format!("{} lacks column {column}", path.display()))
    };
    let candidate = |column: usize| {
        Ok(Candidate { name: names[column].clone(), values: take(column)?, truth: Truth::Unknown })
    };
    Ok(Case {
        candidates: (0..names.len())
            .filter(|&column| column != target)
            .map(candidate)
            .collect::<Result<_>>()?,
        target: take(target)?,
        structure: Structure::Independent,
        question: Question::default(),
        expectation: None,
    })
}

/// A row died if its column `status` has this value.
fn as_survival(mut case: Case, death: f64, expectation: Expectation) -> Result<Case> {
    case.candidates.retain(|candidate| candidate.name != "id");
    let status =
        case.candidates.iter().position(|it| it.name == "status").context("there is no column status")?;
    let status = numbers(&case.candidates.remove(status).values);
    case.question.event =
        Some(Column::Numbers(status.into_iter().map(|it| f64::from(it == death)).collect()));
    Ok(Case { expectation: Some(expectation), ..case })
}

/// Madelon was itself generated, so every column is known to be relevant or noise.
fn read_madelon(path: &Path) -> Result<Case> {
    let relevant = Dataset::real_madelon(path)?.relevant;
    let mut case = read_case(path, None)?;
    for candidate in &mut case.candidates {
        candidate.truth = if relevant.contains(&candidate.name) { Truth::Relevant } else { Truth::Noise };
    }
    Ok(case)
}

fn complete_rows(mut case: Case) -> Case {
    let is_complete = |row: usize| {
        !case.target.is_missing(row)
            && case.candidates.iter().all(|candidate| !candidate.values.is_missing(row))
    };
    let rows: Vec<u32> = (0..case.target.rows() as u32).filter(|&row| is_complete(row as usize)).collect();
    case.candidates.iter_mut().for_each(|candidate| candidate.values = candidate.values.take(&rows));
    Case { target: case.target.take(&rows), ..case }
}
