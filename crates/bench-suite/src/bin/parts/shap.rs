use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use shadowsel::forest::{Boosting, Forest, Learner, Model};
use shadowsel_import::SklearnTree;
use shadowsel_treeshap::{Ensemble, Explainer, Float, SimdLevel};

use crate::clock::Clock;
use crate::fit::leaves;
use crate::table::TableOptions;

/// In the kernel's formula, at each split and quadrature point: `p`, `c`, `delta`, `g`, and two for `phi`.
const OPERATIONS_A_POINT: usize = 6;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    table: TableOptions,
    /// Explains this model file, and not a new forest of 100 full trees.
    #[arg(long, group = "trees")]
    model: Option<PathBuf>,
    /// Explains these scikit-learn trees: a JSON list of their arrays.
    #[arg(long, group = "trees")]
    sklearn: Option<PathBuf>,
    /// Explains 300 new boosted trees of depth 6.
    #[arg(long, group = "trees")]
    boosting: bool,
    /// Computes in f64, and not in f32.
    #[arg(long)]
    f64: bool,
    /// Runs at this level, such as avx2, and not at the widest.
    #[arg(long)]
    simd: Option<String>,
    /// Writes the values here, row by row, as little-endian f64.
    #[arg(long)]
    values: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Arrays {
    left: Vec<i64>,
    right: Vec<i64>,
    feature: Vec<i64>,
    threshold: Vec<f64>,
    cover: Vec<f64>,
    value: Vec<f64>,
}

pub fn measure(options: &Options, clock: Clock) -> Result<Value> {
    let table = options.table.load()?;
    let x = table.matrix();
    let fit = |learner: &dyn Learner| -> Result<Ensemble> {
        Ok(Model::builder().fit(learner, x.view(), &table.target()?)?.ensemble().clone())
    };
    let ensemble = match (&options.model, &options.sklearn) {
        (Some(path), _) => shadowsel_import::Model::from_bytes(&fs::read(path)?)?.ensemble().clone(),
        (_, Some(path)) => read_sklearn(path, x.ncols())?,
        _ if options.boosting => fit(&Boosting::default().with_rounds(300).with_max_depth(6))?,
        _ => fit(&Forest::random())?,
    };
    ensure!(ensemble.features() == x.ncols(), "the model and the table have different numbers of features");
    let cells = x.as_slice().context("the matrix must lie row by row")?;
    let explain = if options.f64 { explain::<f64> } else { explain::<f32> };
    explain(options, clock, &ensemble, cells)
}

fn explain<T: Float>(options: &Options, clock: Clock, ensemble: &Ensemble, cells: &[f32]) -> Result<Value> {
    let is_wanted = |level: &SimdLevel| options.simd.as_ref().is_none_or(|name| name == level.name());
    let level = SimdLevel::available().into_iter().rfind(is_wanted);
    let level = level.context("this processor does not have that SIMD level")?;
    let (values, timing) =
        clock.time(|| Ok(Explainer::<T>::new(ensemble).with_simd(level).shap_values(cells)?))?;
    if let Some(path) = &options.values {
        let bytes = values.into_iter().flat_map(|value| Into::<f64>::into(value).to_le_bytes());
        fs::write(path, bytes.collect::<Vec<u8>>())?;
    }

    let rows = cells.len() / ensemble.features();
    let points = Explainer::<T>::new(ensemble).points_a_row();
    let mut figures = timing.figures();
    figures["simd"] = level.name().into();
    figures["leaves_a_tree"] = (leaves(ensemble) as f64 / ensemble.trees().len() as f64).into();
    figures["ns_a_row_and_leaf"] = (timing.seconds * 1e9 / (rows * leaves(ensemble)) as f64).into();
    figures["operations_a_second"] = ((OPERATIONS_A_POINT * points * rows) as f64 / timing.seconds).into();
    Ok(figures)
}

fn read_sklearn(path: &Path, features: usize) -> Result<Ensemble> {
    let mut ensemble = Ensemble::new(features, vec![0.0])?;
    for tree in serde_json::from_slice::<Vec<Arrays>>(&fs::read(path)?)? {
        let arrays = SklearnTree::new([&tree.left, &tree.right], &tree.feature, &tree.threshold, &tree.cover);
        ensemble.push(arrays.build(&tree.value)?, 0)?;
    }
    Ok(ensemble)
}
