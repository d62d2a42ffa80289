//! Marks the accepted features that are not the same late as early.

use shadowsel_core::Codes;
use shadowsel_report::{Decision, Drift, Results};
use shadowsel_scan::dependence::{column_scores, standardised};

use super::rows::target_series;
use crate::dataset::Table;

/// A difference counts from so many standard errors.
const CLEAR: f64 = 3.0;
/// Values shift if this share of the rows would have to move for both halves to be alike.
const SHIFTED_SHARE: f64 = 0.25;

pub(crate) fn add_drift(table: &Table, results: &mut Results) {
    let Some(times) = &table.times else { return };
    let mut sorted = times.clone();
    sorted.sort_unstable();
    let first_late = sorted[sorted.len() / 2].max(sorted[0] + 1);
    let (early, late): (Vec<u32>, Vec<u32>) =
        (0..times.len() as u32).partition(|&row| times[row as usize] < first_late);
    let (halves, targets) = ([early, late], target_series(table));
    let accepted =
        results.features.iter_mut().zip(&table.features).filter(|it| it.0.decision == Decision::Accepted);
    for (feature, tested) in accepted.filter(|_| !halves[1].is_empty()) {
        let columns = || table.tested[tested.columns.clone()].iter();
        let of_effect = columns().find_map(|it| {
            targets.iter().find_map(|target| change_of_effect(it.modelled(), target, &halves))
        });
        feature.drift =
            of_effect.or(columns().any(|column| shifts(&column.codes, &halves)).then_some(Drift::Shifts));
    }
}

fn change_of_effect(codes: &Codes, target: &[f64], halves: &[Vec<u32>; 2]) -> Option<Drift> {
    let scores = if codes.is_categorical() { level_means(codes, target) } else { column_scores(codes) };
    let [(early, early_error), (late, late_error)] = halves.each_ref().map(|rows| {
        let [x, y] = [&scores[..], target]
            .map(|all| standardised(rows.iter().map(|&row| all[row as usize]).collect()));
        (
            x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>() / rows.len() as f64,
            (rows.len() as f64).sqrt().recip(),
        )
    });
    let (early, late) = (early.abs(), late * early.signum());
    if early < CLEAR * early_error {
        None
    } else if late < -CLEAR * late_error {
        Some(Drift::Reverses)
    } else {
        (late < early / 2.0 && early - late > CLEAR * early_error.hypot(late_error)).then_some(Drift::Fades)
    }
}

/// For each row, the target's mean at its level.
fn level_means(codes: &Codes, target: &[f64]) -> Vec<f64> {
    let (cells, counts, mut sums) = (codes.to_dense(), codes.counts(), [0.0; 256]);
    cells.iter().zip(target).for_each(|(&code, value)| sums[usize::from(code)] += value);
    cells.iter().map(|&code| sums[usize::from(code)] / counts[usize::from(code)] as f64).collect()
}

/// By Kolmogorov's distance for ordered codes, and the total variation for levels, each beyond what chance gives.
fn shifts(codes: &Codes, halves: &[Vec<u32>; 2]) -> bool {
    let [early, late] =
        halves.each_ref().map(|rows| codes.take(rows).counts().map(|it| it as f64 / rows.len() as f64));
    let differences = early.iter().zip(late).map(|(early, late)| early - late);
    let (distance, freedom) = match codes.is_categorical() {
        true => (
            differences.map(f64::abs).sum::<f64>() / 2.0,
            codes.counts().iter().filter(|&&it| it > 0).count(),
        ),
        false => {
            let cumulative =
                differences.scan(0.0, |sum, difference| Some(std::mem::replace(sum, *sum + difference)));
            (cumulative.map(f64::abs).fold(0.0, f64::max), 4)
        }
    };
    let variance: f64 = halves.iter().map(|rows| (rows.len() as f64).recip()).sum();
    distance > SHIFTED_SHARE + (freedom as f64 * variance).sqrt() / 2.0
}
