use std::collections::BTreeMap;

use crate::discoveries::Discoveries;
use crate::method::next_look;
use crate::rule::Rule;
use crate::trial::TestedFeatures;
use crate::{Decision, Evidence, Progress, Record, Scores, SelectionError, Settings, Stop, Trial};

/// Where one feature stands.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FeatureState {
    pub(crate) decision: Decision,
    pub(crate) hits: usize,
    /// The trials that had run when it was decided. A tentative feature has this if no trial can change that.
    pub(crate) decided_at: Option<usize>,
}

const UNTESTED: FeatureState = FeatureState { decision: Decision::Tentative, hits: 0, decided_at: None };
const EXCLUDED: FeatureState = FeatureState { decision: Decision::Rejected, hits: 0, decided_at: Some(0) };

/// A run of Boruta, as a state machine: [`ask`](Self::ask) for trials, score them anywhere, and
/// [`tell`](Self::tell) the scores in any order. The outcome is that of running them one by one.
///
/// ```
/// use shadowsel_boruta::{Decision, Scores, Selection, Settings};
///
/// let mut selection = Selection::new(2, Settings::default())?;
/// while !selection.is_done() {
///     // These may run side by side, and none will be wasted.
///     for trial in selection.ask(selection.certain()).into_iter().rev() {
///         let real = trial.features().iter().map(|&feature| f64::from(feature)).collect();
///         selection.tell(&trial, Scores::new(real, vec![0.5; trial.shadows().len()]))?;
///     }
/// }
/// assert_eq!(selection.outcome().with_decision(Decision::Accepted), [1]);
/// # Ok::<(), shadowsel_boruta::SelectionError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Selection {
    pub(crate) settings: Settings,
    pub(crate) states: Vec<FeatureState>,
    pub(crate) features: TestedFeatures,
    records: Vec<Record>,
    /// Scores that came before an earlier trial's, by index.
    early: BTreeMap<usize, Record>,
    next_to_ask: usize,
    /// What the pooled trials showed, once they are over.
    pub(crate) discoveries: Option<Discoveries>,
    accepted: usize,
    /// The features that more trials may still decide.
    open: usize,
    last_decision: usize,
    dropped: usize,
}

impl Selection {
    /// Starts a selection among the features `0..feature_count`.
    pub fn new(feature_count: usize, settings: Settings) -> Result<Self, SelectionError> {
        Self::excluding(feature_count, &[], settings)
    }

    /// Starts a selection in which some features, such as constant columns, are rejected already.
    /// They get no shadows, and no correction counts them.
    pub fn excluding(
        feature_count: usize,
        excluded: &[u32],
        settings: Settings,
    ) -> Result<Self, SelectionError> {
        let count =
            u32::try_from(feature_count).map_err(|_| SelectionError::TooManyFeatures(feature_count))?;
        let mut states = vec![UNTESTED; feature_count];
        for &feature in excluded {
            let missing = SelectionError::NoSuchFeature { feature, count: feature_count };
            *states.get_mut(feature as usize).ok_or(missing)? = EXCLUDED;
        }
        let live: Vec<u32> =
            (0..count).filter(|&feature| states[feature as usize].decided_at.is_none()).collect();
        Ok(Self {
            open: live.len(),
            discoveries: None,
            features: TestedFeatures::new(live, &settings),
            settings,
            states,
            records: Vec::new(),
            early: BTreeMap::new(),
            next_to_ask: 0,
            accepted: 0,
            last_decision: 0,
            dropped: 0,
        })
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Hands out at most `most` of the trials not yet handed out, in order.
    ///
    /// Trials run ahead on the guess that no feature is rejected first. When one is, all trials that
    /// are out become outdated, and are handed out again without it.
    pub fn ask(&mut self, most: usize) -> Vec<Trial> {
        if self.is_done() {
            return Vec::new();
        }
        let open = self.next_to_ask.max(self.records.len())..self.settings.trials();
        let open = open.filter(|index| !self.early.contains_key(index)).take(most);
        let trials: Vec<Trial> = open.map(|index| self.features.trial(index, &self.settings)).collect();
        self.next_to_ask = trials.last().map_or(self.next_to_ask, |last| last.index() + 1);
        trials
    }

    /// Whether the selection has changed course since this trial was handed out, so that its scores would be dropped.
    pub fn is_outdated(&self, trial: &Trial) -> bool {
        trial.origin != self.features.origin
    }

    /// Gives up on the trials that are out, so that [`ask`](Self::ask) hands them out again.
    pub fn recall(&mut self) {
        self.next_to_ask = self.records.len();
    }

    /// How many of the trials not yet applied, handed out or not, are sure to be needed as they are:
    /// whatever the scores, no feature can be rejected and the run cannot end before the last of
    /// them. It is at least 1 until the run is done.
    pub fn certain(&self) -> usize {
        if self.is_done() {
            return 0;
        }
        if self.features.is_pooling {
            return next_look(self.records.len(), self.settings.trials()) - self.records.len();
        }
        let open = self.states.iter().filter(|state| state.decided_at.is_none());
        let fewest_hits = open.map(|state| state.hits).min().unwrap_or(0);
        let (rule, applied) = (self.rule(), self.records.len());
        let left = self.settings.trials().min(self.patience_ends()) - applied;
        // The weakest feature is the first that can be rejected, and the last that can be accepted.
        let may_change_course = |&more: &usize| {
            (self.may_reject_at(applied + more)
                && rule.may_reject(applied - fewest_hits + more, applied + more))
                || rule.may_accept(fewest_hits + more, applied + more)
        };
        (1..left).find(may_change_course).unwrap_or(left)
    }

    /// Takes a trial's scores, which apply once those of all earlier trials have. Scores that are
    /// outdated, repeated or past the end of the run are [dropped](Self::dropped).
    pub fn tell(&mut self, trial: &Trial, scores: Scores) -> Result<(), SelectionError> {
        self.take(Record::new(trial, scores, self.settings.percentile())?).map(|_kept| ())
    }

    /// The trials applied so far, in order: what a checkpoint stores.
    pub fn records(&self) -> &[Record] {
        &self.records
    }

    /// Takes the [`records`](Self::records) of a selection with the same features and settings, and
    /// returns how many of them could be used.
    ///
    /// The trial limit may differ, and the run then goes on exactly as one begun with the new limit.
    /// The strict rule rejects later under a higher limit, so it can use only the records up to the
    /// old run's first rejection.
    pub fn replay(&mut self, records: impl IntoIterator<Item = Record>) -> Result<usize, SelectionError> {
        let mut replayed = self.clone();
        for record in records {
            if !replayed.take(record)? {
                break;
            }
        }
        let used = replayed.records.len() - self.records.len();
        *self = Self { dropped: self.dropped, ..replayed };
        Ok(used)
    }

    /// Whether the run has ended.
    pub fn is_done(&self) -> bool {
        self.stop() != Stop::Unfinished
    }

    /// The counts so far, at no cost. They leave out the rough fix.
    pub fn progress(&self) -> Progress {
        Progress {
            trials: self.records.len(),
            trial_limit: self.settings.trials(),
            accepted: self.accepted,
            tentative: self.features.live.len() - self.accepted,
            rejected: self.states.len() - self.features.live.len(),
        }
    }

    /// How many trials were scored in vain.
    pub fn dropped(&self) -> usize {
        self.dropped
    }

    pub(crate) fn stop(&self) -> Stop {
        if self.open == 0 {
            Stop::AllDecided
        } else if self.records.len() >= self.settings.trials() {
            Stop::TrialLimit
        } else if self.records.len() >= self.patience_ends() {
            Stop::NoChange
        } else {
            Stop::Unfinished
        }
    }

    /// The evidence from outside the model, once the first trial has brought it.
    pub fn evidence(&self) -> &[Evidence] {
        self.records.first().map_or(&[], |record| &record.evidence)
    }

    pub(crate) fn rule(&self) -> Box<dyn Rule> {
        self.settings.rule(self.features.tested(), self.features.live.len())
    }

    fn patience_ends(&self) -> usize {
        let Some(patience) = self.settings.patience().filter(|_| !self.features.is_pooling) else {
            return usize::MAX;
        };
        patience.saturating_add(self.last_decision.max(self.settings.grace(self.features.tested())))
    }

    /// Says whether the record was kept.
    fn take(&mut self, record: Record) -> Result<bool, SelectionError> {
        if record.origin.selection != self.features.origin.selection {
            return Err(SelectionError::Foreign(record.index));
        }
        let is_awaited = record.index >= self.records.len() && !self.early.contains_key(&record.index);
        if self.is_done() || !is_awaited || record.origin != self.features.origin {
            self.dropped += 1;
            return Ok(false);
        }
        record.check(&self.features.live)?;
        let earlier = self.records.iter().chain(self.early.values()).find_map(Record::classes);
        if let Some((given, expected)) = record.classes().zip(earlier).filter(|(now, before)| now != before) {
            return Err(SelectionError::Length {
                trial: record.index,
                what: "lists of details",
                given,
                expected,
            });
        }
        self.early.insert(record.index, record);
        while let Some(next) = self.early.remove(&self.records.len()) {
            let origin = self.features.origin;
            self.apply(next);
            if self.features.origin != origin || self.is_done() {
                self.dropped += std::mem::take(&mut self.early).len();
                self.next_to_ask = self.records.len();
            }
        }
        Ok(true)
    }

    /// One step of Boruta: count the hits, test the open features, and let the rejected leave.
    fn apply(&mut self, record: Record) {
        self.records.push(record);
        self.count_hits();
        let trials = self.records.len();
        if self.features.is_pooling && !self.close_pool() {
            return;
        }

        let hits = self.features.live.iter().map(|&feature| self.states[feature as usize].hits);
        let thresholds = self.rule().thresholds(trials, &hits.collect::<Vec<_>>());
        let may_reject = self.may_reject_at(trials);
        self.decide(|_, hits| match thresholds.decide(hits) {
            Decision::Tentative => None,
            Decision::Rejected if !may_reject => None,
            decision => Some(decision),
        });
        if self.last_decision == trials {
            self.features.remove(|feature| self.states[feature as usize].decision == Decision::Rejected);
        }
    }

    /// A rejection outdates the trials that run ahead. Few features are left to reject after pooled trials, so
    /// those wait for every tenth trial. The classic rule needs its many rejections at once.
    fn may_reject_at(&self, trials: usize) -> bool {
        !self.settings.method().pools_shadows() || next_look(trials - 1, self.settings.trials()) == trials
    }

    /// In the last trial, a feature earns a hit if it beats the shadows on any evidence.
    fn count_hits(&mut self) {
        let (record, evidence) = (&self.records[self.records.len() - 1], &self.records[0].evidence);
        // The live features come in the order of the tested ones, so one pass finds all their positions.
        let mut tested = self.features.all().into_iter().enumerate();
        for (feature, &score) in self.features.live.iter().zip(&record.real) {
            let by_evidence =
                |(position, _)| evidence.iter().any(|evidence| evidence.is_hit(position, record.index));
            let is_hit = score > record.shadows.threshold()
                || tested.find(|(_, other)| other == feature).is_some_and(by_evidence);
            self.states[*feature as usize].hits += usize::from(is_hit);
        }
    }

    /// Gives the rule's verdicts if the pool is large enough, and says whether it was.
    fn close_pool(&mut self) -> bool {
        let (trials, limit) = (self.records.len(), self.settings.trials());
        if trials < next_look(trials - 1, limit) {
            return false;
        }
        let discoveries = Discoveries::new(&self.settings, &self.records);
        if trials < limit && discoveries.wants_more_trials(limit) {
            return false;
        }
        let method = self.settings.method();
        self.decide(|position, hits| method.after_pooling(discoveries.contains(position), hits, trials));
        (self.discoveries, self.last_decision) = (Some(discoveries), trials);
        true
    }

    /// Settles each open feature for which there is a verdict, given its position among the live ones and its hits.
    fn decide(&mut self, verdict: impl Fn(usize, usize) -> Option<Decision>) {
        let trials = self.records.len();
        for (position, &feature) in self.features.live.iter().enumerate() {
            let state = &mut self.states[feature as usize];
            if let Some(decision) = verdict(position, state.hits).filter(|_| state.decided_at.is_none()) {
                (state.decision, state.decided_at) = (decision, Some(trials));
                self.accepted += usize::from(decision == Decision::Accepted);
                self.open -= 1;
                self.last_decision = trials;
            }
        }
    }
}
