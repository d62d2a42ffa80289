//! Columns, outcomes and rows, and a model of them.

use rayon::prelude::*;

use crate::algebra::dot;
use crate::outcome::Outcome;
use crate::regression::Regression;
use crate::rows::Rows;
use crate::term::Term;
use crate::variable::Variable;

/// What makes a [`Study`] impossible.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StudyError {
    /// It lacks rows, columns or outcomes.
    #[error("a study needs a row, a column and an outcome")]
    Empty,
    /// Its parts disagree on the number of rows.
    #[error("the columns, outcomes, weights and labels must each have {0} rows")]
    Rows(usize),
    /// A weight or a number is unusable.
    #[error("numbers must be finite, and weights above 0")]
    Values,
}

/// The columns of a table beside what they may predict. Columns go by their positions.
pub struct Study<'a> {
    pub(crate) variables: &'a [Variable],
    outcomes: Vec<Outcome<'a>>,
    pub(crate) rows: Rows,
}

impl<'a> Study<'a> {
    /// With several outcomes, a column adds something if it does for any.
    pub fn new(
        variables: &'a [Variable],
        mut outcomes: Vec<Outcome<'a>>,
        rows: Rows,
    ) -> Result<Self, StudyError> {
        let count = rows.count();
        if count == 0 || variables.is_empty() || outcomes.is_empty() {
            return Err(StudyError::Empty);
        }
        let groupings = rows.groupings.iter().map(|it| &it.0).chain([&rows.strata]);
        let of_outcome = |outcome: &Outcome| match outcome {
            Outcome::Numbers(values) => values.len(),
            Outcome::Class(members) => members.len(),
            Outcome::Events(at) => at(&vec![0.0; count]).len(),
        };
        let lengths = variables.iter().map(|it| it.cells.len()).chain(groupings.map(|it| it.labels().len()));
        if lengths
            .chain(rows.orders.iter().map(Vec::len))
            .chain(outcomes.iter().map(of_outcome))
            .any(|length| length != count)
        {
            return Err(StudyError::Rows(count));
        }
        for outcome in &mut outcomes {
            if let Outcome::Numbers(values) = outcome {
                if values.iter().any(|value| !value.is_finite()) {
                    return Err(StudyError::Values);
                }
                *values = shadowsel_scan::dependence::standardised(std::mem::take(values));
            }
        }
        let has_weights = rows.weights.iter().all(|weight| *weight > 0.0);
        has_weights.then_some(Self { variables, outcomes, rows }).ok_or(StudyError::Values)
    }

    /// The p-value of a column, if it told nothing of the outcomes beyond the `given` ones.
    ///
    /// # Panics
    /// If a position is out of range.
    pub fn adds(&self, column: usize, given: &[usize]) -> f64 {
        (-self.model(given).test(column)).exp()
    }

    pub(crate) fn model(&self, columns: &[usize]) -> Model<'_> {
        let regressions =
            self.outcomes.iter().map(|it| Regression::new(self.variables, it, &self.rows)).collect();
        let empty = Model { variables: self.variables, columns: Vec::new(), regressions };
        columns.iter().fold(empty, |model, &column| model.with(column)).refined(columns)
    }
}

/// A regression for each outcome, all on the same columns.
#[derive(Clone)]
pub(crate) struct Model<'a> {
    variables: &'a [Variable],
    pub columns: Vec<usize>,
    regressions: Vec<Regression<'a>>,
}

impl Model<'_> {
    pub fn with(&self, column: usize) -> Self {
        let mut model = self.clone();
        model.columns.push(column);
        model.regressions.par_iter_mut().for_each(|it| it.add(column));
        model
    }

    pub fn without(&self, column: usize) -> Self {
        let mut model = self.clone();
        model.columns.retain(|&it| it != column);
        model.regressions.par_iter_mut().for_each(|it| it.remove(column));
        model.refined_around(column)
    }

    pub fn refined(mut self, columns: &[usize]) -> Self {
        self.regressions.par_iter_mut().for_each(|it| columns.iter().for_each(|&column| it.refine(column)));
        self
    }

    /// Gives the columns that are most like this one the first chance to explain what it would.
    pub fn refined_around(self, column: usize) -> Self {
        const NEIGHBOURS: usize = 2;
        let values = |column: usize| {
            let Variable { lines, curve, .. } = &self.variables[column];
            lines
                .iter()
                .chain(curve)
                .next()
                .map(|shape| Term::of(column, shape).values(self.variables))
                .unwrap_or_default()
        };
        let own = values(column);
        let mut others = Vec::from_iter(self.columns.iter().map(|&it| (dot(&own, &values(it)).abs(), it)));
        others.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.refined(&Vec::from_iter(others.iter().take(NEIGHBOURS).map(|it| it.1)))
    }

    /// −ln p of what the column adds for any outcome.
    pub fn test(&self, column: usize) -> f64 {
        self.best(|it| it.test(column))
    }

    /// The same by the models' own variances. It has less noise in it, and so ranks columns better.
    pub fn glance(&self, column: usize) -> f64 {
        self.best(|it| it.glance(column))
    }

    /// With Bonferroni's correction for the outcomes.
    fn best(&self, score: impl Fn(&Regression) -> f64) -> f64 {
        let handicap = (self.regressions.len() as f64).ln();
        self.regressions.iter().map(|it| score(it) - handicap).fold(0.0, f64::max)
    }

    /// The pairs of these columns whose products go best with the residuals.
    pub fn likeliest_pairs(&self, columns: &[usize], count: usize) -> Vec<[usize; 2]> {
        let lines = columns.iter().flat_map(|&column| {
            let Variable { lines, curve, .. } = &self.variables[column];
            lines
                .iter()
                .chain(curve)
                .take(1)
                .map(move |shape| (column, Term::of(column, shape).values(self.variables)))
        });
        let (columns, lines): (Vec<usize>, Vec<Vec<f64>>) = lines.unzip();
        let squares = Vec::from_iter(lines.iter().map(|line| Vec::from_iter(line.iter().map(|it| it * it))));
        let mut pairs = Vec::new();
        for (residuals, roots) in self.regressions.iter().map(Regression::residuals) {
            let of_first = |first: usize| {
                let weighted = Vec::from_iter(
                    (0..roots.len()).map(|row| lines[first][row] * roots[row] * residuals[row]),
                );
                let spread = Vec::from_iter(weighted.iter().map(|it| it * it));
                let merit = |second: usize| {
                    dot(&weighted, &lines[second]).powi(2) / dot(&spread, &squares[second]).max(1e-12)
                };
                Vec::from_iter((0..first).map(|second| (merit(second), [columns[second], columns[first]])))
            };
            pairs.par_extend((0..columns.len()).into_par_iter().flat_map_iter(of_first));
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        pairs.into_iter().take(count).map(|it| it.1).collect()
    }
}
