use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::quantile::median;
use crate::rough_fix::RoughFix;
use crate::rule::{FEWEST_POOLED_TRIALS, PooledRule, tail};
use crate::selection::Standing;
use crate::{Basis, Decision, Selection, ShadowSummary, Stop};

/// What would settle a tentative feature.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Advice {
    rough_fix: Decision,
    more_trials: Option<(usize, Decision)>,
}

impl Advice {
    /// What the rough fix would decide.
    pub fn rough_fix(&self) -> Decision {
        self.rough_fix
    }

    /// About how many more trials at the present hit rate would decide it, and how. There is no
    /// such number when it hits about half of the time.
    pub fn more_trials(&self) -> Option<(usize, Decision)> {
        self.more_trials
    }
}

/// How one feature fared.
#[derive(Debug, Clone, PartialEq)]
pub struct FeatureOutcome {
    decision: Decision,
    basis: Option<Basis>,
    decided_at: Option<usize>,
    hits: usize,
    history: Vec<f64>,
    median_score: Option<f64>,
    details: Vec<f64>,
    p_values: [f64; 2],
    adjusted_p_value: Option<f64>,
    advice: Option<Advice>,
    q_value: Option<f64>,
    found_by_model: bool,
    found_by: Vec<usize>,
    partner: Option<u32>,
    evidence_hits: Vec<usize>,
}

impl FeatureOutcome {
    /// The verdict.
    pub fn decision(&self) -> Decision {
        self.decision
    }

    /// What decided it, unless it is tentative.
    pub fn basis(&self) -> Option<Basis> {
        self.basis
    }

    /// How many trials had run when it was decided, unless it is tentative.
    pub fn decided_at(&self) -> Option<usize> {
        self.decided_at
    }

    /// The trials in which it beat the shadows.
    pub fn hits(&self) -> usize {
        self.hits
    }

    /// The trials that it took part in: all of them, up to its rejection.
    pub fn trials(&self) -> usize {
        self.history.len()
    }

    /// Its score in each of its trials, from the run's first.
    pub fn history(&self) -> &[f64] {
        &self.history
    }

    /// The median of its scores, if it has any.
    pub fn median_score(&self) -> Option<f64> {
        self.median_score
    }

    /// Its mean score for each class, if the scores had [details](crate::Scores::with_details).
    pub fn details(&self) -> &[f64] {
        &self.details
    }

    /// The chance of at least its hits in as many fair tosses. This is not an error rate.
    pub fn hit_p_value(&self) -> f64 {
        self.p_values[0]
    }

    /// The chance of at most its hits in as many fair tosses.
    pub fn miss_p_value(&self) -> f64 {
        self.p_values[1]
    }

    /// Under the strict rule, (misses + 1) / (trials + 1) over its own trials. With combined evidence, the least
    /// such p-value of any kind, each over its share.
    pub fn adjusted_p_value(&self) -> Option<f64> {
        self.adjusted_p_value
    }

    /// The least false discovery rate at which it is a discovery, once the pooled trials are over.
    pub fn q_value(&self) -> Option<f64> {
        self.q_value
    }

    /// After pooled trials, whether the model's scores speak for it: they make it a discovery, or earned it hits in
    /// most trials.
    pub fn is_found_by_model(&self) -> bool {
        self.found_by_model
    }

    /// The other evidence that makes it a discovery, by index in [`Selection::evidence`]. If nothing else speaks for
    /// it, any that earned it hits in most trials.
    pub fn found_by(&self) -> &[usize] {
        &self.found_by
    }

    /// The feature with which it earned its score, if evidence that names [partners](crate::Evidence::with_partners)
    /// speaks for it.
    pub fn partner(&self) -> Option<u32> {
        self.partner
    }

    /// The trials in which it earned a hit on other evidence, and not on the model's.
    pub fn evidence_hits(&self) -> &[usize] {
        &self.evidence_hits
    }

    /// What would settle it, if it is tentative and more hits could change that.
    pub fn advice(&self) -> Option<Advice> {
        self.advice
    }
}

/// The decisions of a selection, and their history.
#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    features: Vec<FeatureOutcome>,
    shadows: Vec<ShadowSummary>,
    stop: Stop,
}

impl Outcome {
    /// Every feature, by number.
    pub fn features(&self) -> &[FeatureOutcome] {
        &self.features
    }

    /// The numbers of the features with this decision, ascending.
    pub fn with_decision(&self, decision: Decision) -> Vec<usize> {
        (0..self.features.len()).filter(|&feature| self.features[feature].decision == decision).collect()
    }

    /// The shadows' scores in each trial.
    pub fn shadows(&self) -> &[ShadowSummary] {
        &self.shadows
    }

    /// The number of trials applied.
    pub fn trials(&self) -> usize {
        self.shadows.len()
    }

    /// Why the run ended.
    pub fn stop(&self) -> Stop {
        self.stop
    }
}

impl Selection {
    /// What is decided so far. The rough fix, if asked for, applies only once the run is done.
    pub fn outcome(&self) -> Outcome {
        let mut features = self.tested_features();
        self.add_evidence(&mut features);
        self.settle_or_advise(&mut features);
        let shadows = self.records().iter().map(|record| record.shadows).collect();
        Outcome { features, shadows, stop: self.stop() }
    }

    /// The features as the rule left them.
    fn tested_features(&self) -> Vec<FeatureOutcome> {
        let (rule, mut p_values) = (self.rule(), HashMap::new());
        let is_classic = self.settings.pooled_rule().is_none();
        let classes = self.records().iter().map(|record| record.details.len()).max().unwrap_or(0);
        // Records hold the live features in order, so each is read from front to back.
        let mut next_entries = vec![0; self.records().len()];
        let feature = |&Standing { decision, hits, decided_at }| {
            let trials = decided_at.filter(|_| decision == Decision::Rejected).unwrap_or(next_entries.len());
            let mut history = Vec::with_capacity(trials);
            let mut details = vec![0.0; classes];
            for (record, entry) in self.records().iter().zip(&mut next_entries[..trials]) {
                history.push(record.real[*entry]);
                for (mean, class) in details.iter_mut().zip(&record.details) {
                    *mean += class[*entry] / trials as f64;
                }
                *entry += 1;
            }
            let decided_at = decided_at.filter(|_| decision != Decision::Tentative);
            let tails = || [hits, trials - hits].map(|count| tail(count, trials));
            FeatureOutcome {
                decision,
                basis: decided_at.map(|trials| if trials == 0 { Basis::Excluded } else { Basis::Test }),
                decided_at,
                hits,
                median_score: median(history.iter().copied()),
                history,
                details,
                p_values: *p_values.entry((hits, trials)).or_insert_with(tails),
                adjusted_p_value: rule.adjusted_p_value(trials - hits, trials).filter(|_| is_classic),
                advice: None,
                q_value: None,
                found_by_model: false,
                found_by: Vec::new(),
                partner: None,
                evidence_hits: Vec::new(),
            }
        };
        self.standings.iter().map(feature).collect()
    }

    /// Fills in what the ledger says, and which evidence earned the hits.
    fn add_evidence(&self, features: &mut [FeatureOutcome]) {
        let Some(rule) = self.settings.pooled_rule() else { return };
        let (evidence, ledger) = (self.evidence(), self.ledger.as_ref());
        let has_q_values = rule != PooledRule::HitsAlone || self.records().len() >= FEWEST_POOLED_TRIALS;
        for (position, feature) in self.lineup.all().into_iter().enumerate() {
            let feature = &mut features[feature as usize];
            let trials = 0..feature.trials();
            let is_model_hit = |&trial: &usize| feature.history[trial] > self.records()[trial].shadows.bar();
            let is_other_hit =
                |&trial: &usize| evidence.iter().any(|evidence| evidence.is_hit(position, trial));
            let is_most = |hits: usize| feature.decision != Decision::Rejected && 2 * hits > trials.len();
            let speaks = |kind: usize| ledger.is_some_and(|ledger| ledger.speaks_for(kind, position));
            let hits_of =
                |index: usize| trials.clone().filter(|&it| evidence[index].is_hit(position, it)).count();

            let found_by_model = speaks(0) || is_most(trials.clone().filter(is_model_hit).count());
            let mut found_by: Vec<usize> = (0..evidence.len()).filter(|&index| speaks(1 + index)).collect();
            if found_by.is_empty() && !found_by_model {
                found_by.extend((0..evidence.len()).filter(|&index| is_most(hits_of(index))));
            }
            feature.evidence_hits =
                trials.clone().filter(|it| is_other_hit(it) && !is_model_hit(it)).collect();
            (feature.found_by_model, feature.found_by) = (found_by_model, found_by);
            feature.partner = feature.found_by.iter().find_map(|&index| evidence[index].partners[position]);
            feature.q_value = ledger.filter(|_| has_q_values).map(|it| it.q_values[position]);
            feature.adjusted_p_value =
                ledger.filter(|_| rule.is_max_t()).map(|it| it.adjusted_p_values[position]);
        }
    }

    fn settle_or_advise(&self, features: &mut [FeatureOutcome]) {
        let trials = self.records().len();
        let by_medians = RoughFix::new(self.records().iter().map(|record| record.shadows.max()));
        let bar = median(self.records().iter().map(|record| record.shadows.bar()));
        let mut forecasts = HashMap::new();
        let tests_hits = self.settings.pooled_rule().is_none_or(PooledRule::tests_hits);
        let is_open = |standing: &Standing| standing.decided_at.is_none() && tests_hits;
        for (feature, _) in features.iter_mut().zip(&self.standings).filter(|(_, standing)| is_open(standing))
        {
            let rough_fix = by_medians.decide(&feature.history, feature.hits, feature.evidence_hits.len());
            let mut settle = |decision, basis| {
                (feature.decision, feature.basis, feature.decided_at) = (decision, Some(basis), Some(trials));
            };
            if self.is_done() && self.settings.rough_fix() {
                settle(rough_fix, Basis::RoughFix);
            } else if self.is_done() && self.settings.rejects_weak_tentatives && feature.median_score <= bar {
                settle(Decision::Rejected, Basis::LowMedian);
            } else if trials > 0 {
                let forecast = || self.rule().forecast(feature.hits, trials);
                let more_trials = *forecasts.entry(feature.hits).or_insert_with(forecast);
                feature.advice = Some(Advice { rough_fix, more_trials });
            }
        }
    }
}
