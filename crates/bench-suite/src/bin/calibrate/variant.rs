//! Ways to give a real table a known answer, while its columns keep their shapes, missing values and correlations.

use shadowsel::Column;
use shadowsel::forest::Random;
use shadowsel_bench_suite::{Question, normal};

use crate::case::{Candidate, Case, Truth};
use crate::ranks::{centred_ranks, numbers};

/// The shapes of planted effects, as functions of a centred rank: a line, a step and a U.
const SHAPES: [fn(f64) -> f64; 3] = [|rank| rank, |rank| f64::from(rank > 0.2), |rank| rank * rank];
const PLANTED_COLUMNS: usize = 2 * SHAPES.len();
/// A planted effect's size in standard errors, which makes it about as hard to find in tables of any length.
const STANDARD_ERRORS: f64 = 8.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    /// The table as it is.
    Plain,
    /// The table beside a copy of its features, whose rows are shuffled together.
    Shuffled,
    /// The same, with a new target that is made from a few of the real columns.
    Planted,
    /// The real features, with the target shuffled.
    Null,
    /// A new target is made from a few real columns, which are then covariates. The others follow them as they
    /// really do, and add nothing.
    Confounded,
}

impl Variant {
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Shuffled => "-shuffled",
            Self::Planted => "-planted",
            Self::Null => "-null",
            Self::Confounded => "-confounded",
        }
    }

    pub fn draw(self, table: &Case, seed: u64) -> Case {
        let (table, random) = (table.clone(), &mut Random::new(seed));
        match self {
            Self::Plain => table,
            Self::Shuffled => beside_shuffled_copy(table, random),
            Self::Planted => {
                beside_shuffled_copy(with_planted_target(table, PLANTED_COLUMNS, random), random)
            }
            Self::Null => {
                let rows = shuffled_rows(&table, random);
                let question = Question {
                    event: table.question.event.as_ref().map(|it| it.take(&rows)),
                    ..Question::default()
                };
                Case { target: table.target.take(&rows), question, ..all_marked(table, Truth::Noise) }
            }
            Self::Confounded => {
                let mut table = with_planted_target(table, SHAPES.len(), random);
                let planted = table.candidates.extract_if(.., |candidate| candidate.truth == Truth::Relevant);
                table.question.covariates = planted.map(|it| (it.name, it.values)).collect();
                all_marked(table, Truth::Noise)
            }
        }
    }
}

fn all_marked(mut table: Case, truth: Truth) -> Case {
    table.candidates.iter_mut().for_each(|candidate| candidate.truth = truth);
    Case { expectation: None, ..table }
}

fn shuffled_rows(table: &Case, random: &mut Random) -> Vec<u32> {
    let mut rows: Vec<u32> = (0..table.target.rows() as u32).collect();
    random.shuffle(&mut rows);
    rows
}

fn beside_shuffled_copy(mut table: Case, random: &mut Random) -> Case {
    let rows = shuffled_rows(&table, random);
    let copy = |original: &Candidate| Candidate {
        name: format!("noise_{}", original.name),
        values: original.values.take(&rows),
        truth: Truth::Noise,
    };
    let copies: Vec<Candidate> = table.candidates.iter().map(copy).collect();
    table.candidates.extend(copies);
    table
}

/// The columns that are not chosen stay unknown, since they may be correlated with those that are.
fn with_planted_target(table: Case, columns: usize, random: &mut Random) -> Case {
    let mut table = all_marked(table, Truth::Unknown);
    let mut target: Vec<f64> = (0..table.target.rows()).map(|_| normal(random)).collect();
    let slope = STANDARD_ERRORS / (target.len() as f64).sqrt();
    let mut candidates: Vec<&mut Candidate> = table.candidates.iter_mut().collect();
    random.shuffle(&mut candidates);
    for (candidate, shape) in candidates.into_iter().take(columns).zip(SHAPES.iter().cycle()) {
        let ranks = centred_ranks(&numbers(&candidate.values));
        // A step or a U can be flat on a column of few values, which then gets the line.
        let shaped = standardised(ranks.iter().copied().map(shape).collect());
        if let Some(effect) = shaped.or_else(|| standardised(ranks)) {
            target.iter_mut().zip(effect).for_each(|(value, effect)| *value += slope * effect);
            candidate.truth = Truth::Relevant;
        }
    }
    Case { target: Column::Numbers(target), question: Question::default(), ..table }
}

/// The values with mean 0 and variance 1, unless they are constant.
fn standardised(values: Vec<f64>) -> Option<Vec<f64>> {
    let rows = values.len() as f64;
    let mean = values.iter().sum::<f64>() / rows;
    let spread = (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / rows).sqrt();
    (spread > 1e-9).then(|| values.into_iter().map(|value| (value - mean) / spread).collect())
}
