//! LightGBM's text model files: a header, a block for each tree, then the training parameters.

mod block;
mod levels;
mod tree;

use shadowsel_core::Ensemble;

use self::block::Block;
use crate::error::expect_length;
use crate::model::{check_size, push_trees};
use crate::{ImportError, Model, Source, objective};

pub(crate) fn from_text(bytes: &[u8]) -> Result<Model, ImportError> {
    let text = str::from_utf8(bytes).map_err(ImportError::malformed)?;
    let missing = |line: &str| ImportError::malformed(format!("the line {line:?} is missing"));
    let (body, footer) = text.split_once("\nend of trees").ok_or_else(|| missing("end of trees"))?;
    // The category levels come last, and would be lost without a sign.
    if footer.contains("\nparameters:") && !footer.contains("\nend of parameters") {
        return Err(missing("end of parameters"));
    }
    let mut blocks = body.split("\nTree=");
    let header = Block::new(blocks.next().unwrap_or_default());
    let ensemble = ensemble_of(&header, &blocks.collect::<Vec<_>>())?;

    let names: Vec<String> = header.list("feature_names", ensemble.features())?;
    let objective = objective::of_loss(&header.entries::<String>("objective")?.join(" "), ensemble.outputs());
    let mut model = Model::new(ensemble).with_source(Source::LightGbm).with_objective(objective);
    // LightGBM makes these names up for the columns of a bare array.
    if names.iter().enumerate().any(|(feature, name)| *name != format!("Column_{feature}")) {
        model = model.with_feature_names(names)?;
    }
    levels::attach(model, &header, footer)
}

fn ensemble_of(header: &Block, trees: &[&str]) -> Result<Ensemble, ImportError> {
    let features = header.value::<usize>("max_feature_idx")?.saturating_add(1);
    let outputs: usize = header.value("num_tree_per_iteration")?;
    check_size(features, outputs)?;
    let mut ensemble = Ensemble::new(features, vec![0.0; outputs])?;

    let rounds = trees.len().div_ceil(outputs);
    expect_length("the list of trees", trees.len(), rounds * outputs)?;
    if header.has("tree_sizes") {
        header.list::<u64>("tree_sizes", trees.len())?;
    }
    let divisor = if header.has("average_output") { rounds as f64 } else { 1.0 };
    let build =
        |(number, text): (usize, &&str)| Ok((tree::build(&Block::new(text), divisor)?, number % outputs));
    push_trees(&mut ensemble, trees.iter().enumerate().map(build))?;
    Ok(ensemble)
}
