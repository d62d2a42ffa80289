use crate::Decision;
use crate::quantile::median;

/// Settles tentative features without a test, by their medians over some trials.
#[derive(Debug)]
pub struct RoughFix {
    best_shadow: Option<f64>,
    trials: usize,
}

impl RoughFix {
    /// From the best shadow's score in each of those trials.
    pub fn new(best_shadows: impl ExactSizeIterator<Item = f64>) -> Self {
        Self { trials: best_shadows.len(), best_shadow: median(best_shadows) }
    }

    /// `evidence_hits` are those of a feature's `hits` that only evidence from outside the model earned. Such evidence
    /// has no scores on the model's scale, so its counterpart of a high median is a hit in most trials.
    pub fn decide(&self, scores: &[f64], hits: usize, evidence_hits: usize) -> Decision {
        let by_model = median(scores.iter().copied()) > self.best_shadow;
        let by_evidence = evidence_hits > 0 && 2 * hits > self.trials;
        if by_model || by_evidence { Decision::Accepted } else { Decision::Rejected }
    }
}
