//! The events that each row would be expected to have in its time at risk: Breslow's estimate of the cumulative
//! hazard. With equal risks it is Nelson and Aalen's.

use crate::strata::members;

/// One row's observed and expected events. Their difference is its martingale residual.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Counts {
    pub observed: f64,
    pub expected: f64,
}

/// A row's counts in each third of follow-up. The thirds hold equally many events.
pub(super) type ByThird = [Counts; 3];

/// Each stratum has a hazard of its own, which a row's `log_risk` multiplies.
pub(super) fn counts(
    (times, events): (&[f64], &[bool]),
    log_risks: &[f64],
    weights: Option<&[f64]>,
    strata: &[usize],
) -> Vec<ByThird> {
    let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
    let third_of = thirds(times, events);
    let mut counts = vec![ByThird::default(); times.len()];
    for mut rows in members(strata) {
        rows.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
        let ties: Vec<&[usize]> = rows.chunk_by(|&a, &b| times[a] == times[b]).collect();
        let (mut at_risk, mut hazards) = (0.0, vec![0.0; ties.len()]);
        for (hazard, tied) in hazards.iter_mut().zip(&ties).rev() {
            at_risk += tied.iter().map(|&row| weight(row) * log_risks[row].exp()).sum::<f64>();
            *hazard = tied.iter().filter(|&&row| events[row]).map(|&row| weight(row)).sum::<f64>() / at_risk;
        }
        let mut cumulative = [0.0; 3];
        for (hazard, tied) in hazards.into_iter().zip(ties) {
            let third = third_of(times[tied[0]]);
            cumulative[third] += hazard;
            for &row in tied {
                counts[row] =
                    cumulative.map(|sum| Counts { observed: 0.0, expected: sum * log_risks[row].exp() });
                counts[row][third].observed = f64::from(events[row]);
            }
        }
    }
    counts
}

fn thirds(times: &[f64], events: &[bool]) -> impl Fn(f64) -> usize + use<> {
    let mut ends: Vec<f64> =
        times.iter().zip(events).filter(|(_, event)| **event).map(|(&time, _)| time).collect();
    ends.sort_by(f64::total_cmp);
    let bounds =
        [1, 2].map(|third| ends.get(ends.len().saturating_sub(1) * third / 3).copied().unwrap_or(0.0));
    move |time| bounds.iter().filter(|&&bound| time > bound).count()
}

pub(super) fn total(thirds: &ByThird) -> Counts {
    Counts {
        observed: thirds.iter().map(|third| third.observed).sum(),
        expected: thirds.iter().map(|third| third.expected).sum(),
    }
}

#[cfg(test)]
mod tests {
    use super::{counts, total};
    use crate::survival_cases::cases;

    #[test]
    fn residuals_equal_those_of_rs_coxph() {
        for case in cases() {
            let counts =
                counts((&case.times, &case.events), &case.log_risks, Some(&case.weights), &case.strata);
            for (counts, expected) in counts.iter().map(total).zip(case.martingale) {
                assert!((counts.observed - counts.expected - expected).abs() < 1e-9);
            }
        }
    }
}
