use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::method::FEWEST_POOLED_TRIALS;
use crate::quantile::median;
use crate::rough_fix::RoughFix;
use crate::rule::tail;
use crate::selection::FeatureState;
use crate::{Basis, Decision, Method, Selection, ShadowSummary, Stop};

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
pub struct FeatureDecision {
    decision: Decision,
    basis: Basis,
    decided_at: Option<usize>,
    hits: usize,
    history: Vec<f64>,
    median_score: Option<f64>,
    details: Vec<f64>,
    hit_p_value: f64,
    adjusted_p_value: Option<f64>,
    advice: Option<Advice>,
    p_value: Option<f64>,
    q_value: Option<f64>,
    found_by_model: bool,
    found_by: Vec<usize>,
    partner: Option<u32>,
    evidence_hits: Vec<usize>,
}

impl FeatureDecision {
    /// The verdict.
    pub fn decision(&self) -> Decision {
        self.decision
    }

    /// What its decision rests on.
    pub fn basis(&self) -> Basis {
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
        self.hit_p_value
    }

    /// Under the strict rule, (misses + 1) / (trials + 1) over its own trials. With combined evidence, the least
    /// such p-value of any kind, each over its share.
    pub fn adjusted_p_value(&self) -> Option<f64> {
        self.adjusted_p_value
    }

    /// The p-value behind its q-value: the least of any evidence, each over its share.
    pub fn p_value(&self) -> Option<f64> {
        self.p_value
    }

    /// The least false discovery rate at which it is a discovery, once the pooled trials are over.
    pub fn q_value(&self) -> Option<f64> {
        self.q_value
    }

    /// After pooled trials, whether the model's scores make it a discovery, or earned it hits in
    /// most trials.
    pub fn is_found_by_model(&self) -> bool {
        self.found_by_model
    }

    /// The other evidence that makes it a discovery, by index in [`Selection::evidence`]. If nothing else finds
    /// it, any that earned it hits in most trials.
    pub fn found_by(&self) -> &[usize] {
        &self.found_by
    }

    /// The feature with which it earned its score, if evidence that names [partners](crate::Evidence::with_partners)
    /// finds it.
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
pub struct Decisions {
    features: Vec<FeatureDecision>,
    shadows: Vec<ShadowSummary>,
    stop: Stop,
}

impl Decisions {
    /// Every feature, by number.
    pub fn features(&self) -> &[FeatureDecision] {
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
    pub fn outcome(&self) -> Decisions {
        let mut features = self.tested_features();
        self.add_evidence(&mut features);
        self.settle_or_advise(&mut features);
        let shadows = self.records().iter().map(|record| record.shadows).collect();
        Decisions { features, shadows, stop: self.stop() }
    }

    /// The features as the rule left them.
    fn tested_features(&self) -> Vec<FeatureDecision> {
        let (rule, mut p_values) = (self.rule(), HashMap::new());
        let classes = self.records().iter().map(|record| record.details.len()).max().unwrap_or(0);
        // Records hold the live features in order, so each is read from front to back.
        let mut next_entries = vec![0; self.records().len()];
        let feature = |&FeatureState { decision, hits, decided_at }| {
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
            FeatureDecision {
                decision,
                basis: if decided_at == Some(0) { Basis::Excluded } else { Basis::Hits },
                decided_at,
                hits,
                median_score: median(history.iter().copied()),
                history,
                details,
                hit_p_value: *p_values.entry((hits, trials)).or_insert_with(|| tail(hits, trials)),
                adjusted_p_value: rule.adjusted_p_value(trials - hits, trials),
                advice: None,
                p_value: None,
                q_value: None,
                found_by_model: false,
                found_by: Vec::new(),
                partner: None,
                evidence_hits: Vec::new(),
            }
        };
        self.states.iter().map(feature).collect()
    }

    /// Fills in what the pooled trials showed, and which evidence earned the hits.
    fn add_evidence(&self, features: &mut [FeatureDecision]) {
        let method = self.settings.method();
        if !method.pools_shadows() {
            return;
        }
        let (evidence, discoveries) = (self.evidence(), self.discoveries.as_ref());
        let has_q_values = method != Method::HitsAlone || self.records().len() >= FEWEST_POOLED_TRIALS;
        for (position, feature) in self.features.all().into_iter().enumerate() {
            let feature = &mut features[feature as usize];
            let trials = 0..feature.trials();
            let is_model_hit =
                |&trial: &usize| feature.history[trial] > self.records()[trial].shadows.threshold();
            let is_other_hit =
                |&trial: &usize| evidence.iter().any(|evidence| evidence.is_hit(position, trial));
            let is_most = |hits: usize| feature.decision != Decision::Rejected && 2 * hits > trials.len();
            let finds = |&index: &usize| discoveries.is_some_and(|it| it.evidence_finds(index, position));
            let hits_of =
                |index: usize| trials.clone().filter(|&it| evidence[index].is_hit(position, it)).count();

            let found_by_model = discoveries.is_some_and(|it| it.model_finds(position))
                || is_most(trials.clone().filter(is_model_hit).count());
            let mut found_by: Vec<usize> = (0..evidence.len()).filter(finds).collect();
            if found_by.is_empty() && !found_by_model {
                found_by.extend((0..evidence.len()).filter(|&index| is_most(hits_of(index))));
            }
            feature.evidence_hits =
                trials.clone().filter(|it| is_other_hit(it) && !is_model_hit(it)).collect();
            (feature.found_by_model, feature.found_by) = (found_by_model, found_by);
            feature.partner = feature.found_by.iter().find_map(|&index| evidence[index].partners[position]);
            feature.p_value = discoveries.map(|it| it.p_values[position]);
            feature.q_value = discoveries.filter(|_| has_q_values).map(|it| it.q_values[position]);
            feature.adjusted_p_value =
                discoveries.filter(|_| method.is_strict()).map(|it| it.adjusted_p_values[position]);
            let is_held_back =
                method == Method::HitsAndQValue && discoveries.is_some_and(|it| !it.contains(position));
            if is_held_back || !method.tests_hits() {
                feature.basis = Basis::ErrorRate;
            }
        }
    }

    fn settle_or_advise(&self, features: &mut [FeatureDecision]) {
        let trials = self.records().len();
        let by_medians = RoughFix::new(self.records().iter().map(|record| record.shadows.max()));
        let threshold = median(self.records().iter().map(|record| record.shadows.threshold()));
        let mut forecasts = HashMap::new();
        let tests_hits = self.settings.method().tests_hits();
        let is_open = |state: &FeatureState| state.decided_at.is_none() && tests_hits;
        for (feature, _) in features.iter_mut().zip(&self.states).filter(|(_, state)| is_open(state)) {
            let rough_fix = by_medians.decide(&feature.history, feature.hits, feature.evidence_hits.len());
            let mut settle = |decision, basis| {
                (feature.decision, feature.basis, feature.decided_at) = (decision, basis, Some(trials));
            };
            if self.is_done() && self.settings.rough_fix() {
                settle(rough_fix, Basis::RoughFix);
            } else if self.is_done()
                && self.settings.rejects_weak_tentatives
                && feature.median_score <= threshold
            {
                settle(Decision::Rejected, Basis::LowMedian);
            } else if trials > 0 {
                let forecast = || self.rule().forecast(feature.hits, trials);
                let more_trials = *forecasts.entry(feature.hits).or_insert_with(forecast);
                feature.advice = Some(Advice { rough_fix, more_trials });
            }
        }
    }
}
