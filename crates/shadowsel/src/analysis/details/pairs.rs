//! The strongest interactions in a boosted model of the accepted features.

use shadowsel_core::derive_seed;
use shadowsel_report::{Pair, Results};
use shadowsel_resample::Draw;
use shadowsel_treeshap::{Interactions, PairSize};

use crate::analysis::validation::{Judge, MOST_ROWS, RowSample};
use crate::dataset::Table;
use crate::{Error, Role};

/// The report states this number.
const MOST_COLUMNS: usize = 50;
const SHOWN: usize = 10;
const EXPLAINED_ROWS: usize = 1000;
/// Boosting grows a tree for each class.
const MOST_OUTPUTS: usize = 10;

pub(super) fn strongest(table: &Table, results: &Results, seed: u64) -> Result<Vec<Pair>, Error> {
    let mut columns = table.named(&results.accepted_names())?;
    columns.retain(|column| !column.codes.is_constant());
    columns.truncate(MOST_COLUMNS);
    let accepted = columns.len();
    columns.extend(&table.kept);
    let mut pairs = Vec::new();
    for (observations, name) in table.targets.iter().zip(table.roles.all(Role::Target)) {
        if accepted < 2 || observations.response.columns().outputs() > MOST_OUTPUTS {
            continue;
        }
        let draw = Draw::without_replacement(MOST_ROWS);
        let training = RowSample::draw(observations, draw, derive_seed(seed, 6));
        let model = Judge::DEEP.fit(&training, &columns, derive_seed(seed, 7))?;
        let rows = training.rows.iter().step_by(training.rows.len().div_ceil(EXPLAINED_ROWS));
        let row_cells = |&row: &u32| columns.iter().map(move |column| column.codes.value(row as usize));
        let sizes = Interactions::path_dependent(model.ensemble())
            .mean_abs(&Vec::from_iter(rows.flat_map(row_cells)));
        let sizes = sizes.expect("there are rows, with a cell for each column");

        // A pair has half of its interaction on each side of the diagonal.
        let size = |it: &PairSize| {
            it.sizes.iter().sum::<f64>() * if it.features[0] == it.features[1] { 1.0 } else { 2.0 }
        };
        let total: f64 = sizes.iter().map(size).sum();
        let alone = |column| sizes.iter().find(|it| it.features == [column; 2]).map_or(0.0, size) / total;
        let is_shown =
            |it: &&PairSize| it.features[0] < it.features[1] && it.features[1] < accepted && size(it) > 0.0;
        pairs.extend(sizes.iter().filter(is_shown).map(|measured| {
            let mut pair = Pair::default();
            pair.features = measured.features.map(|column| columns[column].name.clone());
            pair.target = (table.targets.len() > 1).then(|| name.clone());
            (pair.together, pair.alone) = (size(measured) / total, measured.features.map(alone));
            pair
        }));
    }
    pairs.sort_by(|a, b| b.together.total_cmp(&a.together));
    pairs.truncate(SHOWN);
    Ok(pairs)
}
