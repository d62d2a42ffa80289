//! Keeps a rare class from being favoured twice: by a balanced draw of rows, and by weights that favour it too.

use shadowsel_core::Target;

/// Weights that have nothing to do with the classes still differ among them by chance, but seldom by this factor.
const NOTICEABLE: f64 = 1.2;

/// The rows of each class in a balanced draw of `total`. What a small class cannot fill goes to the larger ones.
pub(super) fn even_shares(total: usize, sizes: &[f64]) -> Vec<f64> {
    let mut ascending: Vec<usize> = (0..sizes.len()).collect();
    ascending.sort_by(|&a, &b| sizes[a].total_cmp(&sizes[b]));
    let (mut shares, mut left) = (sizes.to_vec(), total as f64);
    for (served, &class) in ascending.iter().enumerate() {
        shares[class] = sizes[class].min(left / (sizes.len() - served) as f64);
        left -= shares[class];
    }
    shares
}

/// A factor for each row's weight, for a draw that turns classes of sizes `before` into sizes `after`.
///
/// Against the largest class, a class then gains as much as the draw or its weights give it, whichever
/// is more, and not the product of the two. `None` means that every factor is 1.
pub(super) fn discounts(target: &Target, weights: &[f64], before: &[f64], after: &[f64]) -> Option<Vec<f64>> {
    let labels = target.labels()?;
    let (mut sums, mut rows) = (vec![0.0; before.len()], vec![0.0; before.len()]);
    for (&class, weight) in labels.iter().zip(weights) {
        sums[class as usize] += weight;
        rows[class as usize] += 1.0;
    }
    let largest = (0..before.len()).max_by(|&a, &b| before[a].total_cmp(&before[b]))?;
    let gain =
        |new: &[f64], old: &[f64], class: usize| new[class] / old[class] / (new[largest] / old[largest]);
    let factor = |class| match (gain(after, before, class), gain(&sums, &rows, class)) {
        (by_draw, by_weights) if by_draw > 1.0 && by_weights > NOTICEABLE && by_weights.is_finite() => {
            1.0 / by_draw.min(by_weights)
        }
        _ => 1.0,
    };
    let factors: Vec<f64> = (0..before.len()).map(factor).collect();
    let by_row = || labels.iter().map(|&class| factors[class as usize]).collect();
    factors.iter().any(|&factor| factor != 1.0).then(by_row)
}

/// Applies the [`discounts`].
pub(super) fn discount(target: &Target, weights: &mut [f64], before: &[f64], after: &[f64]) {
    let factors = discounts(target, weights, before, after).unwrap_or_default();
    weights.iter_mut().zip(factors).for_each(|(weight, factor)| *weight *= factor);
}
