//! The target, as the numbers that a scan sums.

use shadowsel_core::{Random, Target, Training};
use shadowsel_resample::Design;

use crate::error::check_shape;
use crate::scan::Arrangement;
use crate::series::{LANES, Output, Ring, Series};
use crate::working_model::{View, WorkingModel};
use crate::{ScanError, normal_scores};

/// A scan's time grows with the classes, so beyond this many they share outputs.
const MOST_OUTPUTS: usize = 16;

/// A target that is ready to be scanned against. A quantity counts by its ranks, and what the design's
/// strata and covariates explain is taken out.
#[derive(Debug, Clone)]
pub struct Response {
    /// One for a quantity or two classes, and otherwise one for each class.
    pub(crate) outputs: Vec<Output>,
    /// Which of two halves of the target each row is in.
    pub(crate) sides: Vec<bool>,
    /// Each row's weight over the mean of its class, if rows have weights.
    pub(crate) relative_weights: Option<Vec<f64>>,
    /// How much each row's value varies by chance, up to a common factor, if rows differ in that.
    pub(crate) variances: Option<Vec<f64>>,
    pub(crate) design: Design,
    /// Present unless the rows are independent and have nothing that is known of them.
    pub(crate) working_model: Option<WorkingModel>,
}

impl Response {
    /// The target itself. Weights may not be negative.
    pub fn new(target: &Target, weights: Option<&[f64]>, design: &Design) -> Result<Self, ScanError> {
        Self::of_values(target, weights, design, |row, output| target.value(row, output))
    }

    /// What a model leaves unexplained. `predictions` go by row and then by [output](Target::outputs), and should
    /// come from models that did not see the row.
    pub fn of_residuals(
        target: &Target,
        predictions: &[f64],
        weights: Option<&[f64]>,
        design: &Design,
    ) -> Result<Self, ScanError> {
        let outputs = target.outputs();
        check_shape("predictions", predictions.len(), target.rows() * outputs)?;
        if let Some(index) = predictions.iter().position(|prediction| !prediction.is_finite()) {
            return Err(ScanError::Prediction { row: index / outputs });
        }
        let residual = |row, output| target.value(row, output) - predictions[row * outputs + output];
        Self::of_values(target, weights, design, residual)
    }

    /// Numbers that count as they are, and not by their ranks. That suits residuals, whose mean says something even
    /// where their spread or skew differs from row to row.
    pub fn unranked(values: &[f64], weights: Option<&[f64]>, design: &Design) -> Result<Self, ScanError> {
        let target = Target::numbers(values.to_vec())?;
        let mut response = Self::without_outputs(&target, weights, design)?;
        let values = standardised(values.to_vec(), weights, &strata_of(design));
        response.sides = values.iter().map(|&value| value > 0.0).collect();
        Ok(response.with_outputs(vec![Output::new(values, 1.0)], weights))
    }

    /// Each row's events less those that its time at risk would lead one to expect, as in the log-rank test.
    ///
    /// A column that only tells how long rows were followed scores like noise.
    pub fn of_events(
        observed: &[f64],
        expected: &[f64],
        weights: Option<&[f64]>,
        design: &Design,
    ) -> Result<Self, ScanError> {
        check_shape("expected events", expected.len(), observed.len())?;
        let rows = || observed.iter().zip(expected);
        let excess: Vec<f64> = rows().map(|(observed, expected)| observed - expected).collect();
        let mut response = Self::unranked(&excess, weights, design)?.with_variances(expected)?;
        // As in a nested case-control study, events are one side of the pairs, and the other is drawn by time at risk.
        let mut random = Random::new(0);
        response.sides =
            rows().map(|(observed, expected)| random.unit() * (observed + expected) < *observed).collect();
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        response.relative_weights =
            Some((0..excess.len()).map(|row| weight(row) * (observed[row] + expected[row])).collect());
        Ok(response)
    }

    /// Says how much each row's value varies by chance, before its weight. Only their proportions matter.
    pub fn with_variances(self, variances: &[f64]) -> Result<Self, ScanError> {
        check_shape("variances", variances.len(), self.rows())?;
        let squared_weight = |row: usize| self.variances.as_ref().map_or(1.0, |squares| squares[row]);
        let variances = variances.iter().enumerate().map(|(row, variance)| variance * squared_weight(row));
        Ok(Self { variances: Some(variances.collect()), ..self })
    }

    /// The same response, whose two sides for [pairs](crate::Pairs) are the rows above and below their own group's
    /// level. `None` unless groups or blocks differ enough to hide what acts within them.
    pub fn within_clusters(&self) -> Option<Self> {
        let model = self.null_model().filter(|model| model.views().contains(&View::Mixed))?;
        let sides = model.residuals_in(View::Mixed)[0].iter().map(|&residual| residual > 0.0).collect();
        Some(Self { sides, ..self.clone() })
    }

    /// The sums that a scan keeps for each shuffle of a column, by which its time grows.
    pub fn outputs(&self) -> usize {
        self.outputs.len() * self.null_model().map_or(1, |model| model.views().len())
    }

    fn of_values(
        target: &Target,
        weights: Option<&[f64]>,
        design: &Design,
        value: impl Fn(usize, usize) -> f64,
    ) -> Result<Self, ScanError> {
        let response = Self::without_outputs(target, weights, design)?;
        let (rows, strata) = (target.rows(), &strata_of(design));
        let output = |values: Vec<f64>, factor| Output::new(standardised(values, weights, strata), factor);

        let (outputs, sides) = match target.labels() {
            None => {
                let values = less_stratum_medians((0..rows).map(|row| value(row, 0)).collect(), strata);
                let ranks = output(normal_scores(&values), 1.0);
                let sides = ranks.values.iter().map(|&value| value > 0.0).collect();
                (vec![ranks], sides)
            }
            Some(labels) => {
                let classes = Classes::of(target);
                let of_classes = |members: Vec<usize>| {
                    let share =
                        members.iter().map(|&class| classes.sizes[class]).sum::<usize>() as f64 / rows as f64;
                    let sum = |row| members.iter().map(|&class| value(row, class)).sum();
                    output((0..rows).map(sum).collect(), 1.0 - share)
                };
                let outputs = match target.outputs() {
                    1 => vec![output((0..rows).map(|row| value(row, 0)).collect(), 1.0)],
                    _ => classes.dealt(MOST_OUTPUTS).into_iter().map(of_classes).collect(),
                };
                let mut side_of = vec![false; classes.sizes.len()];
                classes.dealt(2)[0].iter().for_each(|&class| side_of[class] = true);
                (outputs, labels.iter().map(|&class| side_of[class as usize]).collect())
            }
        };
        Ok(Self { sides, ..response }.with_outputs(outputs, weights))
    }

    fn with_outputs(self, outputs: Vec<Output>, weights: Option<&[f64]>) -> Self {
        let is_plain =
            self.is_exchangeable() && self.design.strata().is_none_or(|strata| part_count(&strata) == 1);
        let values = outputs.iter().map(|output| output.values.iter().copied().map(f64::from).collect());
        let working_model = (!is_plain).then(|| WorkingModel::new(values, weights, &self.design));
        Self { outputs, working_model, ..self }
    }

    fn without_outputs(target: &Target, weights: Option<&[f64]>, design: &Design) -> Result<Self, ScanError> {
        let rows = target.rows();
        check_shape("rows in the design", design.rows(), rows)?;
        weights.map(|weights| Training::check_weights(weights, rows)).transpose()?;
        let relative_weights = weights.map(|weights| relative_weights(weights, target));
        Ok(Self {
            outputs: Vec::new(),
            sides: Vec::new(),
            variances: relative_weights
                .as_ref()
                .map(|all| all.iter().map(|weight| weight * weight).collect()),
            relative_weights,
            design: design.clone(),
            working_model: None,
        })
    }

    pub(crate) fn rows(&self) -> usize {
        self.design.rows()
    }

    /// Whether the rows of a stratum may be exchanged with each other, so that a shuffle is an exact null.
    pub(crate) fn is_exchangeable(&self) -> bool {
        !self.design.has_clusters() && !self.design.has_covariates()
    }

    /// The working model, if null targets must come from it.
    pub(crate) fn null_model(&self) -> Option<&WorkingModel> {
        self.working_model.as_ref().filter(|_| !self.is_exchangeable())
    }

    /// Visits the series of a family of arrangements, a few arrangements at a time, in each view that is tested.
    pub(crate) fn for_each_batch(&self, family: &[Arrangement], mut visit: impl FnMut(Vec<Series>)) {
        let is_plain = self.working_model.is_none() && self.design.cells().is_none();
        let ring = (is_plain && self.rows() >= Ring::FEWEST_ROWS)
            .then(|| Ring::new(&self.outputs, &self.design, family));
        let at_once = LANES / self.outputs.len();
        for (batch, first) in family.chunks(at_once).zip((0..).step_by(at_once)) {
            visit(match (self.null_model(), &ring) {
                (Some(model), _) => Series::drawn(model, batch),
                (None, Some(ring)) => vec![ring.series(first..first + batch.len())],
                (None, None) => vec![Series::shuffled(&self.outputs, &self.design, batch)],
            });
        }
    }
}

struct Classes {
    sizes: Vec<usize>,
}

impl Classes {
    fn of(target: &Target) -> Self {
        let mut sizes = vec![0; target.class_count().unwrap_or(0)];
        target.labels().unwrap_or_default().iter().for_each(|&class| sizes[class as usize] += 1);
        Self { sizes }
    }

    /// The classes in at most so many piles of about equal rows.
    fn dealt(&self, most: usize) -> Vec<Vec<usize>> {
        let mut classes: Vec<usize> = (0..self.sizes.len()).collect();
        if classes.len() <= most {
            return classes.into_iter().map(|class| vec![class]).collect();
        }
        classes.sort_by_key(|&class| std::cmp::Reverse(self.sizes[class]));
        let mut piles = vec![(0, Vec::new()); most];
        for class in classes {
            let (rows, members) = piles.iter_mut().min_by_key(|(rows, _)| *rows).expect("there are piles");
            *rows += self.sizes[class];
            members.push(class);
        }
        piles.into_iter().map(|(_, members)| members).collect()
    }
}

/// Each row's stratum. Without strata, all are in the first.
fn strata_of(design: &Design) -> Vec<usize> {
    design.strata().unwrap_or_else(|| vec![0; design.rows()])
}

fn part_count(parts: &[usize]) -> usize {
    parts.iter().max().map_or(0, |last| last + 1)
}

/// Ranks should compare a row with its own stratum. A mean would let one wild value shift all the others.
fn less_stratum_medians(values: Vec<f64>, strata: &[usize]) -> Vec<f64> {
    let mut members = vec![Vec::new(); part_count(strata)];
    if members.len() == 1 {
        return values;
    }
    values.iter().zip(strata).for_each(|(&value, &stratum)| members[stratum].push(value));
    let median = |mut values: Vec<f64>| {
        values.sort_unstable_by(f64::total_cmp);
        values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
    };
    let medians: Vec<f64> = members.into_iter().map(median).collect();
    values.iter().zip(strata).map(|(value, &stratum)| value - medians[stratum]).collect()
}

/// The values less their stratum's mean, times their weights, and scaled to a mean square of 1 unless all are 0.
fn standardised(mut values: Vec<f64>, weights: Option<&[f64]>, strata: &[usize]) -> Vec<f32> {
    /// Less than this share of the values' own size is rounding.
    const ROUNDING: f64 = 1e-9;
    let heaviest = weights.map_or(1.0, |weights| weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max));
    let weight = |row: usize| weights.map_or(1.0, |weights| weights[row] / heaviest);
    let mut sums = vec![(0.0, f64::MIN_POSITIVE); part_count(strata)];
    for (row, (value, &stratum)) in values.iter().zip(strata).enumerate() {
        sums[stratum].0 += weight(row) * value;
        sums[stratum].1 += weight(row);
    }
    for (row, (value, &stratum)) in values.iter_mut().zip(strata).enumerate() {
        let centred = *value - sums[stratum].0 / sums[stratum].1;
        *value = if centred.abs() > ROUNDING * value.abs() { weight(row) * centred } else { 0.0 };
    }
    let spread = (values.iter().map(|value| value * value).sum::<f64>() / values.len() as f64).sqrt();
    values.iter().map(|value| (value / spread.max(f64::MIN_POSITIVE)) as f32).collect()
}

/// Weights that only even out the classes say nothing of single rows, so each class's mean is divided out.
fn relative_weights(weights: &[f64], target: &Target) -> Vec<f64> {
    let class_of = |row: usize| target.labels().map_or(0, |labels| labels[row] as usize);
    let mut classes = vec![(f64::MIN_POSITIVE, 0.0); target.class_count().unwrap_or(1)];
    for (row, weight) in weights.iter().enumerate() {
        classes[class_of(row)].0 += weight;
        classes[class_of(row)].1 += 1.0;
    }
    let relative =
        |(row, weight): (usize, &f64)| weight / classes[class_of(row)].0 * classes[class_of(row)].1;
    weights.iter().enumerate().map(relative).collect()
}
