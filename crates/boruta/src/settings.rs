use serde::{Deserialize, Serialize};

use crate::method::FEWEST_POOLED_TRIALS;
use crate::rule::{Binomial, MOST_TRIALS, MaxT, Rule};
use crate::{Correction, Method, SettingsError};

/// The highest q-value that the default method accepts. A lower alpha lowers it too.
const DEFAULT_Q_LIMIT: f64 = 0.05;
const MOST_SHADOWS: usize = 1_000_000;

/// Another tool's decision rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Preset {
    /// R's Boruta: alpha 0.01, 99 trials, and shadows doubled until there are 5.
    R,
    /// BorutaPy: 99 trials, shadows as in R, and the two-step correction. At the end, tentative
    /// features whose median does not beat the median [threshold](crate::ShadowSummary::threshold) are rejected.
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
    method: Method,
    fdr: Option<f64>,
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
            method: Method::Classic,
            fdr: None,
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
        SettingsBuilder::from(Self::default())
    }

    /// Starts from another tool's rule.
    pub fn preset(preset: Preset) -> SettingsBuilder {
        let classic =
            Self { trials: 99, floor: Floor::DoubledToFive, patience_waits: false, ..Self::default() };
        match preset {
            Preset::R => SettingsBuilder::from(classic).alpha(0.01),
            Preset::BorutaPy => SettingsBuilder::from(Self { rejects_weak_tentatives: true, ..classic })
                .correction(Correction::TwoStep),
            Preset::BorutaShap => SettingsBuilder::from(classic)
                .trials(20)
                .min_shadows(0)
                .correction(Correction::BonferroniRemaining),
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

    /// What decides.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The false discovery rate that decides, if one was asked for.
    pub fn fdr(&self) -> Option<f64> {
        self.fdr
    }

    /// Whether the model's scores can [make a discovery](SettingsBuilder::trust_model).
    pub fn trusts_model(&self) -> bool {
        self.trusts_model
    }

    /// The limit on q-values or, under the strict rule, on adjusted p-values. Not every [`Method`] applies it.
    pub fn error_rate(&self) -> f64 {
        let default = if self.method.is_strict() { self.alpha } else { self.alpha.min(DEFAULT_Q_LIMIT) };
        self.fdr.unwrap_or(default)
    }

    /// The highest q-value that can be accepted, if q-values have a say.
    pub fn q_limit(&self) -> Option<f64> {
        matches!(self.method, Method::ClassicFdr | Method::Fdr | Method::HitsAndQValue)
            .then(|| self.error_rate())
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

    /// The same settings under another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The fewest shadows that a trial has, when `feature_count` features are tested.
    pub fn min_shadows(&self, feature_count: usize) -> usize {
        match self.floor {
            _ if self.method.is_strict() => feature_count,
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

    fn check_ranges(&self) -> Result<(), SettingsError> {
        let Self { trials, alpha, percentile, patience, fdr, floor, .. } = *self;
        let require = |holds: bool, name, given: f64, allowed| {
            holds.then_some(()).ok_or(SettingsError::OutOfRange { name, given, allowed })
        };
        require((1..=MOST_TRIALS).contains(&trials), "trials", trials as f64, "from 1 to 100,000")?;
        for (name, level) in [("alpha", alpha), ("fdr", fdr.unwrap_or(alpha))] {
            require(level > 0.0 && level <= 0.5, name, level, "above 0 and at most 0.5")?;
        }
        require(
            percentile > 0.0 && percentile <= 100.0,
            "percentile",
            percentile,
            "above 0 and at most 100",
        )?;
        if let Floor::At(floor) = floor {
            require(floor <= MOST_SHADOWS, "min_shadows", floor as f64, "at most 1,000,000")?;
        }
        require(patience != Some(0), "patience", 0.0, "at least 1")
    }

    /// The rule on hits, for a run that began with `tested` features and still has `live`.
    pub(crate) fn rule(&self, tested: usize, live: usize) -> Box<dyn Rule> {
        let Self { alpha, correction, .. } = *self;
        if self.method.is_strict() {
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

/// Settings that are not yet checked. `None` leaves a setting as it is.
#[derive(Debug, Clone)]
#[must_use]
pub struct SettingsBuilder {
    settings: Settings,
    strict: bool,
    combined_evidence: bool,
}

impl From<Settings> for SettingsBuilder {
    fn from(settings: Settings) -> Self {
        let method = settings.method;
        Self { settings, strict: method.is_strict(), combined_evidence: method.combines_evidence() }
    }
}

impl SettingsBuilder {
    fn set<T>(mut self, value: Option<T>, field: impl FnOnce(&mut Settings) -> &mut T) -> Self {
        if let Some(value) = value {
            *field(&mut self.settings) = value;
        }
        self
    }

    /// The most trials to run, from 1 to 100,000. Default: 100.
    pub fn trials(self, trials: impl Into<Option<usize>>) -> Self {
        self.set(trials.into(), |settings| &mut settings.trials)
    }

    /// The level of each one-sided test, above 0 and at most 0.5. Default: 0.05. It is the error rate of the
    /// [strict](Self::strict) rule. With [combined evidence](Self::combined_evidence), it also limits the q-values.
    pub fn alpha(self, alpha: impl Into<Option<f64>>) -> Self {
        self.set(alpha.into(), |settings| &mut settings.alpha)
    }

    /// The percentile of the shadows' scores that a hit must beat, interpolated as NumPy does.
    /// Default: 100, the best shadow.
    pub fn percentile(self, percentile: impl Into<Option<f64>>) -> Self {
        self.set(percentile.into(), |settings| &mut settings.percentile)
    }

    /// The correction of the binomial tests. Default: Bonferroni.
    pub fn correction(self, correction: impl Into<Option<Correction>>) -> Self {
        self.set(correction.into(), |settings| &mut settings.correction)
    }

    /// The fewest shadows in a trial. Shadows of rejected features, drawn afresh in each trial, make
    /// up the number, and then repeats. Default: the feature count, kept between 5 and 250.
    pub fn min_shadows(self, min_shadows: impl Into<Option<usize>>) -> Self {
        self.set(min_shadows.into().map(Floor::At), |settings| &mut settings.floor)
    }

    /// Decides by a max-T permutation test (Westfall and Young). Every trial has a shadow of every
    /// feature, all under one shuffle, so the correction and the floor play no part.
    ///
    /// A feature's adjusted p-value is (misses + 1) / (trials + 1). It is rejected once that can no
    /// longer end at or below alpha, and accepted if it is still there after the last trial.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Accepts every feature whose q-value is at most `rate`, which is above 0 and at most 0.5, whatever its hits.
    ///
    /// The first 20 trials keep every feature and every shadow. A feature's p-value is the share of all those
    /// shadows' scores that reach its mean score, and Benjamini and Hochberg's method makes q-values of these.
    /// While a feature beats every shadow and is still no discovery, ten more such trials follow.
    pub fn fdr(self, rate: impl Into<Option<f64>>) -> Self {
        self.set(rate.into().map(Some), |settings| &mut settings.fdr)
    }

    /// Lets other [`Evidence`](crate::Evidence) count beside the model's scores. Default: off.
    ///
    /// A hit may then come from any evidence, and the run begins with pooled trials, as under [`fdr`](Self::fdr).
    /// A feature needs a q-value of at most 0.05, or alpha if that is lower, as well as its hits. One that lacks it
    /// stays tentative if it hit more often than a coin would, as in 15 trials of 20, and is rejected otherwise.
    /// With a percentile below 100, the rough fix, or fewer than 20 trials, the hits alone decide. Under the
    /// [strict](Self::strict) rule, the pooled trials give the max-T p-values.
    pub fn combined_evidence(self, combined_evidence: bool) -> Self {
        Self { combined_evidence, ..self }
    }

    /// Whether the model's scores count towards q-values and adjusted p-values. Default: on. Turn it off where noise is
    /// not exchangeable with its shadows, and [other evidence](Self::combined_evidence) can do better.
    pub fn trust_model(mut self, trusts_model: bool) -> Self {
        self.settings.trusts_model = trusts_model;
        self
    }

    /// At the end, accepts each tentative feature whose median score beats the median of the best
    /// shadow, and rejects the others. Default: off.
    pub fn rough_fix(mut self, rough_fix: bool) -> Self {
        self.settings.rough_fix = rough_fix;
        self
    }

    /// Ends the run when this many trials in a row decide nothing. Default: never. The count starts
    /// at the first trial that can decide something or, under a preset, at the second, as BorutaPy's does.
    pub fn patience(self, trials: impl Into<Option<usize>>) -> Self {
        self.set(trials.into().map(Some), |settings| &mut settings.patience)
    }

    /// The seed from which every trial's seeds derive. Default: 0.
    pub fn seed(self, seed: impl Into<Option<u64>>) -> Self {
        self.set(seed.into(), |settings| &mut settings.seed)
    }

    /// Checks the settings, and resolves their [`Method`].
    pub fn build(self) -> Result<Settings, SettingsError> {
        let Settings { trials, alpha, percentile, rough_fix, patience, fdr, .. } = self.settings;
        self.settings.check_ranges()?;
        let is_lenient = percentile < 100.0 || rough_fix || trials < FEWEST_POOLED_TRIALS;
        let method = match (self.combined_evidence, self.strict, fdr.is_some()) {
            (_, true, true) => return Err(SettingsError::Incompatible { rule: "fdr", setting: "strict" }),
            (false, false, false) => Method::Classic,
            (false, true, false) => Method::ClassicStrict,
            (false, false, true) => Method::ClassicFdr,
            (true, false, false) if is_lenient => Method::HitsAlone,
            (true, false, false) => Method::HitsAndQValue,
            (true, true, false) => Method::Strict,
            (true, false, true) => Method::Fdr,
        };
        let shortcuts =
            [("percentile", percentile < 100.0), ("rough_fix", rough_fix), ("patience", patience.is_some())];
        if let Some(rule) = fdr.map(|_| "fdr").or(self.strict.then_some("strict"))
            && let Some((setting, _)) = shortcuts.into_iter().find(|&(_, is_set)| is_set)
        {
            return Err(SettingsError::Incompatible { rule, setting });
        }
        let settings = Settings { method, ..self.settings };
        if self.strict && trials < settings.trials_needed(1) {
            return Err(SettingsError::TooFewTrials { trials, alpha, needed: settings.trials_needed(1) });
        }
        Ok(settings)
    }
}
