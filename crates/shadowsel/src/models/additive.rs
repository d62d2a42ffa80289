//! Least squares with a broken line for each column of numbers, and an intercept for each level and stratum.
//!
//! Its residuals are exactly uncorrelated with every such line. A forest's are not: it falls short at the ends of a
//! range, and among many columns that each add a little.

use shadowsel_core::Codes;
use shadowsel_forest::Bins;

use crate::strata::{centred, members};

/// One column's part in the model.
pub(crate) struct Term<'a> {
    codes: &'a Codes,
    /// For each code, the first of the two neighbouring coefficients that it mixes, and the share of the second.
    mixes: Vec<(usize, f64)>,
    pub coefficients: usize,
}

impl<'a> Term<'a> {
    /// The line has about so many segments, with equal rows. Missing values get a coefficient of their own.
    pub fn new(codes: &'a Codes, bins: &Bins, segments: usize) -> Self {
        let counts = codes.counts();
        let present: Vec<u8> = (1..=u8::MAX).filter(|&code| counts[usize::from(code)] > 0).collect();
        let knots = match codes.is_categorical() || present.len() <= segments + 1 {
            true => present.clone(),
            false => knots(&present, &counts, segments),
        };
        let is_finite = present.iter().all(|&code| bins.value(code).is_finite());
        let position = |code: u8| if is_finite { bins.value(code) / 2.0 } else { f64::from(code) };
        let mut mixes = vec![(knots.len(), 0.0); 256];
        for code in present {
            mixes[usize::from(code)] = match knots.binary_search(&code) {
                Ok(knot) => (knot, 0.0),
                Err(next) => {
                    let [low, high] = [knots[next - 1], knots[next]].map(position);
                    (next - 1, (position(code) - low) / (high - low))
                }
            };
        }
        Self { codes, mixes, coefficients: knots.len() + usize::from(counts[0] > 0) }
    }
}

fn knots(present: &[u8], counts: &[usize; 256], segments: usize) -> Vec<u8> {
    /// An end bin stands for its extreme value. With this many rows, that is far from most of them.
    const BROAD_END: usize = 10;
    let count = |code: u8| counts[usize::from(code)];
    let (rows, last) = (present.iter().map(|&code| count(code)).sum::<usize>(), present.len() - 1);
    let (mut knots, mut below) = (Vec::new(), 0);
    for (index, &code) in present.iter().enumerate() {
        let ends_segment = (below + count(code)) * segments / rows > below * segments / rows;
        let is_beside_broad_end =
            (index == 1 && below > BROAD_END) || (index + 1 == last && count(present[last]) > BROAD_END);
        if index == 0 || ends_segment || is_beside_broad_end {
            knots.push(code);
        }
        below += count(code);
    }
    knots
}

pub(crate) struct Additive<'a> {
    terms: &'a [Term<'a>],
    weights: Option<&'a [f64]>,
    strata: &'a [usize],
    /// The rows of Cholesky's factor of the normal equations. A coefficient that others make redundant has zeros.
    factor: Vec<Vec<f64>>,
}

impl<'a> Additive<'a> {
    pub fn new(terms: &'a [Term<'a>], weights: Option<&'a [f64]>, strata: &'a [usize]) -> Self {
        let size = terms.iter().map(|term| term.coefficients).sum();
        let mut model = Self { terms, weights, strata, factor: Vec::new() };
        let mut products: Vec<Vec<f64>> = (1..=size).map(|length| vec![0.0; length]).collect();
        let (mut entries, mut squares) = (Vec::new(), vec![0.0; size]);
        for rows in members(strata) {
            let (mut sums, mut total) = (vec![0.0; size], 0.0);
            for row in rows {
                let weight = model.weight(row);
                entries.clear();
                entries.extend(model.entries(row));
                add_outer_product(&mut products, &entries, weight);
                for &(index, value) in &entries {
                    sums[index] += weight * value;
                    squares[index] += weight * value * value;
                }
                total += weight;
            }
            // This centres the stratum, and so stands for its intercept.
            let sums: Vec<(usize, f64)> =
                sums.into_iter().enumerate().filter(|&(_, sum)| sum > 0.0).collect();
            add_outer_product(&mut products, &sums, -1.0 / total);
        }
        model.factor = cholesky(products, &squares);
        model
    }

    /// The fit of these values, less its mean in each stratum.
    pub fn fit(&self, values: Vec<f64>) -> Vec<f64> {
        let mut coefficients = vec![0.0; self.factor.len()];
        for (row, value) in centred(values, self.weights, self.strata).into_iter().enumerate() {
            self.entries(row)
                .for_each(|(index, entry)| coefficients[index] += self.weight(row) * value * entry);
        }
        for (index, row) in self.factor.iter().enumerate() {
            coefficients[index] =
                quotient(coefficients[index] - dot(&row[..index], &coefficients), row[index]);
        }
        for (index, row) in self.factor.iter().enumerate().rev() {
            let solved = quotient(coefficients[index], row[index]);
            coefficients
                .iter_mut()
                .zip(&row[..index])
                .for_each(|(earlier, entry)| *earlier -= entry * solved);
            coefficients[index] = solved;
        }
        let fitted = |row: usize| self.entries(row).map(|(index, entry)| coefficients[index] * entry).sum();
        centred((0..self.strata.len()).map(fitted).collect(), self.weights, self.strata)
    }

    fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// The entries of a row of the design matrix that are not 0, by ascending index.
    fn entries(&self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let mut first = 0;
        self.terms.iter().flat_map(move |term| {
            let (knot, share) = term.mixes[usize::from(term.codes.cells()[row])];
            let index = first + knot;
            first += term.coefficients;
            [(index, 1.0 - share), (index + 1, share)].into_iter().filter(|&(_, entry)| entry > 0.0)
        })
    }
}

fn add_outer_product(lower_triangle: &mut [Vec<f64>], entries: &[(usize, f64)], scale: f64) {
    for (place, &(row, first)) in entries.iter().enumerate() {
        entries[..=place]
            .iter()
            .for_each(|&(column, second)| lower_triangle[row][column] += scale * first * second);
    }
}

/// `squares` are the sizes of the columns before they were centred, against which rounding is judged.
fn cholesky(mut rows: Vec<Vec<f64>>, squares: &[f64]) -> Vec<Vec<f64>> {
    const ROUNDING: f64 = 1e-9;
    for (index, square) in squares.iter().enumerate() {
        let (done, rest) = rows.split_at_mut(index);
        let row = &mut rest[0];
        for (column, earlier) in done.iter().enumerate() {
            row[column] = quotient(row[column] - dot(&row[..column], earlier), earlier[column]);
        }
        let pivot = row[index] - dot(&row[..index], row);
        if pivot > ROUNDING * square {
            row[index] = pivot.sqrt();
        } else {
            row.fill(0.0);
        }
    }
    rows
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

fn quotient(value: f64, pivot: f64) -> f64 {
    if pivot > 0.0 { value / pivot } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use shadowsel_core::{Column, Labels, Random};
    use shadowsel_forest::Bins;

    use super::{Additive, Term, centred};

    #[test]
    fn it_recovers_lines_levels_and_gaps_whatever_the_strata_add() {
        let (mut random, rows) = (Random::new(0), 0..200);
        let strata: Vec<usize> = rows.clone().map(|row| row % 4).collect();
        let x: Vec<f64> = rows.clone().map(|row| (strata[row] + random.below(30)) as f64).collect();
        let gappy: Vec<f64> = rows.clone().map(|row| if row % 7 == 0 { f64::NAN } else { x[row] }).collect();
        let levels = Labels::new(rows.clone().map(|row| Some(["a", "b", "c"][row % 3])));
        let weights: Vec<f64> = rows.clone().map(|_| 0.1 + random.unit()).collect();
        // The first column comes twice, which no plain solver would take.
        let columns = [
            Column::Numbers(x.clone()),
            Column::Numbers(x),
            Column::Numbers(gappy),
            Column::Categories(levels),
        ];
        let binned = columns.map(|column| Bins::fit_encode(&column));
        let value = |row: usize| binned[0].0.value(binned[0].1.cells()[row]);
        let effect = |row: usize| {
            2.0 * value(row) + [0.0, 5.0, -1.0][row % 3] + 3.0 * f64::from(row.is_multiple_of(7))
        };

        let terms: Vec<Term> = binned.iter().map(|(bins, codes)| Term::new(codes, bins, 3)).collect();
        let y = rows.clone().map(|row| effect(row) + 100.0 * strata[row] as f64).collect();
        let fitted = Additive::new(&terms, Some(&weights), &strata).fit(y);
        for (fitted, expected) in
            fitted.iter().zip(centred(rows.map(effect).collect(), Some(&weights), &strata))
        {
            assert!((fitted - expected).abs() < 1e-6, "{fitted} against {expected}");
        }
    }
}
