//! The wrapper method that Boruta is compared with: stepwise forward selection.

use anyhow::Result;
use rayon::prelude::*;
use shadowsel::forest::{Boosting, Design, Model};
use shadowsel::ndarray::Axis;
use shadowsel_bench_suite::Dataset;

/// A step counts if it adds this share to what the steps before it have gained.
const WORTHWHILE: f64 = 0.01;
/// The search ends after this many steps in a row that do not count. A column may help only beside another.
const PATIENCE: usize = 3;
/// The first step tries every column. Each later one tries those that helped most when last tried.
const LATER_TRIES: usize = 40;

/// Adds, one at a time, the column that most lowers the five-fold squared error of a small boosted model.
pub fn forward_selection(table: &Dataset, most_steps: usize) -> Result<Vec<String>> {
    let (x, y, folds) = (table.matrix(), table.target()?, Design::new(table.rows())?.folds(5, 0)?);
    let learner =
        Boosting::default().with_rounds(30).with_learning_rate(0.2).with_max_depth(4).with_cuts(Some(3));
    let error_of = |columns: &[usize]| -> Result<f64> {
        let x = x.select(Axis(1), columns);
        let rows = |rows: &[u32]| x.select(Axis(0), &Vec::from_iter(rows.iter().map(|&row| row as usize)));
        let mut error = 0.0;
        for fold in &folds {
            let model = Model::builder().fit(&learner, rows(fold.train()).view(), &y.take(fold.train()))?;
            let predictions = model.predict(rows(fold.test()).view())?;
            let errors = fold.test().iter().zip(predictions).map(|(&row, it)| y.value(row as usize, 0) - it);
            error += errors.map(|error| error * error).sum::<f64>();
        }
        Ok(error)
    };

    let values = || (0..table.rows()).map(|row| y.value(row, 0));
    let start = values().map(|value| value * value).sum::<f64>()
        - values().sum::<f64>().powi(2) / table.rows() as f64;
    let mut waiting: Vec<(f64, usize)> = (0..table.columns.len()).map(|column| (0.0, column)).collect();
    let (mut chosen, mut counted, mut latest, mut best) = (Vec::new(), 0, start, start);
    while !waiting.is_empty() && chosen.len() < most_steps.min(counted + PATIENCE) {
        let tries = if chosen.is_empty() { waiting.len() } else { waiting.len().min(LATER_TRIES) };
        waiting[..tries].par_iter_mut().try_for_each(|(gain, column)| {
            error_of(&[&chosen[..], &[*column]].concat()).map(|error| *gain = latest - error)
        })?;
        waiting[..tries].sort_by(|a, b| b.0.total_cmp(&a.0));
        let (gain, winner) = waiting.remove(0);
        waiting.sort_by(|a, b| b.0.total_cmp(&a.0));
        chosen.push(winner);
        latest -= gain;
        if best - latest > WORTHWHILE * (start - best) {
            (best, counted) = (latest, chosen.len());
        }
    }
    Ok(chosen[..counted].iter().map(|&column| table.names[column].clone()).collect())
}
