//! The outcomes as plain series of numbers: one for each quantity, hazard or class.

use shadowsel_resample::{Design, Projection, Term};

use crate::dataset::{Observations, Outcome, Table, scored_classes};
use crate::strata::centred;

/// What a series is about.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub target: usize,
    /// A class, and its share of the rows.
    pub class: Option<(usize, f64)>,
    /// Whether it is the order of the classes.
    pub is_order: bool,
}

pub(super) struct Series {
    pub subject: Subject,
    /// Centred in each stratum.
    values: Vec<f64>,
    pub weights: Option<Vec<f64>>,
    /// The strata, or the cells into which covariates cut them.
    pub strata: Vec<usize>,
    design: Design,
}

impl Series {
    pub fn count(table: &Table) -> usize {
        table.outcomes.iter().map(|outcome| outcome.observations.response.columns().outputs()).sum()
    }

    /// Those of one outcome in these rows. Two classes give one, about the rarer.
    pub fn of(table: &Table, outcome: &Outcome, rows: &[u32], as_ranks: bool) -> impl Iterator<Item = Self> {
        let observations: Observations = outcome.observations.take(rows);
        // Ranks keep a few wild values from deciding. Finite values always have them.
        let relabelled = observations.relabel(as_ranks).unwrap_or_else(|_| observations.plain());
        let (sizes, outputs) = (table.targets[outcome.target].class_sizes(), relabelled.columns.outputs());
        let series = move |output: usize| {
            let (class, sign) = match sizes[..] {
                [] => (None, 1.0),
                [first, second] if first < second => (Some(0), -1.0),
                [_, _] => (Some(1), 1.0),
                _ => (Some(outcome.class.unwrap_or(output)), 1.0),
            };
            let (weights, design) = (relabelled.weights.clone(), observations.design.clone());
            let strata = design.cells().unwrap_or_else(|| observations.strata());
            let values = relabelled.values(output).into_iter().map(|value| sign * value).collect();
            let class = class.map(|class| (class, sizes[class] / table.rows() as f64));
            let subject = Subject { target: outcome.target, class, is_order: false };
            Self { subject, values: centred(values, weights.as_deref(), &strata), weights, strata, design }
        };
        (0..outputs).map(series)
    }

    /// The scores of a target's classes in these rows, if they have an order.
    pub fn of_order(table: &Table, target: usize, rows: &[u32]) -> Option<Self> {
        let scores = table.targets[target].class_scores()?;
        let outcomes = table.outcomes.iter().filter(|outcome| outcome.target == target);
        let outcomes: Vec<Observations> = outcomes.map(|outcome| outcome.observations.take(rows)).collect();
        let Observations { weights, design, .. } = outcomes[0].clone();
        let strata = design.cells().unwrap_or_else(|| outcomes[0].strata());
        let values =
            centred(scored_classes(&Vec::from_iter(&outcomes), &scores), weights.as_deref(), &strata);
        Some(Self {
            subject: Subject { target, class: None, is_order: true },
            values,
            weights,
            strata,
            design,
        })
    }

    /// Each row's value times its weight.
    pub fn weighted(&self) -> Vec<f64> {
        let weight = |row: usize| self.weights.as_ref().map_or(1.0, |weights| weights[row]);
        self.values.iter().enumerate().map(|(row, value)| value * weight(row)).collect()
    }

    /// Takes out what these terms explain.
    pub fn subtract(&mut self, terms: &[Term]) {
        let design =
            self.design.clone().with_covariates(terms.iter().cloned()).expect("they have the same rows");
        self.values =
            Projection::new(&design, self.weights.as_deref()).residuals(std::mem::take(&mut self.values));
    }
}
