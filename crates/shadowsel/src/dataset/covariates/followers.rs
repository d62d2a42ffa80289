//! Takes the covariates' effect out of the columns that follow them.

use rayon::prelude::*;
use shadowsel_core::{Codes, Random};
use shadowsel_resample::{Design, Projection};

use super::basis::terms;
use crate::Error;
use crate::dataset::BinnedColumn;
use crate::strata::{centred, cut_by, members, strata_of, stratum_count};

/// A column follows the covariates if they explain more of it than chance does, by so many standard deviations.
const CLEAR: f64 = 3.0;

/// Gives each column that follows the covariates its [own part](BinnedColumn::modelled). A sparse column would then take a
/// byte for every row, and is left as it is: its few rows cannot stand in for a covariate.
pub(crate) fn detach_followers(
    columns: &mut [BinnedColumn],
    covariates: &[&BinnedColumn],
    design: &Design,
) -> Result<(), Error> {
    let (rows, strata) = (design.rows(), strata_of(design));
    let projection =
        Projection::new(&design.clone().with_covariates(terms(covariates, design, rows)?)?, None);
    let [degrees, free_rows] = [projection.rank(), rows].map(|it| (it - stratum_count(&strata)) as f64);
    let dense = columns.par_iter_mut().enumerate().filter(|(_, column)| column.codes.sparse().is_none());
    dense.for_each(|(index, column)| {
        let values = centred(filled(&column.codes), None, &strata);
        let residuals = projection.residuals(values.clone());
        let fitted: Vec<f64> = values.iter().zip(&residuals).map(|(value, left)| value - left).collect();
        let squares = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>();
        if squares(&fitted) > (degrees + CLEAR * (2.0 * degrees).sqrt()) * squares(&values) / free_rows {
            let ranges = cut_by(&fitted, &vec![0; rows], 1);
            column.own_part =
                Some(ranks_within(&column.codes, &residuals, &ranges, Random::new(index as u64)));
        }
    });
    Ok(())
}

/// The codes as numbers, with their mean for a missing value. They are close to ranks, so wild values do no harm.
fn filled(codes: &Codes) -> Vec<f64> {
    let present =
        || codes.cells().iter().filter(|&&code| code != Codes::MISSING).map(|&code| f64::from(code));
    let mean = present().sum::<f64>() / present().count().max(1) as f64;
    codes.cells().iter().map(|&code| if code == Codes::MISSING { mean } else { f64::from(code) }).collect()
}

/// Each residual's rank in its range, with ties broken at random. The new codes are spread evenly in every range,
/// so they tell nothing of the covariates, even if the column is a flag or is skewed.
fn ranks_within(codes: &Codes, residuals: &[f64], ranges: &[usize], mut random: Random) -> Codes {
    let mut cells = vec![Codes::MISSING; residuals.len()];
    for mut rows in members(ranges) {
        rows.retain(|&row| codes.cells()[row] != Codes::MISSING);
        random.shuffle(&mut rows);
        rows.sort_by(|&a, &b| residuals[a].total_cmp(&residuals[b]));
        for (rank, &row) in rows.iter().enumerate() {
            cells[row] = 1 + ((rank as f64 + random.unit()) / rows.len() as f64 * 254.0) as u8;
        }
    }
    Codes::ordered(cells)
}
