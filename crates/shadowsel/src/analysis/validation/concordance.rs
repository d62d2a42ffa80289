//! Harrell's C, as R's `survival` defines it.

use shadowsel_core::Target;

use crate::strata::members;

/// The weighted share of comparable pairs in which the row with the higher risk has its event first. Equal risks
/// count for half. A pair is comparable if it is in one stratum, and one row is known to outlive the other's event,
/// and had entered by then.
pub(super) fn concordance(
    (times, events, entries): (&Target, &[bool], Option<&[f64]>),
    risks: &[f64],
    weights: &[f64],
    strata: &[usize],
) -> f64 {
    let (mut concordant, mut pairs) = (0.0, 0.0);
    for mut rows in members(strata) {
        let mut ascending: Vec<f64> = rows.iter().map(|&row| risks[row]).collect();
        ascending.sort_by(f64::total_cmp);
        let rank = |row: usize| ascending.partition_point(|&risk| risk < risks[row]);
        // A row that is censored at the time of an event outlives it.
        let end = |row: usize| (times.value(row, 0), !events[row]);
        rows.sort_by(|&a, &b| end(b).partial_cmp(&end(a)).expect("times are finite"));

        let mut outliving = PrefixSums(vec![0.0; rows.len() + 1]);
        let mut entered: Vec<(f64, usize)> =
            entries.iter().flat_map(|it| rows.iter().map(|&row| (it[row], row))).collect();
        entered.sort_by(|a, b| a.0.total_cmp(&b.0));
        for tied in rows.chunk_by(|&a, &b| end(a) == end(b)) {
            while let Some((_, row)) = entered.pop_if(|last| last.0 >= end(tied[0]).0) {
                outliving.add(rank(row), -weights[row]);
            }
            for &row in tied.iter().filter(|&&row| events[row]) {
                concordant +=
                    weights[row] * outliving.below(rank(row)).midpoint(outliving.below(rank(row) + 1));
                pairs += weights[row] * outliving.below(rows.len());
            }
            tied.iter().for_each(|&row| outliving.add(rank(row), weights[row]));
        }
    }
    if pairs > 1e-9 * weights.iter().map(|weight| weight * weight).sum::<f64>() {
        concordant / pairs
    } else {
        0.5
    }
}

/// Fenwick's tree: the weight at all ranks below any one.
struct PrefixSums(Vec<f64>);

impl PrefixSums {
    fn add(&mut self, rank: usize, weight: f64) {
        let mut node = rank + 1;
        while node < self.0.len() {
            self.0[node] += weight;
            node += node & node.wrapping_neg();
        }
    }

    fn below(&self, rank: usize) -> f64 {
        std::iter::successors(Some(rank), |&node| (node > 0).then(|| node & (node - 1)))
            .map(|node| self.0[node])
            .sum()
    }
}

#[cfg(test)]
mod tests {
    use super::{Target, concordance};
    use crate::survival_cases::cases;

    #[test]
    fn it_equals_rs_with_ties_weights_and_strata() {
        for case in cases() {
            let times = Target::numbers(case.times).unwrap();
            let found = concordance(
                (&times, &case.events, case.entries.as_deref()),
                &case.log_risks,
                &case.weights,
                &case.strata,
            );
            assert!((found - case.concordance).abs() < 1e-12, "{found} against {}", case.concordance);
        }
    }
}
