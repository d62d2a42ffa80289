use shadowsel_core::{Codes, Fitted};
use shadowsel_treeshap::Explainer;

use crate::{Importance, ImportanceError, Metric, ScoredRows};

/// The mean |SHAP| over rows, and over classes: how much the model uses a column.
#[derive(Debug, Clone, Copy, Default)]
pub struct MeanAbsShap;

/// The mean of SHAP × (y − ȳ), summed over classes, where a tree counts only rows outside its bag:
/// how much a column helps on new rows. Noise scores about zero, however often it is split on.
#[derive(Debug, Clone, Copy, Default)]
pub struct OobShap;

impl Metric for MeanAbsShap {
    fn importance(&self, fitted: &Fitted, rows: &ScoredRows, _: u64) -> Result<Importance, ImportanceError> {
        rows.check_model(fitted)?;
        let explainer = Explainer::<f32>::new(fitted.ensemble());
        let sums = explainer.sum_abs(rows.rows().len(), cells(rows), |place| rows.shares()[place]);
        let outputs = fitted.ensemble().outputs();
        Ok(Importance::from_outputs(sums, outputs, 1.0 / outputs as f64))
    }
}

impl Metric for OobShap {
    fn importance(&self, fitted: &Fitted, rows: &ScoredRows, _: u64) -> Result<Importance, ImportanceError> {
        rows.check_model(fitted)?;
        let (target, trees) = (rows.data().target(), fitted.ensemble().trees().len());
        let is_unseen = |tree, place: usize| {
            !fitted.bag(tree).is_some_and(|bag| bag.contains(rows.rows()[place] as usize))
        };
        // A row's values come from only some trees, and are scaled up to the whole model.
        let scale =
            |place| trees as f64 / (0..trees).filter(|&tree| is_unseen(tree, place)).count().max(1) as f64;
        let y = |place: usize, output| target.value(rows.rows()[place] as usize, output);
        let mean =
            |output| rows.shares().iter().enumerate().map(|(place, share)| share * y(place, output)).sum();
        let means: Vec<f64> = (0..target.outputs()).map(mean).collect();

        let factor = |place: usize, output: usize| {
            rows.shares()[place] * scale(place) * (y(place, output) - means[output])
        };
        let explainer = Explainer::<f32>::new(fitted.ensemble());
        let sums = explainer.sum_signed(rows.rows().len(), cells(rows), is_unseen, factor);
        Ok(Importance::from_outputs(sums, target.outputs(), 1.0))
    }

    fn needs_unseen_rows(&self) -> bool {
        true
    }
}

fn cells(rows: &ScoredRows) -> impl Fn(usize, usize) -> f32 + Sync {
    // A table of all codes' values spares a branch on each cell.
    let mut values: [f32; 256] = std::array::from_fn(|code| code as f32);
    values[usize::from(Codes::GAP)] = f32::NAN;
    let (columns, rows) = (rows.data().columns(), rows.rows());
    move |place, feature| values[usize::from(columns[feature].cells()[rows[place] as usize])]
}
