use rayon::prelude::*;
use shadowsel_core::{Fitted, Training};

/// Predictions by row and output. A row that every tree has seen gets the prediction of them all.
pub(crate) fn out_of_bag(fitted: &Fitted, data: &Training) -> Vec<f64> {
    /// So many rows go down one tree while it is in the cache.
    const ROWS_AT_ONCE: usize = 1024;
    let (ensemble, outputs) = (fitted.ensemble(), data.target().outputs());
    let cells = |row: usize| move |column: usize| data.columns()[column].value(row);
    let mut predictions = vec![0.0; data.rows() * outputs];
    predictions.par_chunks_mut(ROWS_AT_ONCE * outputs).enumerate().for_each(|(chunk, predictions)| {
        let rows = chunk * ROWS_AT_ONCE..chunk * ROWS_AT_ONCE + predictions.len() / outputs;
        let mut votes = vec![0_u32; rows.len()];
        for (index, tree) in ensemble.trees().iter().enumerate() {
            for ((row, sums), votes) in rows.clone().zip(predictions.chunks_mut(outputs)).zip(&mut votes) {
                if !fitted.bag(index).is_some_and(|bag| bag.contains(row)) {
                    let values = tree.values(tree.leaf_from(0, cells(row)));
                    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
                    *votes += 1;
                }
            }
        }
        for ((row, sums), votes) in rows.zip(predictions.chunks_mut(outputs)).zip(votes) {
            if votes == 0 {
                sums.copy_from_slice(&ensemble.predict(cells(row)));
                continue;
            }
            // A leaf holds its tree's part of the whole forest's prediction.
            let scale = ensemble.trees().len() as f64 / f64::from(votes);
            sums.iter_mut().zip(ensemble.base()).for_each(|(sum, base)| *sum = base + *sum * scale);
        }
    });
    predictions
}
