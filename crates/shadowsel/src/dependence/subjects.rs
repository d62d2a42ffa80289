//! Finds what names subjects: a column whose values repeat, or runs of rows, in which the target and other columns cluster.

use rayon::prelude::*;
use shadowsel_core::Codes;
use shadowsel_scan::dependence::{Grouping, Memory, Roughness, column_scores, run_length, standardised};

use super::file_order::FileOrder;
use super::labels::{crossed_with, grouping_by};
use super::rows::{MEMORY_LEVEL, Retest, Rows, retests};
use crate::Error;
use crate::dataset::{BinnedColumn, is_called_id};

/// With fewer values, a column is a category and no list of subjects, unless it is called an ID.
const FEWEST_GROUPS: usize = 20;
const FEWEST_GROUPS_OF_AN_ID: usize = 8;
const MANY_GROUPS: usize = 100;
/// The values of a count or an amount repeat too, but some of them far more often than others.
const LEAST_EVENNESS: f64 = 0.4;
/// How clearly the target must cluster, and some other column. Both bounds allow for trying many columns.
const TARGET_CLUSTERS: Roughness = Roughness { share: 0.02, z: 3.5 };
const COLUMN_CLUSTERS: Roughness = Roughness { share: 0.1, z: 5.0 };
/// The candidates that are looked into, and the columns in which each is sought.
const MOST_CANDIDATES: usize = 5;
const MOST_CANDIDATES_IN_RUNS: usize = 20;
/// Runs show in the first rows.
const ROWS_LOOKED_AT: usize = 2000;
const MOST_WITNESSES: usize = 500;
/// Subjects may cross one other structure, such as their period.
const MOST_FOUND: usize = 2;

pub(super) struct Subjects<'a> {
    /// `None` for runs of rows.
    pub column: Option<&'a BinnedColumn>,
    pub grouping: Grouping,
}

/// The clearest first. `has_order` says whether the file's order may mean something.
pub(super) fn find<'a>(rows: &Rows<'a>, has_order: bool) -> Vec<Subjects<'a>> {
    let table = rows.table;
    let row_names = table.row_names.iter().flatten().map(|column| (column, true));
    let columns = row_names.chain(table.columns().map(|column| (column, is_called_subject(&column.name))));
    let named = |(column, is_id): (&'a BinnedColumn, bool)| {
        let fewest = if is_id { FEWEST_GROUPS_OF_AN_ID } else { FEWEST_GROUPS };
        let grouping = grouping_by(column, fewest)?;
        let is_a_label = is_id || column.codes.is_categorical();
        let is_even = grouping.effective_count() > LEAST_EVENNESS * grouping.count() as f64;
        // A measurement has ties by chance.
        let repeats = 5 * grouping.count() <= 3 * table.rows();
        (is_a_label || (is_even && repeats))
            .then(|| candidate(rows, Subjects { column: Some(column), grouping }, fewest))?
    };
    let mut candidates: Vec<_> = Vec::from_iter(columns).into_par_iter().filter_map(named).collect();
    // A measurement that is constant within subjects tells them apart too, but their own ID reads better.
    let is_a_measurement = |subjects: &Subjects| subjects.column.is_some_and(|it| it.reading.has_fractions());
    candidates.sort_by(|a, b| is_a_measurement(&a.1).cmp(&is_a_measurement(&b.1)).then(b.0.total_cmp(&a.0)));
    candidates.truncate(MOST_CANDIDATES);
    let runs =
        table.columns().filter(|_| has_order).take(MOST_WITNESSES).filter_map(|column| runs(&column.codes));
    let runs = runs
        .take(MOST_CANDIDATES_IN_RUNS)
        .chain(has_order.then(|| equal_runs(rows)).flatten())
        .filter_map(|grouping| candidate(rows, Subjects { column: None, grouping }, FEWEST_GROUPS));
    // A column that also changes within subjects cuts them into runs that differ less.
    candidates.extend(runs.max_by(|a, b| a.0.total_cmp(&b.0)));

    let mut found: Vec<Subjects> = Vec::new();
    for (_, subjects) in candidates {
        let is_other = |column: &&BinnedColumn| subjects.column.is_none_or(|own| own.name != column.name);
        let clusters = |column: &BinnedColumn| {
            exceeds(subjects.grouping.roughness(&column_scores(&column.codes)), COLUMN_CLUSTERS)
        };
        let is_new = found.iter().all(|earlier| !is_nested(&earlier.grouping, &subjects.grouping));
        let witnesses = Vec::from_iter(table.tested.iter().filter(is_other).take(MOST_WITNESSES));
        if found.len() < MOST_FOUND && is_new && witnesses.into_par_iter().any(clusters) {
            found.push(subjects);
        }
    }
    found
}

impl Subjects<'_> {
    /// Tests as with these groups each feature that they could mislead.
    pub fn test(&self, rows: &Rows) -> Result<Vec<Option<Retest>>, Error> {
        let mut inflations = rows.inflations(|values| rows.inflation_by(&self.grouping, values));
        if let Some(category) = self.column.filter(|it| it.codes.is_categorical() && !is_called_id(&it.name))
        {
            rows.exempt(category, &mut inflations);
        }
        retests(&inflations, || rows.scanned(|design| design.with_groups(self.grouping.labels())))
    }

    /// Whether they are named, many or of one size. A measurement that changes seldom also cuts a series into a few runs.
    pub fn are_beyond_doubt(&self) -> bool {
        let are_equal = self.grouping.effective_count() > 0.99 * self.grouping.count() as f64;
        self.grouping.count() >= MANY_GROUPS
            || are_equal
            || self.column.is_some_and(|it| it.codes.is_categorical() || is_called_subject(&it.name))
    }

    /// `None` unless a subject's rows mostly stand together. Then it says whether the target also resembles that of
    /// the subjects before, so that these are only stretches of one series.
    pub fn are_stretches(&self, order: &FileOrder) -> Option<bool> {
        let runs = runs_of(self.grouping.labels());
        // The means of a few runs seldom show their memory clearly.
        let level = if runs.count() >= MANY_GROUPS { MEMORY_LEVEL } else { 0.2 };
        let has_memory = |target: &Vec<f64>| {
            Memory::of(&standardised(runs.means(target))).is_some_and(|it| it.p_value() < level)
        };
        (4 * runs.count() < 3 * runs.labels().len()).then(|| order.unexplained.iter().any(has_memory))
    }
}

/// The column that numbers the periods in which these subjects were observed, and each row's rank in it.
pub(super) fn periods_of<'a>(rows: &Rows<'a>, subjects: &Grouping) -> Option<(&'a BinnedColumn, Grouping)> {
    /// Fewer are as likely to be treatments.
    const FEWEST_PERIODS: usize = 4;
    let is_a_number = |column: &BinnedColumn| {
        !column.codes.is_categorical() && !column.reading.has_fractions() && !is_called_subject(&column.name)
    };
    crossed_with(rows.table, subjects, is_a_number).filter(|(_, periods)| periods.count() >= FEWEST_PERIODS)
}

/// The subjects with the share of the target that they explain, if it clusters in them.
fn candidate<'a>(rows: &Rows, subjects: Subjects<'a>, fewest: usize) -> Option<(f64, Subjects<'a>)> {
    let (count, most) = (subjects.grouping.count(), rows.table.rows() * 9 / 10);
    let are_many =
        (fewest..most).contains(&count) && subjects.grouping.effective_count() > 0.75 * fewest as f64;
    let targets = rows.targets_and_errors().filter(|_| are_many);
    let clustered =
        targets.map(|target| subjects.grouping.roughness(target)).find(|&it| exceeds(it, TARGET_CLUSTERS))?;
    Some((clustered.share, subjects))
}

fn is_called_subject(name: &str) -> bool {
    const WORDS: [&str; 10] = [
        "subject",
        "patient",
        "person",
        "participant",
        "customer",
        "user",
        "firm",
        "animal",
        "family",
        "household",
    ];
    is_called_id(name) || WORDS.iter().any(|word| name.eq_ignore_ascii_case(word))
}

fn exceeds(found: Roughness, least: Roughness) -> bool {
    found.share > least.share && found.z > least.z
}

/// The runs of a column that stays the same for a while, and then jumps anywhere. A slow series only steps to its next bin.
fn runs(codes: &Codes) -> Option<Grouping> {
    /// With few values, neighbouring subjects often share one, and the column may be an experiment's factor.
    const LEAST_CHANCE_TO_DIFFER: f64 = 0.8;
    let cells = codes.sparse().is_none().then(|| codes.cells())?;
    let first = &cells[..cells.len().min(ROWS_LOOKED_AT)];
    // The share of the pairs of rows so far apart that differ, and by how many codes they then do.
    let changes = |lag: usize| {
        let jumps = Vec::from_iter(
            first.iter().zip(&first[lag..]).map(|(a, b)| f64::from(a.abs_diff(*b))).filter(|&it| it > 0.0),
        );
        (jumps.len() as f64 / (first.len() - lag) as f64, jumps.iter().sum::<f64>() / jumps.len() as f64)
    };
    let (near, far) = (changes(1), changes(first.len() / 3));
    (far.0 > LEAST_CHANCE_TO_DIFFER && near.0 < 0.6 * far.0 && near.1 > 0.5 * far.1).then(|| runs_of(cells))
}

fn equal_runs(rows: &Rows) -> Option<Grouping> {
    let first = rows.table.rows().min(ROWS_LOOKED_AT);
    let columns = rows.table.columns().take(MOST_WITNESSES).map(|column| &column.codes);
    let columns = columns.map(|codes| (0..first).map(|row| codes.code(row).into()).collect());
    let length = run_length(&rows.targets[0][..first], columns)?;
    Some(Grouping::new((0..rows.table.rows()).map(|row| (row / length) as u32).collect()))
}

fn runs_of<T: PartialEq>(values: &[T]) -> Grouping {
    Grouping::new(
        (0..).zip(values.chunk_by(T::eq)).flat_map(|(run, rows)| rows.iter().map(move |_| run)).collect(),
    )
}

/// Whether the groups of one lie, nearly all, within those of the other.
fn is_nested(first: &Grouping, second: &Grouping) -> bool {
    first.cells_with(second) * 10 <= first.count().max(second.count()) * 11
}
