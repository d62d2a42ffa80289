//! Ranks of a column's values.

use shadowsel::Column;

/// A column's numbers, or the codes of its levels. NaN is a missing value.
pub fn numbers(column: &Column) -> Vec<f64> {
    match column {
        Column::Numbers(values) => values.clone(),
        other => {
            let labels = other.clone().into_labels();
            let number =
                |(row, &code): (usize, &u32)| if other.is_missing(row) { f64::NAN } else { code.into() };
            labels.codes().iter().enumerate().map(number).collect()
        }
    }
}

/// Each value's rank, scaled to lie between -0.5 and 0.5. Ties share their mean rank, and a missing value gets 0.
pub fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).filter(|&row| !values[row].is_nan()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let rank = (below as f64 + tied.len() as f64 / 2.0) / order.len() as f64 - 0.5;
        tied.iter().for_each(|&row| ranks[row] = rank);
        below += tied.len();
    }
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_rank_and_gaps_sit_in_the_middle() {
        assert_eq!(centred_ranks(&[7.0, f64::NAN, 1.0, 7.0, 3.0]), [0.25, 0.0, -0.375, 0.25, -0.125]);
    }
}
