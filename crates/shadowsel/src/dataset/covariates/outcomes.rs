//! Takes the covariates' effect out of a target.

use shadowsel_core::{Codes, Training};
use shadowsel_resample::{Design, Projection, Term};

use super::basis::{segments, terms};
use crate::Error;
use crate::dataset::{BinnedColumn, Observations, Outcome};
use crate::helper_forest::out_of_bag_predictions;
use crate::strata::{centred, cut_by};

/// Each class is an outcome of its own, with its own model in every trial.
const MOST_CLASSES: usize = 20;
/// A Cox model is fitted in a few steps of weighted least squares.
const MOST_STEPS: usize = 8;
/// Fitted values are rounded to this share of the target's spread.
const GRAIN: f64 = 1e-6;

/// What the covariates leave of a target: one outcome, or one for each of three or more classes.
pub(crate) fn adjusted(
    target: usize,
    given: &Observations,
    covariates: &[&BinnedColumn],
) -> Result<Vec<Outcome>, Error> {
    let classes = given.response.classes().len();
    if classes > MOST_CLASSES {
        let allowed = format!("at most {MOST_CLASSES} with covariates; merge some");
        return Err(Error::parameter("the number of classes", classes, allowed));
    }
    let ranked = if given.response.has_heavy_tails() { given.response.ranked()? } else { None };
    // Draws that favoured a rare class would move the residuals' mean with the covariates.
    let design = given.design.clone().with_classes(&vec![0; given.rows()])?;
    let given = Observations { response: ranked.unwrap_or(given.response.clone()), design, ..given.clone() };
    let outputs = given.response.columns().outputs();
    let outcome = |output: usize| {
        let model = CovariateModel { given: &given, output, covariates };
        let observations = model.fit()?;
        // The one output of two classes speaks of the second.
        Ok(Outcome {
            target,
            class: (classes > 0).then_some(output + usize::from(outputs == 1)),
            observations,
        })
    };
    (0..outputs).map(outcome).collect()
}

struct CovariateModel<'a> {
    given: &'a Observations,
    output: usize,
    covariates: &'a [&'a BinnedColumn],
}

impl CovariateModel<'_> {
    /// The residuals, under a design that knows the covariates and what they predict.
    fn fit(&self) -> Result<Observations, Error> {
        let Observations { design, .. } = self.given;
        let additive =
            design.clone().with_covariates(terms(self.covariates, design, self.telling_rows())?)?;
        let mut predictions = vec![0.0; design.rows()];
        self.add_lines(&additive, &mut predictions)?;
        if self.covariates.len() > 1 {
            self.add_lines(&self.with_link(&additive, &predictions)?, &mut predictions)?;
        }
        // The design takes only the lines. A row's out-of-bag prediction is a little lower where its own target is
        // high, so a curve through those predictions could explain the target itself.
        let cells = cut_by(&predictions, &self.given.strata(), design.rows() / design.units());
        let cells: Vec<u32> = cells.into_iter().map(|cell| cell as u32).collect();
        let design = self.with_link(&additive, &predictions)?.with_cells(&cells)?;
        self.add_interactions(&mut predictions)?;
        self.left(&predictions, design)
    }

    /// The design with one more line, through the predictions. Effects often add up on another scale than the
    /// target's, as log odds do, and this line finds the curve that leads from the one to the other.
    fn with_link(&self, design: &Design, predictions: &[f64]) -> Result<Design, Error> {
        let segments = segments(self.telling_rows().min(design.units()), 2);
        let link = (segments > 1).then(|| Term::broken_line(predictions, segments));
        Ok(design.clone().with_covariates(link)?)
    }

    fn left(&self, predictions: &[f64], design: Design) -> Result<Observations, Error> {
        let Observations { response, weights, .. } = self.given;
        let response = response.less(self.output, predictions, weights.as_deref(), &design)?;
        Ok(Observations { response, weights: weights.clone(), design })
    }

    /// Rare events, or a rare class, bear no larger a model than twice as many ordinary rows.
    fn telling_rows(&self) -> usize {
        let (response, rows) = (&self.given.response, self.given.rows());
        let members = (0..rows).filter(|&row| response.columns().value(row, self.output) == 1.0).count();
        match response.events() {
            Some(events) => rows.min(2 * events.iter().filter(|&&event| event).count()),
            None if response.classes().is_empty() => rows,
            None => 2 * members.min(rows - members),
        }
    }

    /// Adds what the design's covariates explain of the residuals, within each stratum.
    fn add_lines(&self, design: &Design, predictions: &mut [f64]) -> Result<(), Error> {
        let strata = self.given.strata();
        for _ in 0..MOST_STEPS {
            let left = self.left(predictions, self.given.design.clone())?.plain();
            let weights = left.weights.as_deref();
            let values = centred(left.values(0), weights, &strata);
            let residuals = Projection::new(design, weights).residuals(values.clone());
            // Rounding errors follow the target, so rows that the covariates do not tell apart must stay exactly equal.
            let grain = (GRAIN * (product(&values, &values, None) / values.len() as f64).sqrt())
                .max(f64::MIN_POSITIVE);
            let fitted = |(value, left): (&f64, f64)| ((value - left) / grain).round() * grain + 0.0;
            let step: Vec<f64> = values.iter().zip(residuals).map(fitted).collect();
            predictions.iter_mut().zip(&step).for_each(|(prediction, step)| *prediction += step);
            let is_least_squares = self.given.response.events().is_none();
            if is_least_squares || product(&step, &step, weights) <= 1e-6 * product(&values, &values, weights)
            {
                break;
            }
        }
        Ok(())
    }

    /// Adds what a forest finds in the residuals, as far as it holds out of bag.
    fn add_interactions(&self, predictions: &mut [f64]) -> Result<(), Error> {
        let design = &self.given.design;
        let left = self.left(predictions, design.clone())?.relabel(false)?;
        let columns: Vec<&Codes> = self.covariates.iter().map(|covariate| &covariate.codes).collect();
        let data = Training::new(&columns, &left.columns, left.weights.as_deref())?;
        let found = out_of_bag_predictions(&data, design, crate::budget::HELPER_FOREST, 0)?;
        // The residuals keep the target's mean. Left in, it would make the slope 1 even if the forest found nothing.
        let found = centred(found, data.weights(), &self.given.strata());
        let size = product(&found, &found, data.weights()).max(f64::MIN_POSITIVE);
        let slope = (product(&found, &left.values(0), data.weights()) / size).clamp(0.0, 2.0);
        predictions.iter_mut().zip(found).for_each(|(prediction, found)| *prediction += slope * found);
        Ok(())
    }
}

fn product(first: &[f64], second: &[f64], weights: Option<&[f64]>) -> f64 {
    (0..first.len()).map(|row| first[row] * second[row] * weights.map_or(1.0, |weights| weights[row])).sum()
}

#[cfg(test)]
mod tests {
    use shadowsel_core::{Column, Random};

    use crate::Data;

    #[test]
    fn adding_a_constant_to_the_target_changes_no_residual() {
        let mut random = Random::new(0);
        let [age, noise, other] = [(); 3].map(|()| Vec::from_iter((0..400).map(|_| random.unit())));
        let residuals = |shift: f64| {
            let target = age.iter().zip(&noise).map(|(age, noise)| shift + 3.0 * age + noise).collect();
            let builder = Data::builder("y", Column::Numbers(target)).adjust(["age"]);
            let columns = [("age", &age), ("other", &other)];
            let columns = columns
                .map(|(name, values)| builder.binner().feature(name, &Column::Numbers(values.clone())));
            let values =
                builder.features(columns).build().unwrap().table.outcomes[0].observations.plain().values(0);
            Vec::from_iter(values.iter().map(|value| value - values[0]))
        };
        let pairs = residuals(0.0).into_iter().zip(residuals(100.0));
        let largest_change = pairs.map(|(plain, shifted)| (plain - shifted).abs()).fold(0.0, f64::max);
        assert!(largest_change < 1e-3, "{largest_change}");
    }
}
