//! Fitting and predicting on matrices of floats.

use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;
use shadowsel_core::{Codes, Column, Ensemble, Link, Split, Target, Training, Tree, TreeBuilder, ValueModel};
use shadowsel_resample::Design;

use crate::bins::Bins;
use crate::learner::{FitError, Learner};

/// Columns copied out of a matrix together, so that a row-major one is read a cache line at a time.
const COLUMNS_AT_ONCE: usize = 16;
const ROWS_AT_ONCE: usize = 256;

/// A fitted model that reads rows of floats. NaN is a missing value.
#[derive(Debug, Clone)]
pub struct Model {
    on_values: Ensemble,
    link: Link,
}

/// What a fit needs besides the learner, the matrix and the target.
#[derive(Debug, Clone, Default)]
pub struct ModelBuilder {
    seed: u64,
    categorical: Vec<usize>,
    weights: Option<Vec<f64>>,
}

/// A column's bins and, if it is categorical, each of its levels with its code.
struct Encoding {
    bins: Bins,
    levels: Vec<(u32, u8)>,
}

impl ModelBuilder {
    /// The seed of all random choices; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The columns whose values are levels, numbered with whole numbers from 0.
    pub fn categorical(self, columns: impl IntoIterator<Item = usize>) -> Self {
        Self { categorical: columns.into_iter().collect(), ..self }
    }

    /// One weight for each row.
    pub fn weights(self, weights: Vec<f64>) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// Bins the matrix, with rows along its first axis, and fits the learner.
    pub fn fit<X>(&self, learner: &dyn Learner, x: ArrayView2<X>, target: &Target) -> Result<Model, FitError>
    where
        X: Copy + Into<f64> + Sync,
    {
        if let Some(column) = self.categorical.iter().find(|&&column| column >= x.ncols()) {
            let allowed = format!("below the number of columns, {}", x.ncols());
            return Err(FitError::Parameter {
                name: "a categorical column",
                given: column.to_string(),
                allowed,
            });
        }
        let strips: Vec<_> = x.axis_chunks_iter(Axis(1), COLUMNS_AT_ONCE).collect();
        let encode_strip = |(strip, x): (usize, ArrayView2<X>)| {
            let mut columns: Vec<Vec<f64>> = (0..x.ncols()).map(|_| Vec::with_capacity(x.nrows())).collect();
            for block in x.axis_chunks_iter(Axis(0), ROWS_AT_ONCE) {
                for (column, cells) in columns.iter_mut().zip(block.columns()) {
                    column.extend((0..cells.len()).map(|row| cells[row].into()));
                }
            }
            columns
                .into_iter()
                .zip(strip * COLUMNS_AT_ONCE..)
                .map(|(values, column)| self.encode(column, values))
        };
        let encoded: Result<(Vec<_>, Vec<_>), FitError> =
            strips.into_par_iter().enumerate().flat_map_iter(encode_strip).collect();
        let (encodings, codes): (Vec<Encoding>, Vec<Codes>) = encoded?;

        let columns: Vec<&Codes> = codes.iter().collect();
        let data = Training::new(&columns, target, self.weights.as_deref())?;
        let mut design = Design::new(data.rows())?;
        if let Some(labels) = target.labels() {
            design = design.with_classes(labels)?;
        }
        let on_codes = learner.fit(&data, &design, self.seed)?;

        let source = on_codes.ensemble();
        let trees: Vec<Tree> =
            source.trees().par_iter().map(|tree| decode(tree, &encodings)).collect::<Result<_, _>>()?;
        let mut on_values = Ensemble::new(source.features(), source.base().to_vec())?;
        trees
            .into_iter()
            .enumerate()
            .try_for_each(|(index, tree)| on_values.push(tree, source.first_output(index)))?;
        Ok(Model { on_values: on_values.reading_values(), link: on_codes.link_kind() })
    }

    fn encode(&self, column: usize, values: Vec<f64>) -> Result<(Encoding, Codes), FitError> {
        if !self.categorical.contains(&column) {
            let (bins, codes) = Bins::fit_encode(&Column::Numbers(values));
            return Ok((Encoding { bins, levels: Vec::new() }, codes));
        }
        if let Some(row) =
            values.iter().position(|&value| !value.is_nan() && f64::from(value as u32) != value)
        {
            return Err(FitError::Level { column, row, value: values[row] });
        }
        let labels = Column::Numbers(values).into_labels();
        let (bins, codes) = Bins::fit_encode(&Column::Categories(labels.clone()));
        let numbers = labels.levels().iter().filter_map(|level| level.parse().ok());
        let levels = numbers.zip(bins.codes_of_levels(&labels)).collect();
        Ok((Encoding { bins, levels }, codes))
    }
}

/// The same tree, with splits on values in place of codes.
fn decode(tree: &Tree, encodings: &[Encoding]) -> Result<Tree, FitError> {
    let mut decoded = TreeBuilder::new(tree.outputs());
    decoded.reserve(tree.nodes());
    for node in 0..tree.nodes() {
        let Some(split) = tree.split(node) else {
            decoded.leaf(tree.cover(node), tree.values(node));
            continue;
        };
        let (feature, children) = (split.feature() as u32, split.children().map(|child| child as u32));
        let Encoding { bins, levels } = &encodings[split.feature()];
        let on_values = match split.threshold().filter(|_| levels.is_empty()) {
            // Only missing values go left. No threshold is below -∞, so the sides are swapped.
            Some(0.0) if split.missing_goes_left() => {
                Split::at_most(feature, f64::INFINITY, [children[1], children[0]])
            }
            Some(code) => Split::at_most(feature, bins.upper_edge(code as usize), children)
                .with_missing_left(split.missing_goes_left()),
            None => {
                let left = levels.iter().filter(|(_, code)| split.goes_left(f64::from(*code)));
                Split::among(feature, left.map(|&(level, _)| level).collect(), children)
                    .with_missing_left(split.missing_goes_left())
            }
        };
        decoded.split(tree.cover(node), on_values.with_gain(split.gain()));
    }
    Ok(decoded.build()?)
}

impl Model {
    /// Starts a fit with seed 0, no weights and no categorical columns.
    pub fn builder() -> ModelBuilder {
        ModelBuilder::default()
    }

    /// A row of predictions for each row: the number, the chance of class 1 of two, or the chance of each class.
    pub fn predict<X: Copy + Into<f64> + Sync>(&self, x: ArrayView2<X>) -> Result<Array2<f64>, FitError> {
        if x.ncols() != self.on_values.features() {
            return Err(FitError::Columns { found: x.ncols(), expected: self.on_values.features() });
        }
        let predict_row = |row: usize| {
            let mut outputs = self.on_values.predict(|feature| x[[row, feature]].into());
            self.link.invert(&mut outputs);
            outputs
        };
        let rows: Vec<Vec<f64>> = (0..x.nrows()).into_par_iter().map(predict_row).collect();
        Ok(Array2::from_shape_fn((x.nrows(), self.on_values.outputs()), |(row, output)| rows[row][output]))
    }

    /// The trees, with splits on the matrix's own values: ready to explain or to save. A boosted
    /// classifier's outputs are log-odds.
    pub fn ensemble(&self) -> &Ensemble {
        &self.on_values
    }
}

impl ValueModel for Model {
    fn ensemble(&self) -> &Ensemble {
        &self.on_values
    }

    fn link(&self) -> Option<Link> {
        Some(self.link)
    }
}
