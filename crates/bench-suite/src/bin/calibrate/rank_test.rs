//! The baseline: a classical test of each column alone, with Bonferroni's correction.
//!
//! Two ordered variables get Spearman's test, and two classes count as ordered. An ordered variable against
//! three or more levels gets Kruskal and Wallis's, and levels against levels get Pearson's chi-square.

use shadowsel::{Column, Labels};
use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};

use crate::case::Case;
use crate::ranks::{centred_ranks, numbers};

enum Variable {
    Ranks(Vec<f64>),
    Levels(Labels),
}

impl Variable {
    fn new(column: Column) -> Self {
        match column {
            Column::Categories(labels) if labels.levels().len() > 2 => Self::Levels(labels),
            ordered => Self::Ranks(centred_ranks(&numbers(&ordered))),
        }
    }
}

/// The columns whose p-value is at most `level` over the number of columns.
pub fn accepted(case: &Case, has_classes: bool, level: f64) -> Vec<String> {
    let target = case.target.clone();
    let target = if has_classes { Column::Categories(target.into_labels()) } else { target };
    let bar = level / case.candidates.len() as f64;
    let passes = |column: &Column| p_value(column, &target).is_some_and(|p_value| p_value <= bar);
    case.candidates.iter().filter(|column| passes(&column.values)).map(|column| column.name.clone()).collect()
}

/// On the rows where the column has a value. There is none if either variable is constant there.
fn p_value(column: &Column, target: &Column) -> Option<f64> {
    let rows: Vec<u32> = (0..column.rows() as u32).filter(|&row| !column.is_missing(row as usize)).collect();
    match (Variable::new(column.take(&rows)), Variable::new(target.take(&rows))) {
        (Variable::Ranks(x), Variable::Ranks(y)) => spearman(&x, &y),
        (Variable::Ranks(ranks), Variable::Levels(levels))
        | (Variable::Levels(levels), Variable::Ranks(ranks)) => kruskal_wallis(&ranks, &levels),
        (Variable::Levels(x), Variable::Levels(y)) => pearson(&x, &y),
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn spearman(x: &[f64], y: &[f64]) -> Option<f64> {
    let explained = dot(x, y).powi(2) / (dot(x, x) * dot(y, y));
    let freedom = x.len() as f64 - 2.0;
    let t = (freedom * explained / (1.0 - explained).max(f64::EPSILON)).sqrt();
    StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| t.is_finite()).map(|null| 2.0 * null.sf(t))
}

fn kruskal_wallis(ranks: &[f64], levels: &Labels) -> Option<f64> {
    let mut sums = vec![0.0; levels.levels().len()];
    levels.codes().iter().zip(ranks).for_each(|(&code, rank)| sums[code as usize] += rank);
    let between: f64 = sums.iter().zip(levels.counts()).map(|(sum, rows)| sum * sum / rows as f64).sum();
    chi_square_tail((ranks.len() - 1) as f64 * between / dot(ranks, ranks), sums.len() - 1)
}

fn pearson(x: &Labels, y: &Labels) -> Option<f64> {
    let (x_counts, y_counts) = (x.counts(), y.counts());
    let mut cells = vec![vec![0.0; y_counts.len()]; x_counts.len()];
    x.codes().iter().zip(y.codes()).for_each(|(&x, &y)| cells[x as usize][y as usize] += 1.0);
    let mut statistic = 0.0;
    for (line, x_count) in cells.iter().zip(&x_counts) {
        for (observed, y_count) in line.iter().zip(&y_counts) {
            let expected = (x_count * y_count) as f64 / x.codes().len() as f64;
            statistic += (observed - expected).powi(2) / expected;
        }
    }
    chi_square_tail(statistic, (x_counts.len() - 1) * (y_counts.len() - 1))
}

fn chi_square_tail(statistic: f64, freedom: usize) -> Option<f64> {
    ChiSquared::new(freedom as f64).ok().filter(|_| statistic.is_finite()).map(|null| null.sf(statistic))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn levels(letters: &str) -> Column {
        Column::Categories(Labels::new(letters.chars().map(|letter| Some(letter.to_string()))))
    }

    /// The expected values are from SciPy's spearmanr, kruskal and chi2_contingency.
    #[test]
    fn p_values_match_scipy_with_ties_and_gaps() {
        let x = Column::Numbers(vec![1.0, 2.0, 2.0, f64::NAN, 5.0, 3.0, 8.0, 8.0, 9.0, 4.0]);
        let y = Column::Numbers(vec![2.0, 1.0, 4.0, 7.0, 4.0, 6.0, 5.0, 9.0, 8.0, 3.0]);
        let classes = levels("aaabbbcccb");
        let cases = [
            (&x, &y, 0.016607977),
            (&x, &classes, 0.025706357),
            (&levels("ppqqqrrrrp"), &classes, 0.097337702),
        ];
        for (column, target, expected) in cases {
            assert!((p_value(column, target).unwrap() - expected).abs() < 1e-8, "{expected}");
        }
    }

    #[test]
    fn a_constant_column_has_no_p_value() {
        let constant = Column::Numbers(vec![1.0; 6]);
        assert_eq!(p_value(&constant, &levels("aaabbb")), None);
        assert_eq!(p_value(&constant, &levels("aabbcc")), None);
    }
}
