//! Holds a selection's decisions to the examination of its rows.

use shadowsel_boruta::{Decisions, Evidence, Selection, q_values};
use shadowsel_report::{Decision, Evidence as EvidenceKind, Reason, Results};

use super::examination::Examination;
use super::rows::Retest;
use crate::evidence::kind_of;

/// An inflation is only an estimate, and its error would grow with the statistic. So no first test counts for more than
/// this adjusted p-value, which rescues a feature from mild dependence and from no more.
const LEAST_TRUSTED: f64 = 0.002;

/// The second test of a spread is one more chance for noise, so it gets only this part of the error rate.
const SPREAD_SHARE: f64 = 0.1;

impl Examination {
    /// Raises each feature's p-value to the one that allows for dependence. An accepted feature that is then beyond
    /// the error rate becomes tentative: the rows cannot show that it matters, nor that it does not.
    pub fn review(
        &self,
        of_spread: Self,
        selection: &Selection,
        decisions: &Decisions,
        results: &mut Results,
    ) {
        results.dependence = self.found.clone();
        for mut found in of_spread.found.into_iter().filter(|found| !self.found.contains(found)) {
            found.is_of_spread = true;
            results.dependence.push(found);
        }
        results.unexamined = std::cmp::max_by_key(self.unexamined.clone(), of_spread.unexamined, Vec::len);
        if results.dependence.is_empty() {
            return;
        }
        let mut retests = self.retests.clone();
        for (feature, more) in of_spread.features.iter().zip(of_spread.retests) {
            retests[self.features.partition_point(|it| it < feature)]
                .extend(more.into_iter().map(|it| Retest { p_value: it.p_value / SPREAD_SHARE, ..it }));
        }
        let plain =
            self.features.iter().map(|&it| decisions.features()[it as usize].p_value().unwrap_or(1.0));
        let worst = |(first, retests): (f64, &Vec<Retest>)| {
            retests.iter().map(|retest| retest.with_first(first)).fold(0.0, f64::max)
        };
        let firsts = deflatable_p_values(selection.evidence(), self.features.len());
        let robust: Vec<f64> = firsts.into_iter().zip(&retests).map(worst).collect();
        let q_values =
            q_values(&Vec::from_iter(plain.zip(&robust).map(|(plain, &robust)| plain.max(robust))));
        for ((&number, robust), q_value) in self.features.iter().zip(robust).zip(q_values) {
            let feature = &mut results.features[number as usize];
            let bonferroni = (robust * self.features.len() as f64).min(1.0);
            feature.adjusted_p_value = feature.adjusted_p_value.map(|adjusted| adjusted.max(bonferroni));
            feature.q_value = feature.q_value.map(|_| q_value);
            let rate = feature.adjusted_p_value.or(feature.q_value);
            let is_beyond = rate.is_some_and(|rate| rate > selection.settings().error_rate() * (1.0 + 1e-9));
            // More trials would accept a feature with advice only to have it held back here.
            if is_beyond
                && (feature.decision == Decision::Accepted
                    || (feature.advice.is_some() && feature.q_value.is_some()))
            {
                (feature.decision, feature.reason, feature.advice) =
                    (Decision::Tentative, Some(Reason::Dependence), None);
            }
        }
    }
}

/// Each feature's p-value from the tests of one column at a time, for which a factor on the variance can make up. The model
/// and the scans of pairs and triples try so many shapes that they learn dependent rows by heart, and then find every column.
fn deflatable_p_values(evidence: &[Evidence], features: usize) -> Vec<f64> {
    let is_of_one_column = |evidence: &&Evidence| {
        matches!(kind_of(evidence), Some(EvidenceKind::Alone | EvidenceKind::Residual | EvidenceKind::Spread))
    };
    let mut least = vec![1.0_f64; features];
    for evidence in evidence.iter().filter(is_of_one_column) {
        least.iter_mut().zip(evidence.weighted_p_values()).for_each(|(least, it)| *least = least.min(it));
    }
    least.into_iter().map(|p_value| p_value.max(LEAST_TRUSTED / features as f64)).collect()
}
