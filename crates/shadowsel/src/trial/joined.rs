//! One score for a set of columns, and one for several outcomes.

use shadowsel_boruta::Scores;

/// A score for each set, from those of its columns. The sets from `first_shadow` on are shadows.
///
/// The sum over k columns of noise is k times a shadow column's mean, and varies √k times as much as one does. So
/// a set's excess over that is divided by √k, and sets of all sizes can be held to one bar.
pub(super) fn of_sets(members: &[Vec<f64>], first_shadow: usize) -> Vec<f64> {
    let shadows = || members[first_shadow..].iter().flatten();
    let noise = shadows().sum::<f64>() / shadows().count().max(1) as f64;
    let score = |scores: &Vec<f64>| match scores[..] {
        [score] => score,
        _ => noise + scores.iter().map(|score| score - noise).sum::<f64>() / (scores.len() as f64).sqrt(),
    };
    members.iter().map(score).collect()
}

/// Each feature's and shadow's best score for any outcome. Its own score for each becomes the details.
///
/// Outcomes have their own units, so each one's scores are divided by their lower median size. At least half of them
/// are shadows', so that is the size of noise, even if every feature is strong. Features count in it too, which keeps them exchangeable with shadows.
pub(super) fn of_outcomes(mut all: Vec<Scores>) -> Scores {
    if all.len() == 1 {
        return all.remove(0);
    }
    let (mut best, mut details) = (Vec::new(), Vec::new());
    for (real, shadows, _) in all.into_iter().map(Scores::into_parts) {
        let scores = || real.iter().chain(&shadows);
        let mut sizes: Vec<f64> = scores().map(|score| score.abs()).filter(|&size| size > 0.0).collect();
        sizes.sort_by(f64::total_cmp);
        let unit = sizes.get(sizes.len().saturating_sub(1) / 2).unwrap_or(&1.0);
        best.resize(scores().count(), f64::MIN);
        best.iter_mut().zip(scores()).for_each(|(best, score)| *best = best.max(score / unit));
        details.push(real);
    }
    let shadows = best.split_off(details[0].len());
    Scores::new(best, shadows).with_details(details)
}
