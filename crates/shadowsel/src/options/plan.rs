//! Turns options into a checked plan, in one step.

use serde_json::{Map, Value};
use shadowsel_boruta::{Correction, Settings, SettingsBuilder};

use super::automatic::{self, Role};
use super::choices::{CorrectionChoice, Cuts, ImportanceChoice, LearnerChoice, Mtry, SampleChoice};
use super::choices::{PresetChoice, ScoreChoice};
use super::given::Options;
use super::presets::Preset;
use super::recipe::{Recipe, Shape, Trees};
use crate::Error;

const MOST_TREES: usize = 100_000;
const MOST_CUTS: usize = 63;
/// More than any machine has, and fewer than it refuses to start.
pub const MOST_THREADS: usize = 4096;
const MOST_REPEATS: usize = 10_000;
/// A tree's rows are drawn with replacement, so there may be more of them than the table has.
const MOST_TREE_ROWS: usize = 100_000_000;

/// The names of a caller's own learner and metric, which stand in for the built-in ones.
#[derive(Debug, Clone, Default)]
pub(crate) struct OwnParts {
    pub learner: Option<String>,
    /// `None` leaves the scores to the `importance` option, as with the built-in learners.
    pub metric: Option<String>,
}

/// Everything that shapes a selection, with no default left open.
#[derive(Debug, Clone)]
pub(crate) struct Plan {
    preset: Option<PresetChoice>,
    pub learner: LearnerChoice,
    pub own: OwnParts,
    /// Whether the metric was left to us.
    is_automatic: bool,
    pub recipe: Recipe,
    pub rule: Settings,
    /// Whether models are fitted on the ranks of the target, because a few of its values would drown the rest.
    pub ranks_target: bool,
    /// Whether the user vouches for the rows, so that they are not examined.
    pub independent: bool,
    pub repeats: usize,
    pub signals: bool,
    pub minimal: bool,
    pub top: Option<usize>,
    /// The measure in cross-validation, if one was named or a short list needs one.
    pub score: Option<ScoreChoice>,
    pub threads: Option<usize>,
}

impl Plan {
    /// `scores` are the measures that suit the target, with its default first.
    pub fn new(
        options: &Options,
        own: OwnParts,
        shape: Shape,
        scores: &[ScoreChoice],
        has_heavy_tails: bool,
    ) -> Result<Self, Error> {
        check(options)?;
        let learner = options.learner.unwrap_or(LearnerChoice::Forest);
        let is_automatic = options.importance.is_none_or(|it| it == ImportanceChoice::Auto)
            && options.preset.is_none()
            && own.metric.is_none();
        // An error rate that the model's shadows cannot give comes from the scans, whatever scores the model.
        let asks_for_a_rate = options.strict == Some(true) || options.fdr.is_some();
        let combines_evidence = is_automatic || (asks_for_a_rate && !shape.has_exact_shadows);
        let recipe = recipe(options, learner, shape, is_automatic);
        let rule = rule(options).min_shadows(recipe.min_shadows);
        let minimal = options.minimal == Some(true);
        let score = ScoreChoice::among(options.score, scores)?;
        Ok(Self {
            preset: options.preset,
            learner,
            own,
            is_automatic,
            rule: rule.combined_evidence(combines_evidence).trust_model(shape.has_exact_shadows).build()?,
            ranks_target: is_automatic && has_heavy_tails,
            recipe,
            independent: options.independent == Some(true),
            repeats: options.repeats.unwrap_or(0),
            signals: options.signals == Some(true),
            minimal,
            top: options.top,
            score: (minimal || options.top.is_some() || options.score.is_some()).then_some(score),
            threads: options.threads,
        })
    }

    /// The same method under another seed, with nothing to follow it.
    pub fn for_half_sample(&self, seed: u64) -> Self {
        Self {
            rule: self.rule.clone().with_seed(seed),
            repeats: 0,
            signals: false,
            minimal: false,
            top: None,
            ..self.clone()
        }
    }

    /// The plan as results and checkpoints store it.
    pub fn to_settings(&self) -> Map<String, Value> {
        let mut settings = self.to_options().to_settings();
        for (key, own) in [("learner", &self.own.learner), ("importance", &self.own.metric)] {
            settings.extend(own.as_deref().map(|name| (key.to_owned(), name.into())));
        }
        settings
    }

    /// The options that give this plan on a table of any shape. What only a preset can express is left to it.
    fn to_options(&self) -> Options {
        let Self { recipe, rule, .. } = self;
        let built_in = Some(recipe).filter(|_| self.own.learner.is_none());
        let correction = match rule.correction() {
            _ if rule.method().is_strict() || rule.fdr().is_some() => None,
            Correction::Bonferroni => Some(CorrectionChoice::Bonferroni),
            Correction::TwoStep => Some(CorrectionChoice::TwoStep),
            Correction::None => Some(CorrectionChoice::None),
            _ => None,
        };
        Options {
            preset: self.preset,
            importance: Some(if self.is_automatic { ImportanceChoice::Auto } else { recipe.importance }),
            learner: Some(self.learner),
            trees: built_in
                .and_then(|it| if let Trees::Count(trees) = it.trees { Some(trees) } else { None }),
            max_depth: built_in.and_then(|it| it.max_depth),
            min_leaf: built_in.map(|it| it.min_leaf),
            cuts: built_in.map(|it| it.cuts),
            mtry: built_in.map(|it| it.mtry),
            tree_rows: built_in.and_then(|it| it.tree_rows),
            sample: Some(recipe.sample),
            seed: Some(rule.seed()),
            trials: Some(rule.trials()),
            alpha: Some(rule.alpha()),
            percentile: Some(rule.percentile()),
            correction,
            min_shadows: recipe.min_shadows,
            fdr: rule.fdr(),
            strict: Some(rule.method().is_strict()),
            independent: Some(self.independent),
            rough_fix: Some(rule.rough_fix()),
            patience: rule.patience(),
            repeats: (self.repeats > 0).then_some(self.repeats),
            signals: self.signals.then_some(true),
            minimal: Some(self.minimal),
            top: self.top,
            score: self.score,
            threads: self.threads,
        }
    }
}

/// What was given, over the preset's recipe or the automatic one.
fn recipe(options: &Options, learner: LearnerChoice, shape: Shape, is_automatic: bool) -> Recipe {
    let strict = options.strict == Some(true);
    let role = match (is_automatic, strict) {
        (true, _) => Role::BesideScans,
        (false, false) => Role::Alone,
        (false, true) => Role::AloneAndStrict,
    };
    let base = match options.preset.map(Preset::of) {
        // A preset describes a random forest, which smartcore grows too.
        Some(preset) if learner == LearnerChoice::Smartcore => preset.recipe(shape),
        Some(preset) => automatic::adapted(preset.recipe(shape), learner, shape),
        None => automatic::adapted(automatic::forest(shape, role), learner, shape),
    };
    Recipe {
        importance: options.importance.filter(|&it| it != ImportanceChoice::Auto).unwrap_or(base.importance),
        trees: options.trees.map_or(base.trees, Trees::Count),
        max_depth: options.max_depth.or(base.max_depth).filter(|&depth| depth < usize::MAX),
        min_leaf: options.min_leaf.unwrap_or(base.min_leaf),
        cuts: options.cuts.unwrap_or(base.cuts),
        mtry: options.mtry.unwrap_or(base.mtry),
        tree_rows: options.tree_rows.or(base.tree_rows),
        sample: options.sample.filter(|&it| it != SampleChoice::Auto).unwrap_or(base.sample),
        min_shadows: options.min_shadows.or(base.min_shadows.filter(|_| !strict)),
        ..base
    }
}

/// The rule as far as the options tell it, without a table.
fn rule(options: &Options) -> SettingsBuilder {
    let correction = options.correction.map(|choice| match choice {
        CorrectionChoice::Bonferroni => Correction::Bonferroni,
        CorrectionChoice::TwoStep => Correction::TwoStep,
        CorrectionChoice::None => Correction::None,
    });
    let base = options.preset.map_or_else(Settings::builder, |it| Settings::preset(Preset::of(it).rule));
    base.trials(options.trials)
        .alpha(options.alpha)
        .percentile(options.percentile)
        .correction(correction)
        .min_shadows(options.min_shadows)
        .fdr(options.fdr)
        .strict(options.strict == Some(true))
        .rough_fix(options.rough_fix == Some(true))
        .patience(options.patience)
        .seed(options.seed)
}

/// Checks all that can be checked without a table.
pub(crate) fn check(options: &Options) -> Result<(), Error> {
    check_ranges(options)?;
    let ignored = [
        ("min-shadows", options.min_shadows.map(|count| count.to_string())),
        ("correction", options.correction.map(|choice| choice.to_string())),
    ];
    if options.strict == Some(true)
        && let Some((name, given)) = ignored.into_iter().find_map(|(name, given)| Some((name, given?)))
    {
        return Err(Error::parameter(name, given, "left out under the strict rule, which has no use for it"));
    }
    if let Some(correction) = options.correction.filter(|_| options.fdr.is_some()) {
        return Err(Error::parameter(
            "correction",
            correction,
            "left out where a false discovery rate decides",
        ));
    }
    Ok(rule(options).build().map(drop)?)
}

fn check_ranges(options: &Options) -> Result<(), Error> {
    if options.learner == Some(LearnerChoice::Smartcore) && !cfg!(feature = "smartcore") {
        return Err(Error::parameter("learner", "smartcore", "another one in a build without that feature"));
    }
    let counts = [
        ("trees", options.trees, 1..=MOST_TREES),
        ("max-depth", options.max_depth, 1..=usize::MAX),
        ("min-leaf", options.min_leaf, 1..=usize::MAX),
        ("tree-rows", options.tree_rows, 1..=MOST_TREE_ROWS),
        ("cuts", options.cuts.and_then(Cuts::count), 1..=MOST_CUTS),
        ("threads", options.threads, 1..=MOST_THREADS),
        ("mtry", options.mtry.and_then(Mtry::count), 1..=usize::MAX),
        ("sample", options.sample.and_then(SampleChoice::count), 1..=usize::MAX),
        ("top", options.top, 1..=usize::MAX),
        ("repeats", options.repeats, 2..=MOST_REPEATS),
    ];
    for (name, count, range) in counts {
        let Some(count) = count.filter(|count| !range.contains(count)) else { continue };
        return Err(match range.into_inner() {
            (least, usize::MAX) => Error::parameter(name, count, format!("at least {least}")),
            (least, most) => Error::parameter(name, count, format!("from {least} to {most}")),
        });
    }
    match options.mtry {
        Some(Mtry::Share(share)) if !(share > 0.0 && share <= 1.0) => Err(Error::parameter(
            "mtry",
            share,
            "a whole number of columns, or a share above 0 and at most 1",
        )),
        _ => Ok(()),
    }
}
