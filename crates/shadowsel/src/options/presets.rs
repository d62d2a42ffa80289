//! Other tools' methods, as data. Nothing outside this file asks which preset is in use.

use shadowsel_boruta as boruta;

use super::choices::{ImportanceChoice, Mtry, PresetChoice};
use super::recipe::{Recipe, Shape, Trees};

/// How a user's own estimator is scored when no metric is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum EstimatorDefault {
    /// By SHAP if it has trees, and otherwise by permutation.
    Shap,
    Permutation,
    /// By the importances that the estimator reports.
    Reported,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Preset {
    pub rule: boruta::Preset,
    pub estimator_default: EstimatorDefault,
    for_classes: Recipe,
    for_numbers: Recipe,
}

/// scikit-learn's regression forest tries every column at a split.
const EVERY_COLUMN: Mtry = Mtry::Share(1.0);

const R: Preset = {
    let ranger = Recipe {
        importance: ImportanceChoice::Permutation,
        standardised: true,
        trees: Trees::Count(500),
        ..Recipe::CLASSIC
    };
    Preset {
        rule: boruta::Preset::R,
        estimator_default: EstimatorDefault::Permutation,
        for_classes: ranger,
        // In regression, ranger splits only nodes of more than five rows.
        for_numbers: Recipe { min_split: 6, ..ranger },
    }
};

const BORUTA_PY: Preset = {
    let forest = Recipe {
        importance: ImportanceChoice::Gain,
        trees: Trees::ByColumns,
        max_depth: Some(5),
        ..Recipe::CLASSIC
    };
    Preset {
        rule: boruta::Preset::BorutaPy,
        estimator_default: EstimatorDefault::Reported,
        for_classes: forest,
        for_numbers: Recipe { mtry: EVERY_COLUMN, ..forest },
    }
};

const fn boruta_shap(holds_out: bool) -> Preset {
    let forest = Recipe { holds_out, ..Recipe::CLASSIC };
    Preset {
        rule: boruta::Preset::BorutaShap,
        estimator_default: EstimatorDefault::Shap,
        for_classes: forest,
        for_numbers: Recipe { mtry: EVERY_COLUMN, ..forest },
    }
}

impl Preset {
    pub fn of(choice: PresetChoice) -> Self {
        match choice {
            PresetChoice::R => R,
            PresetChoice::BorutaPy => BORUTA_PY,
            PresetChoice::BorutaShap => boruta_shap(true),
            PresetChoice::BorutaShapTrain => boruta_shap(false),
        }
    }

    pub fn recipe(&self, shape: Shape) -> Recipe {
        if shape.has_classes { self.for_classes } else { self.for_numbers }
    }
}
