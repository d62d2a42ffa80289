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

/// Each stratum has a hazard of its own, which a row's `log_risk` multiplies. A row is at risk after its entry.
pub(super) fn counts(
    (times, events, entries): (&[f64], &[bool], Option<&[f64]>),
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
        let risk = |row: usize| weight(row) * log_risks[row].exp();
        // The number of a row's first time at risk.
        let first =
            |row: usize| entries.map_or(0, |it| ties.partition_point(|tied| times[tied[0]] <= it[row]));
        let mut entering = vec![0.0; ties.len()];
        rows.iter().for_each(|&row| entering[first(row)] += risk(row));
        let (mut at_risk, mut hazards) = (0.0, vec![0.0; ties.len()]);
        for ((hazard, tied), entering) in hazards.iter_mut().zip(&ties).zip(entering).rev() {
            let ending: f64 = tied.iter().map(|&row| risk(row)).sum();
            // Rounding in the subtraction must not leave fewer at risk than those who end here.
            at_risk = f64::max(at_risk + ending, ending);
            *hazard = tied.iter().filter(|&&row| events[row]).map(|&row| weight(row)).sum::<f64>() / at_risk;
            at_risk -= entering;
        }
        let mut cumulative = vec![[0.0; 3]];
        for (hazard, tied) in hazards.into_iter().zip(&ties) {
            let (third, mut so_far) = (third_of(times[tied[0]]), cumulative[cumulative.len() - 1]);
            so_far[third] += hazard;
            cumulative.push(so_far);
            for &row in *tied {
                let (before, factor) = (cumulative[first(row)], log_risks[row].exp());
                counts[row] = [0, 1, 2]
                    .map(|it| Counts { observed: 0.0, expected: (so_far[it] - before[it]) * factor });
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
            let counts = counts(
                (&case.times, &case.events, case.entries.as_deref()),
                &case.log_risks,
                Some(&case.weights),
                &case.strata,
            );
            for (counts, expected) in counts.iter().map(total).zip(case.martingale) {
                assert!((counts.observed - counts.expected - expected).abs() < 1e-9);
            }
        }
    }
}
