//! Scales other than the sum of the trees.
//!
//! SHAP values on such a scale have no closed form. As in shap, the exact raw values of a row against one background
//! row are multiplied by a slope: the change on the scale over the change in the raw output. They then add up exactly.

use shadowsel_core::Objective;

use crate::ExplainError;

/// The quantity that [interventional](crate::Interventional) values add up to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scale {
    /// The sum of the trees.
    Raw,
    /// The logistic function of one output, or the softmax of several.
    Probability,
    /// −ln of the probability of a row's label: a number from 0 to 1 for one output, and otherwise that of a class.
    LogLoss,
    /// The square of the one output less a row's label.
    SquaredError,
}

const UNKNOWN: &str = "its objective is not a softmax, squared or logistic one (in LightGBM, with sigmoid=1), or was not saved with it";

impl Scale {
    /// The scale of a model's probabilities.
    pub fn of_probability(objective: Option<Objective>) -> Result<Self, ExplainError> {
        match objective {
            Some(Objective::Logits) => Ok(Self::Probability),
            Some(Objective::Probabilities) => Ok(Self::Raw),
            Some(_) => Err(ExplainError::UnknownScale("probability", "it predicts a number")),
            None => Err(ExplainError::UnknownScale("probability", UNKNOWN)),
        }
    }

    /// The scale of the loss that a model was fitted by.
    pub fn of_loss(objective: Option<Objective>) -> Result<Self, ExplainError> {
        match objective {
            Some(Objective::Logits) => Ok(Self::LogLoss),
            Some(Objective::SquaredError) => Ok(Self::SquaredError),
            Some(_) => Err(ExplainError::UnknownScale(
                "loss",
                "a forest's probability can be 0, whose loss is infinite",
            )),
            None => Err(ExplainError::UnknownScale("loss", UNKNOWN)),
        }
    }

    pub(super) fn is_loss(self) -> bool {
        matches!(self, Self::LogLoss | Self::SquaredError)
    }

    pub(super) fn outputs(self, raw_outputs: usize) -> usize {
        if self.is_loss() { 1 } else { raw_outputs }
    }

    pub(super) fn check_label(self, row: usize, label: f64, raw_outputs: usize) -> Result<(), ExplainError> {
        let (is_allowed, allowed) = match (self, raw_outputs) {
            (Self::LogLoss, 1) => ((0.0..=1.0).contains(&label), "from 0 to 1".to_owned()),
            (Self::LogLoss, classes) => (
                label.fract() == 0.0 && (0.0..classes as f64).contains(&label),
                format!("the number of a class, from 0 to {}", classes - 1),
            ),
            _ => (label.is_finite(), "a finite number".to_owned()),
        };
        if is_allowed { Ok(()) } else { Err(ExplainError::Label { row, label, allowed }) }
    }

    /// What the other methods need of a row's raw outputs: those, or the logarithm of each class's probability.
    pub(super) fn point(self, raw: Vec<f64>) -> Vec<f64> {
        if matches!(self, Self::Raw | Self::SquaredError) {
            return raw;
        }
        // Log-odds are the second of two inputs of a softmax, whose first is 0.
        let logits = if let [log_odds] = raw[..] { vec![0.0, log_odds] } else { raw };
        let highest = logits.iter().copied().fold(f64::MIN, f64::max);
        let total = logits.iter().map(|logit| (logit - highest).exp()).sum::<f64>().ln();
        logits.iter().map(|logit| logit - highest - total).collect()
    }

    /// A point's outputs on this scale.
    pub(super) fn values(self, point: &[f64], raw_outputs: usize, label: f64) -> Vec<f64> {
        match self {
            Self::Raw => point.to_vec(),
            Self::SquaredError => vec![(point[0] - label).powi(2)],
            Self::Probability => point[point.len() - raw_outputs..].iter().map(|ln| ln.exp()).collect(),
            Self::LogLoss if raw_outputs == 1 => vec![-(1.0 - label) * point[0] - label * point[1]],
            Self::LogLoss => vec![-point[label as usize]],
        }
    }

    /// The slopes between two points, by output on this scale and then raw output.
    ///
    /// A probability changes by the logarithmic mean L of its two values times the change in its logarithm. The
    /// changes add up to 0, which makes that of ln p_k exactly Σ_j (δ_kj − L_j / ΣL) times the change in raw output j.
    pub(super) fn slopes(
        self,
        [row, other]: [&[f64]; 2],
        raw_outputs: usize,
        label: f64,
        slopes: &mut Vec<f64>,
    ) {
        slopes.clear();
        if self == Self::SquaredError {
            return slopes.push(row[0] + other[0] - 2.0 * label);
        }
        let means: Vec<f64> = row.iter().zip(other).map(|(&a, &b)| logarithmic_mean(a, b)).collect();
        let (total, means) = (means.iter().sum::<f64>(), &means[means.len() - raw_outputs..]);
        let shares = || means.iter().map(|mean| mean / total).enumerate();
        if self == Self::LogLoss {
            let wanted =
                |output: usize| if raw_outputs == 1 { label } else { f64::from(output as f64 == label) };
            return slopes.extend(shares().map(|(output, share)| share - wanted(output)));
        }
        for (class, mean) in means.iter().enumerate() {
            slopes.extend(shares().map(|(output, share)| mean * (f64::from(output == class) - share)));
        }
    }
}

/// (x − y) / (ln x − ln y), from the two logarithms.
fn logarithmic_mean(a: f64, b: f64) -> f64 {
    let distance = (a - b).abs();
    a.max(b).exp() * if distance > 0.0 { -(-distance).exp_m1() / distance } else { 1.0 }
}
