use crate::Decision;
use crate::quantile::median;

/// Settles a tentative feature without a test, from its score and the best shadow's in each of some trials.
///
/// `evidence_hits` are those of its `hits` that only evidence from outside the model earned. Such evidence has no
/// scores on the model's scale, so its counterpart of a high median is a hit in most trials.
pub fn rough_fix(scores: &[f64], best_shadows: &[f64], hits: usize, evidence_hits: usize) -> Decision {
    let by_model = median(scores.iter().copied()) > median(best_shadows.iter().copied());
    let by_evidence = evidence_hits > 0 && 2 * hits > best_shadows.len();
    if by_model || by_evidence { Decision::Accepted } else { Decision::Rejected }
}
