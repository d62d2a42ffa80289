//! Keeps a rare class from being favoured twice: by a balanced draw of rows, and by weights that favour it too.

use shadowsel_core::Target;

/// The rows of each class in a balanced draw of `total`. What a small class cannot fill goes to the larger ones.
pub(crate) fn even_shares(total: usize, sizes: &[f64]) -> Vec<f64> {
    let mut ascending: Vec<usize> = (0..sizes.len()).collect();
    ascending.sort_by(|&a, &b| sizes[a].total_cmp(&sizes[b]));
    let (mut shares, mut left) = (sizes.to_vec(), total as f64);
    for (served, &class) in ascending.iter().enumerate() {
        shares[class] = sizes[class].min(left / (sizes.len() - served) as f64);
        left -= shares[class];
    }
    shares
}

/// Lowers the weights of the classes that a draw favours, where it turns sizes `before` into sizes `after`.
///
/// Against the largest class, a class then gains as much as the draw or its weights give it, whichever
/// is more, and not the product of the two.
pub(super) fn discount(target: &Target, weights: &mut [f64], before: &[f64], after: &[f64]) {
    let Some(labels) = target.labels() else { return };
    let (mut sums, mut rows) = (vec![0.0; before.len()], vec![0.0; before.len()]);
    for (&class, weight) in labels.iter().zip(&*weights) {
        sums[class as usize] += weight;
        rows[class as usize] += 1.0;
    }
    let largest = (0..before.len()).max_by(|&a, &b| before[a].total_cmp(&before[b])).unwrap_or(0);
    let gain =
        |new: &[f64], old: &[f64], class: usize| new[class] / old[class] / (new[largest] / old[largest]);
    let factor = |class| match (gain(after, before, class), gain(&sums, &rows, class)) {
        (by_draw, by_weights) if by_draw > 1.0 && by_weights > 1.0 && by_weights.is_finite() => {
            1.0 / by_draw.min(by_weights)
        }
        _ => 1.0,
    };
    let factors: Vec<f64> = (0..before.len()).map(factor).collect();
    weights.iter_mut().zip(labels).for_each(|(weight, &class)| *weight *= factors[class as usize]);
}
