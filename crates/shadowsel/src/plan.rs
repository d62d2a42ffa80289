//! Turns options into checked settings, in one step.

use std::sync::Arc;

use serde_json::{Map, Value, json};
use shadowsel_boruta::{Correction, Preset, Settings};
use shadowsel_forest::{Boosting, Forest, Learner};
use shadowsel_importance::{Gain, MeanAbsShap, Metric, OobShap, Permutation, SplitCount};

use crate::data::Table;
use crate::defaults::{Recipe, Shape, Trees};
use crate::{
    CorrectionChoice, Cuts, Error, ImportanceChoice, LearnerChoice, Mtry, PresetChoice, SampleChoice,
    Selector,
};

const MOST_TREES: usize = 100_000;
const MOST_CUTS: usize = 63;
const MOST_THREADS: usize = 4096;
/// A tree's rows are drawn with replacement, so there may be more of them than the table has.
const MOST_TREE_ROWS: usize = 100_000_000;

/// Everything that shapes a selection, with no default left open.
#[derive(Debug, Clone)]
pub(crate) struct Plan {
    pub options: Selector,
    pub learner: LearnerChoice,
    pub recipe: Recipe,
    pub rule: Settings,
    shape: Shape,
}

impl Plan {
    pub fn new(options: &Selector, shape: Shape) -> Result<Self, Error> {
        check(options)?;
        let learner = options.learner.unwrap_or(LearnerChoice::Forest);
        let strict = options.strict.unwrap_or(false);
        let base = match options.preset {
            Some(preset) => Recipe::of_preset(preset, learner, shape),
            None => Recipe::automatic(learner, strict, shape),
        };
        let recipe = Recipe {
            importance: options
                .importance
                .filter(|&choice| choice != ImportanceChoice::Auto)
                .unwrap_or(base.importance),
            trees: options.trees.map_or(base.trees, Trees::Count),
            max_depth: options.max_depth.or(base.max_depth).filter(|&depth| depth < usize::MAX),
            min_leaf: options.min_leaf.unwrap_or(base.min_leaf),
            cuts: options.cuts.unwrap_or(base.cuts),
            mtry: options.mtry.unwrap_or(base.mtry),
            tree_rows: options.tree_rows.or(base.tree_rows),
            sample: options.sample.filter(|&choice| choice != SampleChoice::Auto).unwrap_or(base.sample),
            min_shadows: options.min_shadows.or(base.min_shadows.filter(|_| !strict)),
            ..base
        };
        Ok(Self {
            options: options.clone(),
            learner,
            recipe,
            rule: rule(options, recipe.min_shadows)?,
            shape,
        })
    }

    /// Refuses, before any trial runs, what smartcore cannot do.
    pub fn check_learner(&self, table: &Table) -> Result<(), Error> {
        let is_own = self.options.custom_learner.is_some() || self.options.learner_name.is_some();
        if is_own || self.learner != LearnerChoice::Smartcore {
            return Ok(());
        }
        let has_balanced_strata = table.roles.strata.is_some() && !table.classes.is_empty();
        let obstacles = [
            (table.weights.is_some(), "when rows have weights"),
            (has_balanced_strata, "for classes with strata, which are balanced by row weights"),
            (self.recipe.cuts != Cuts::All, "for random cuts"),
        ];
        let Some((_, reason)) = obstacles.into_iter().find(|&(present, _)| present) else { return Ok(()) };
        let allowed = format!("another one, such as forest, {reason}");
        Err(Error::Parameter { name: "learner", given: self.learner.to_string(), allowed })
    }

    /// The learner for a model of this many columns.
    pub fn learner(&self, columns: usize) -> Arc<dyn Learner> {
        if let Some(custom) = &self.options.custom_learner {
            return Arc::clone(&custom.0);
        }
        let Recipe { max_depth, min_leaf, cuts, tree_rows, .. } = self.recipe;
        let (mtry, max_depth) = (self.recipe.mtry.of(columns).max(1), max_depth.unwrap_or(usize::MAX));
        let trees = match self.recipe.trees {
            Trees::Count(trees) => trees,
            Trees::ByColumns => (100.0 * (columns as f64).sqrt() / max_depth.min(10) as f64) as usize,
        };
        let forest = match self.learner {
            LearnerChoice::Forest => Forest::random(),
            LearnerChoice::ExtraTrees => Forest::extra_trees(),
            LearnerChoice::Tree => Forest::single_tree(),
            #[cfg(feature = "smartcore")]
            LearnerChoice::Smartcore => {
                use shadowsel_forest::Smartcore;
                let forest = Smartcore::default().with_trees(trees).with_max_depth(max_depth).with_mtry(mtry);
                let forest = forest.with_min_leaf(min_leaf).with_balanced_bags(self.recipe.balanced);
                return Arc::new(set(forest, tree_rows, Smartcore::with_tree_rows));
            }
            #[cfg(not(feature = "smartcore"))]
            LearnerChoice::Smartcore => unreachable!("refused when the plan was made"),
            LearnerChoice::Boosting => {
                let boosting = Boosting::default().with_rounds(trees).with_max_depth(max_depth);
                let boosting = boosting.with_min_leaf(min_leaf).with_cuts(cuts.count()).with_mtry(mtry);
                return Arc::new(set(boosting, tree_rows, Boosting::with_tree_rows));
            }
        };
        let forest =
            forest.with_trees(trees).with_max_depth(max_depth).with_min_leaf(min_leaf).with_mtry(mtry);
        let forest = forest
            .with_cuts(cuts.count())
            .with_min_split(self.recipe.min_split)
            .with_balanced_bags(self.recipe.balanced);
        Arc::new(set(forest, tree_rows, Forest::with_tree_rows))
    }

    pub fn metric(&self) -> Arc<dyn Metric> {
        if let Some(custom) = &self.options.custom_metric {
            return Arc::clone(&custom.0);
        }
        match self.recipe.importance {
            ImportanceChoice::Auto | ImportanceChoice::Shap => Arc::new(MeanAbsShap),
            ImportanceChoice::OobShap => Arc::new(OobShap),
            ImportanceChoice::Gain => Arc::new(Gain),
            ImportanceChoice::SplitCount => Arc::new(SplitCount),
            ImportanceChoice::Permutation if self.options.preset == Some(PresetChoice::R) => {
                Arc::new(Permutation::standardised())
            }
            ImportanceChoice::Permutation => Arc::new(Permutation::default()),
        }
    }

    /// The values used, by flag. Those that only a preset can express are left to it.
    pub fn settings(&self) -> Map<String, Value> {
        let (Self { options, recipe, rule, .. }, is_strict) = (self, self.rule.is_strict());
        let word = |choice: &dyn ToString| {
            choice.to_string().parse::<u64>().map_or(json!(choice.to_string()), Value::from)
        };
        let correction = match rule.correction() {
            Correction::Bonferroni => Some(CorrectionChoice::Bonferroni),
            Correction::TwoStep => Some(CorrectionChoice::TwoStep),
            Correction::None => Some(CorrectionChoice::None),
            _ => None,
        };
        let min_shadows =
            recipe.min_shadows.or(options.preset.is_none().then(|| rule.min_shadows(self.shape.features)));
        let own_learner =
            options.learner_name.as_deref().or(options.custom_learner.as_ref().map(|_| "custom"));
        let mut settings = vec![
            ("preset", json!(options.preset.map(|preset| preset.to_string()))),
            (
                "importance",
                options.custom_metric.as_ref().map_or(word(&recipe.importance), |_| json!("custom")),
            ),
            ("learner", own_learner.map_or(word(&self.learner), Value::from)),
        ];
        if own_learner.is_none() {
            settings.extend([
                ("trees", if let Trees::Count(trees) = recipe.trees { json!(trees) } else { Value::Null }),
                ("max-depth", json!(recipe.max_depth)),
                ("min-leaf", json!(recipe.min_leaf)),
                ("cuts", word(&recipe.cuts)),
                ("mtry", word(&recipe.mtry)),
                ("tree-rows", json!(recipe.tree_rows)),
            ]);
        }
        settings.extend([
            ("sample", word(&recipe.sample)),
            ("trials", json!(rule.trials())),
            ("alpha", json!(rule.alpha())),
            ("percentile", json!(rule.percentile())),
            ("correction", json!(correction.filter(|_| !is_strict).map(|choice| choice.to_string()))),
            ("min-shadows", json!(min_shadows.filter(|_| !is_strict))),
            ("strict", json!(is_strict)),
            ("rough-fix", json!(rule.rough_fix())),
            ("patience", json!(rule.patience())),
            ("seed", json!(rule.seed())),
        ]);
        settings.into_iter().map(|(flag, value)| (flag.to_owned(), value)).collect()
    }
}

/// Calls a builder's method if there is a value for it.
fn set<B, T>(builder: B, value: Option<T>, method: fn(B, T) -> B) -> B {
    match value {
        Some(value) => method(builder, value),
        None => builder,
    }
}

pub(crate) fn check(options: &Selector) -> Result<(), Error> {
    check_ranges(options)?;
    let ignored = [
        ("min-shadows", options.min_shadows.map(|count| count.to_string())),
        ("correction", options.correction.map(|choice| choice.to_string())),
    ];
    if options.strict == Some(true)
        && let Some((name, given)) = ignored.into_iter().find_map(|(name, given)| Some((name, given?)))
    {
        let allowed = "left out under the strict rule, which has no use for it".to_owned();
        return Err(Error::Parameter { name, given, allowed });
    }
    rule(options, options.min_shadows).map(drop)
}

fn rule(options: &Selector, min_shadows: Option<usize>) -> Result<Settings, Error> {
    use shadowsel_boruta::SettingsBuilder as Builder;
    let rule = match options.preset {
        None => Settings::builder(),
        Some(PresetChoice::R) => Settings::preset(Preset::R),
        Some(PresetChoice::BorutaPy) => Settings::preset(Preset::BorutaPy),
        Some(PresetChoice::BorutaShap) => Settings::preset(Preset::BorutaShap),
    };
    let correction = options.correction.map(|choice| match choice {
        CorrectionChoice::Bonferroni => Correction::Bonferroni,
        CorrectionChoice::TwoStep => Correction::TwoStep,
        CorrectionChoice::None => Correction::None,
    });
    let rule = set(rule, correction, Builder::correction);
    let rule = set(rule, options.trials, Builder::trials);
    let rule = set(rule, options.alpha, Builder::alpha);
    let rule = set(rule, options.percentile, Builder::percentile);
    let rule = set(rule, min_shadows, Builder::min_shadows);
    let rule = set(rule, options.strict, Builder::strict);
    let rule = set(rule, options.rough_fix, Builder::rough_fix);
    let rule = set(rule, options.patience, Builder::patience);
    Ok(set(rule, options.seed, Builder::seed).build()?)
}

fn check_ranges(options: &Selector) -> Result<(), Error> {
    let refuse = |name, given: String, allowed: String| Err(Error::Parameter { name, given, allowed });
    if options.learner == Some(LearnerChoice::Smartcore) && !cfg!(feature = "smartcore") {
        return refuse("learner", "smartcore".into(), "another one in a build without that feature".into());
    }
    let counts = [
        ("trees", options.trees, Some(MOST_TREES)),
        ("max-depth", options.max_depth, None),
        ("min-leaf", options.min_leaf, None),
        ("tree-rows", options.tree_rows, Some(MOST_TREE_ROWS)),
        ("cuts", options.cuts.and_then(Cuts::count), Some(MOST_CUTS)),
        ("threads", options.threads, Some(MOST_THREADS)),
        (
            "mtry",
            options.mtry.and_then(|mtry| if let Mtry::Count(count) = mtry { Some(count) } else { None }),
            None,
        ),
        (
            "sample",
            options
                .sample
                .and_then(|sample| if let SampleChoice::Count(count) = sample { Some(count) } else { None }),
            None,
        ),
    ];
    for (name, count, most) in counts {
        if let Some(count) = count.filter(|&count| count == 0 || most.is_some_and(|most| count > most)) {
            return refuse(
                name,
                count.to_string(),
                most.map_or("at least 1".to_owned(), |most| format!("from 1 to {most}")),
            );
        }
    }
    match options.mtry {
        Some(Mtry::Share(share)) if !(share > 0.0 && share <= 1.0) => refuse(
            "mtry",
            share.to_string(),
            "a whole number of columns, or a share above 0 and at most 1".to_owned(),
        ),
        _ => Ok(()),
    }
}
