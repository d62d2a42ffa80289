/// How an ensemble's raw outputs relate to the scale of [`Target::value`](crate::Target::value).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Link {
    /// They are on that scale already, as in a random forest or in boosting with squared loss.
    Identity,
    /// They are log-odds (one output) or the inputs of a softmax (several), as in a boosted classifier.
    Logit,
    /// They are logarithms, as in boosting with Poisson, gamma or Tweedie loss.
    Log,
}

impl Link {
    /// Turns one row's raw outputs into predictions.
    pub fn invert(self, outputs: &mut [f64]) {
        match (self, outputs) {
            (Self::Identity, _) => {}
            (Self::Logit, [log_odds]) => *log_odds = 1.0 / (1.0 + (-*log_odds).exp()),
            (Self::Logit, outputs) => {
                let highest = outputs.iter().copied().fold(f64::MIN, f64::max);
                outputs.iter_mut().for_each(|output| *output = (*output - highest).exp());
                let total: f64 = outputs.iter().sum();
                outputs.iter_mut().for_each(|output| *output /= total);
            }
            (Self::Log, outputs) => outputs.iter_mut().for_each(|output| *output = output.exp()),
        }
    }
}

/// What a model's raw outputs stand for, where that lets them be explained as probabilities or as a loss.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// Log-odds (one output) or the inputs of a softmax (several).
    Logits,
    /// The probabilities of the classes, as in a random forest.
    Probabilities,
    /// Numbers that were fitted by squared error.
    SquaredError,
}

impl Objective {
    /// `logits`, `probabilities` or `squared-error`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Logits => "logits",
            Self::Probabilities => "probabilities",
            Self::SquaredError => "squared-error",
        }
    }

    /// The reverse of [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        [Self::Logits, Self::Probabilities, Self::SquaredError].into_iter().find(|it| it.name() == name)
    }
}
