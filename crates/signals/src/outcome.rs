//! What is predicted, as a generalised linear model sees it.

/// One target, or one class of a target.
pub enum Outcome<'a> {
    /// Quantities, for least squares.
    Numbers(Vec<f64>),
    /// Whether each row is in a class, for a logistic model.
    Class(Vec<bool>),
    /// For Cox's model: given each row's log risk, its observed and expected events.
    Events(Box<EventsAt<'a>>),
}

type EventsAt<'a> = dyn Fn(&[f64]) -> Vec<[f64; 2]> + Sync + 'a;

/// A row's residual, and the variance and third moment that the model gives it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Moments {
    pub residual: f64,
    pub variance: f64,
    pub third: f64,
}

impl Outcome<'_> {
    pub(crate) fn is_linear(&self) -> bool {
        matches!(self, Self::Numbers(_))
    }

    /// The linear predictor of a model without columns.
    pub(crate) fn intercept(&self) -> f64 {
        let Self::Class(members) = self else { return 0.0 };
        let inside = members.iter().filter(|&&it| it).count() as f64 + 0.5;
        (inside / (members.len() as f64 + 1.0 - inside)).ln()
    }

    /// The variance of numbers is 1 here, and is scaled by their residuals later.
    pub(crate) fn moments(&self, predictor: &[f64]) -> Vec<Moments> {
        /// A model that separates the classes must leave every row some weight.
        const LEAST_VARIANCE: f64 = 1e-4;
        let moments = |residual, variance: f64, third| Moments {
            residual,
            variance: variance.max(LEAST_VARIANCE),
            third,
        };
        match self {
            Self::Numbers(values) => {
                values.iter().zip(predictor).map(|(y, mean)| moments(y - mean, 1.0, 0.0)).collect()
            }
            Self::Class(members) => {
                let chances = predictor.iter().map(|log_odds| 1.0 / (1.0 + (-log_odds).exp()));
                let of_row = |(&y, p): (&bool, f64)| {
                    moments(f64::from(y) - p, p * (1.0 - p), p * (1.0 - p) * (1.0 - 2.0 * p))
                };
                members.iter().zip(chances).map(of_row).collect()
            }
            Self::Events(at) => at(predictor)
                .into_iter()
                .map(|[seen, expected]| moments(seen - expected, expected, expected))
                .collect(),
        }
    }
}
