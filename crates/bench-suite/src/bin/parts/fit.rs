use anyhow::Result;
use rayon::prelude::*;
use serde_json::Value;
use shadowsel::Column;
use shadowsel::forest::{Bins, Codes, Design, Ensemble, Forest, Learner, Model, Target, Training};
use shadowsel::importance::{Metric, Permutation, ScoredRows};
use shadowsel::ndarray::{Array2, Axis};

use crate::clock::Clock;
use crate::table::TableOptions;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    table: TableOptions,
    /// The number of trees.
    #[arg(long, default_value_t = 100)]
    trees: usize,
    /// Also scores every column by out-of-bag permutation.
    #[arg(long)]
    permutation: bool,
    /// Also gives the accuracy on every fourth row of an untimed fit to the others.
    #[arg(long)]
    accuracy: bool,
}

pub fn measure(options: &Options, clock: Clock) -> Result<Value> {
    let table = options.table.load()?;
    let (x, target) = (table.matrix(), table.target()?);
    let forest = Forest::random().with_trees(options.trees);
    let (leaves, timing) = if options.permutation {
        clock.time(|| fit_and_permute(&forest, &table.columns, &target))?
    } else {
        clock.time(|| Ok(leaves(Model::builder().fit(&forest, x.view(), &target)?.ensemble())))?
    };
    let mut figures = timing.figures();
    figures["leaves_a_tree"] = (leaves as f64 / options.trees as f64).into();
    if options.accuracy {
        figures["accuracy"] = held_out_accuracy(&forest, &x, &target)?.into();
    }
    Ok(figures)
}

pub fn leaves(ensemble: &Ensemble) -> usize {
    ensemble.trees().iter().map(|tree| tree.leaves()).sum()
}

/// Returns the number of leaves.
fn fit_and_permute(forest: &Forest, columns: &[Vec<f32>], target: &Target) -> Result<usize> {
    let encode = |column: &Vec<f32>| {
        Bins::fit_encode(&Column::Numbers(column.iter().map(|&value| value.into()).collect())).1
    };
    let codes: Vec<Codes> = columns.par_iter().map(encode).collect();
    let codes: Vec<&Codes> = codes.iter().collect();
    let data = Training::new(&codes, target, None)?;
    let design = Design::new(data.rows())?.with_classes(target.labels().unwrap_or_default())?;
    let fitted = forest.fit(&data, &design, 0)?;
    std::hint::black_box(Permutation::default().importance(&fitted, &ScoredRows::all(data, &design)?, 0)?);
    Ok(leaves(fitted.ensemble()))
}

fn held_out_accuracy(forest: &Forest, x: &Array2<f32>, target: &Target) -> Result<f64> {
    let (held_out, seen): (Vec<usize>, Vec<usize>) = (0..x.nrows()).partition(|row| row % 4 == 3);
    let seen_target = target.take(&seen.iter().map(|&row| row as u32).collect::<Vec<_>>());
    let model = Model::builder().fit(forest, x.select(Axis(0), &seen).view(), &seen_target)?;
    let chances = model.predict(x.select(Axis(0), &held_out).view())?;
    let right = held_out.iter().zip(&chances).filter(|&(&row, &p)| (p > 0.5) == (target.value(row, 0) > 0.5));
    Ok(right.count() as f64 / held_out.len() as f64)
}
