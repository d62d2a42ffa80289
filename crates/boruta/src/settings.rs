use serde::{Deserialize, Serialize};

use crate::error::Conflict;
use crate::rule::{Binomial, FEWEST_POOLED_TRIALS, MOST_TRIALS, MaxT, PooledRule, Q_LIMIT, Rule};
use crate::{Correction, SettingsError};

const MOST_SHADOWS: usize = 1_000_000;

/// Another tool's decision rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Preset {
    /// R's Boruta: alpha 0.01, 99 trials, and shadows doubled until there are 5.
    R,
    /// BorutaPy: 99 trials, shadows as in R, and the two-step correction. At the end, tentative
    /// features whose median does not beat the median [bar](crate::ShadowSummary::bar) are rejected.
    BorutaPy,
    /// BorutaShap: 20 trials, no floor under the shadows, and Bonferroni over the remaining features.
    BorutaShap,
}

/// What keeps the shadows from dwindling with the live features.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Floor {
    Auto,
    At(usize),
    DoubledToFive,
}

/// The checked settings of a selection.
///
/// ```
/// use shadowsel_boruta::{Preset, Settings};
///
/// let settings = Settings::preset(Preset::R).trials(200).seed(7).build()?;
/// assert_eq!(settings.trials_needed(500), 16);
/// # Ok::<(), shadowsel_boruta::SettingsError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    trials: usize,
    alpha: f64,
    percentile: f64,
    correction: Correction,
    strict: bool,
    fdr: Option<f64>,
    combined_evidence: bool,
    trusts_model: bool,
    rough_fix: bool,
    patience: Option<usize>,
    seed: u64,
    pub(crate) floor: Floor,
    pub(crate) rejects_weak_tentatives: bool,
    /// Whether patience counts only from the first trial that can decide something.
    patience_waits: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            trials: 100,
            alpha: 0.05,
            percentile: 100.0,
            correction: Correction::Bonferroni,
            strict: false,
            fdr: None,
            combined_evidence: false,
            trusts_model: true,
            rough_fix: false,
            patience: None,
            seed: 0,
            floor: Floor::Auto,
            rejects_weak_tentatives: false,
            patience_waits: true,
        }
    }
}

impl Settings {
    /// Starts from the defaults.
    pub fn builder() -> SettingsBuilder {
        SettingsBuilder(Self::default())
    }

    /// Starts from another tool's rule.
    pub fn preset(preset: Preset) -> SettingsBuilder {
        let classic =
            Self { trials: 99, floor: Floor::DoubledToFive, patience_waits: false, ..Self::default() };
        match preset {
            Preset::R => SettingsBuilder(classic).alpha(0.01),
            Preset::BorutaPy => SettingsBuilder(Self { rejects_weak_tentatives: true, ..classic })
                .correction(Correction::TwoStep),
            Preset::BorutaShap => {
                SettingsBuilder(classic).trials(20).min_shadows(0).correction(Correction::BonferroniRemaining)
            }
        }
    }

    /// The most trials to run.
    pub fn trials(&self) -> usize {
        self.trials
    }

    /// The level of each one-sided test, or of the strict rule.
    pub fn alpha(&self) -> f64 {
        self.alpha
    }

    /// The percentile of the shadows' scores that a hit must beat.
    pub fn percentile(&self) -> f64 {
        self.percentile
    }

    /// The correction of the binomial tests.
    pub fn correction(&self) -> Correction {
        self.correction
    }

    /// Whether the strict rule decides, and not the binomial tests.
    pub fn is_strict(&self) -> bool {
        self.strict
    }

    /// The false discovery rate that decides, if one was asked for.
    pub fn fdr(&self) -> Option<f64> {
        self.fdr
    }

    /// Whether the model's scores are [combined](SettingsBuilder::combined_evidence) with other evidence.
    pub fn combines_evidence(&self) -> bool {
        self.combined_evidence
    }

    /// Whether the model's scores can [make a discovery](SettingsBuilder::trust_model).
    pub fn trusts_model(&self) -> bool {
        self.trusts_model
    }

    /// The highest q-value that can be accepted, if q-values have a say.
    pub fn q_limit(&self) -> Option<f64> {
        self.fdr.or((self.pooled_rule() == Some(PooledRule::HitsAndQValue)).then_some(Q_LIMIT))
    }

    /// Whether the rough fix settles what is tentative at the end.
    pub fn rough_fix(&self) -> bool {
        self.rough_fix
    }

    /// How many trials in a row without a decision end the run, if any do.
    pub fn patience(&self) -> Option<usize> {
        self.patience
    }

    /// The seed from which every trial's seeds derive.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The fewest shadows that a trial has, when `feature_count` features are tested.
    pub fn min_shadows(&self, feature_count: usize) -> usize {
        match self.floor {
            _ if self.strict => feature_count,
            Floor::Auto => feature_count.clamp(5, 250),
            Floor::At(floor) => floor,
            Floor::DoubledToFive => 5,
        }
    }

    /// The fewest trials in which one of `feature_count` features can be accepted. With a lower
    /// limit the tests decide nothing.
    pub fn trials_needed(&self, feature_count: usize) -> usize {
        self.rule(feature_count, feature_count).trials_needed()
    }

    /// What decides once the pooled trials are over, if there are such.
    pub(crate) fn pooled_rule(&self) -> Option<PooledRule> {
        let is_lenient = self.percentile < 100.0 || self.rough_fix || self.trials < FEWEST_POOLED_TRIALS;
        match self.fdr {
            Some(rate) => Some(PooledRule::Fdr(rate)),
            None if !self.combined_evidence => None,
            None if self.strict => Some(PooledRule::MaxT(self.alpha)),
            None if is_lenient => Some(PooledRule::HitsAlone),
            None => Some(PooledRule::HitsAndQValue),
        }
    }

    /// The rule on hits, for a run that began with `tested` features and still has `live`.
    pub(crate) fn rule(&self, tested: usize, live: usize) -> Box<dyn Rule> {
        let Self { alpha, correction, .. } = *self;
        if self.strict {
            Box::new(MaxT { alpha, trial_limit: self.trials })
        } else {
            Box::new(Binomial { alpha, correction, tested, live })
        }
    }

    /// The trials at the start of a run that [patience](SettingsBuilder::patience) does not count.
    pub(crate) fn grace(&self, feature_count: usize) -> usize {
        if self.patience_waits { self.trials_needed(feature_count).max(2) - 1 } else { 1 }
    }
}

/// Settings that are not yet checked.
#[derive(Debug, Clone)]
#[must_use]
pub struct SettingsBuilder(Settings);

impl SettingsBuilder {
    /// The most trials to run, from 1 to 100,000. Default: 100.
    pub fn trials(self, trials: usize) -> Self {
        Self(Settings { trials, ..self.0 })
    }

    /// The level of each one-sided test, above 0 and at most 0.5. Default: 0.05. It is an error
    /// rate only under the [strict](Self::strict) rule.
    pub fn alpha(self, alpha: f64) -> Self {
        Self(Settings { alpha, ..self.0 })
    }

    /// The percentile of the shadows' scores that a hit must beat, interpolated as NumPy does.
    /// Default: 100, the best shadow.
    pub fn percentile(self, percentile: f64) -> Self {
        Self(Settings { percentile, ..self.0 })
    }

    /// The correction of the binomial tests. Default: Bonferroni.
    pub fn correction(self, correction: Correction) -> Self {
        Self(Settings { correction, ..self.0 })
    }

    /// The fewest shadows in a trial. Shadows of rejected features, drawn afresh in each trial, make
    /// up the number, and then repeats. Default: the feature count, kept between 5 and 250.
    pub fn min_shadows(self, min_shadows: usize) -> Self {
        Self(Settings { floor: Floor::At(min_shadows), ..self.0 })
    }

    /// Decides by a max-T permutation test (Westfall and Young). Every trial has a shadow of every
    /// feature, all under one shuffle, so the correction and the floor play no part.
    ///
    /// A feature's adjusted p-value is (misses + 1) / (trials + 1). It is rejected once that can no
    /// longer end at or below alpha, and accepted if it is still there after the last trial.
    pub fn strict(self, strict: bool) -> Self {
        Self(Settings { strict, ..self.0 })
    }

    /// Accepts every feature whose q-value is at most `rate`, which is above 0 and at most 0.5, whatever its hits.
    ///
    /// The first 20 trials keep every feature and every shadow. A feature's p-value is the share of all those
    /// shadows' scores that reach its mean score, and Benjamini and Hochberg's method makes q-values of these.
    /// While a feature beats every shadow and is still no discovery, ten more such trials follow.
    pub fn fdr(self, rate: f64) -> Self {
        Self(Settings { fdr: Some(rate), ..self.0 })
    }

    /// Lets other [`Evidence`](crate::Evidence) speak beside the model's scores. Default: off.
    ///
    /// A hit may then come from any evidence, and the run begins with pooled trials, as under [`fdr`](Self::fdr).
    /// A feature needs a q-value of at most 0.05 as well as its hits. One that lacks it stays tentative if it hit
    /// more often than a coin would, as in 15 trials of 20, and is rejected otherwise. With a percentile below 100, the rough fix, or fewer than 20
    /// trials, the hits alone decide. Under the [strict](Self::strict) rule, the pooled trials give the max-T p-values.
    pub fn combined_evidence(self, combined_evidence: bool) -> Self {
        Self(Settings { combined_evidence, ..self.0 })
    }

    /// Whether the model's scores count towards q-values and adjusted p-values. Default: on. Turn it off where noise is
    /// not exchangeable with its shadows, and [other evidence](Self::combined_evidence) can do better.
    pub fn trust_model(self, trusts_model: bool) -> Self {
        Self(Settings { trusts_model, ..self.0 })
    }

    /// At the end, accepts each tentative feature whose median score beats the median of the best
    /// shadow, and rejects the others. Default: off.
    pub fn rough_fix(self, rough_fix: bool) -> Self {
        Self(Settings { rough_fix, ..self.0 })
    }

    /// Ends the run when this many trials in a row decide nothing. Default: never. The count starts
    /// at the first trial that can decide something or, under a preset, at the second, as BorutaPy's does.
    pub fn patience(self, trials: usize) -> Self {
        Self(Settings { patience: Some(trials), ..self.0 })
    }

    /// The seed from which every trial's seeds derive. Default: 0.
    pub fn seed(self, seed: u64) -> Self {
        Self(Settings { seed, ..self.0 })
    }

    /// Checks the settings.
    pub fn build(self) -> Result<Settings, SettingsError> {
        let Settings { trials, alpha, percentile, strict, rough_fix, patience, .. } = self.0;
        let require = |holds: bool, name, given: f64, allowed| {
            holds.then_some(()).ok_or(SettingsError::OutOfRange { name, given, allowed })
        };
        require((1..=MOST_TRIALS).contains(&trials), "trials", trials as f64, "from 1 to 100,000")?;
        require(alpha > 0.0 && alpha <= 0.5, "alpha", alpha, "above 0 and at most 0.5")?;
        require(
            percentile > 0.0 && percentile <= 100.0,
            "percentile",
            percentile,
            "above 0 and at most 100",
        )?;
        require(patience != Some(0), "patience", 0.0, "at least 1")?;
        if let Floor::At(floor) = self.0.floor {
            require(floor <= MOST_SHADOWS, "min_shadows", floor as f64, "at most 1,000,000")?;
        }
        let conflicts = [
            (percentile < 100.0, Conflict::PERCENTILE),
            (rough_fix, Conflict::ROUGH_FIX),
            (patience.is_some(), Conflict::PATIENCE),
        ];
        let conflict = conflicts.into_iter().find_map(|(present, conflict)| present.then_some(conflict));
        if let Some(rate) = self.0.fdr {
            require(rate > 0.0 && rate <= 0.5, "fdr", rate, "above 0 and at most 0.5")?;
            if let Some(conflict) = strict.then_some(&Conflict::STRICT).or(conflict.as_ref()) {
                return Err(SettingsError::NotWithFdr(conflict.phrase));
            }
        }
        if strict {
            if let Some(conflict) = conflict {
                return Err(SettingsError::NotWithStrict(conflict.phrase));
            }
            let needed = self.0.trials_needed(1);
            if trials < needed {
                return Err(SettingsError::TooFewTrials { trials, alpha, needed });
            }
        }
        Ok(self.0)
    }
}
