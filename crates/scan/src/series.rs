//! The numbers that a scan sums: the real target, and targets as chance would make them under the design.

use std::array::from_fn;

use rayon::prelude::*;
use shadowsel_resample::Design;

use crate::scan::Arrangement;
use crate::working_model::{View, WorkingModel};

/// A *series* is one output of the response in one arrangement. A row's values in this many fill a cache line.
pub(crate) const LANES: usize = 16;
pub(crate) type Lanes = [f32; LANES];

/// Up to 16 series side by side, by arrangement and then output.
pub(crate) struct Series {
    pub rows: Vec<Lanes>,
    /// Each one's sum of squares, and of cubes.
    pub moments: Vec<[f64; 2]>,
}

impl Series {
    /// Those of a few arrangements under a working model, in each of its views.
    pub fn drawn(model: &WorkingModel, arrangements: &[Arrangement]) -> Vec<Self> {
        let drawn: Vec<Vec<f64>> = arrangements.par_iter().flat_map_iter(|&it| model.drawn(it)).collect();
        let in_view = |&view: &View| {
            let mut rows = side_by_side(&drawn);
            model.restrict(&mut rows, view);
            let (mut squares, mut cubes) = ([0.0; LANES], [0.0; LANES]);
            for row in &rows {
                squares = from_fn(|lane| squares[lane] + row[lane] * row[lane]);
                cubes = from_fn(|lane| cubes[lane] + row[lane] * row[lane] * row[lane]);
            }
            Self {
                rows: rows.iter().map(|row| row.map(|value| value as f32)).collect(),
                moments: (0..drawn.len()).map(|lane| [squares[lane], cubes[lane]]).collect(),
            }
        };
        model.views().par_iter().map(in_view).collect()
    }

    /// Those of a few arrangements of exchangeable rows.
    pub fn shuffled(outputs: &[Output], design: &Design, arrangements: &[Arrangement]) -> Self {
        let arranged = |arrangement: &Arrangement| -> Vec<Vec<f32>> {
            let outputs = outputs.iter().map(|output| &output.values);
            let Arrangement::Shuffled(seed) = *arrangement else { return outputs.cloned().collect() };
            let sources = design.shuffle(seed);
            outputs.map(|values| sources.iter().map(|&row| values[row as usize]).collect()).collect()
        };
        let series: Vec<Vec<f32>> = arrangements.par_iter().flat_map_iter(arranged).collect();
        let moments = outputs.iter().map(|output| output.moments).cycle().take(series.len());
        Self { moments: moments.collect(), rows: side_by_side(&series) }
    }
}

/// One of the vectors that stand for a target.
#[derive(Debug, Clone)]
pub(crate) struct Output {
    /// Weighted, with a sum of 0 in each stratum and a mean square of 1.
    pub values: Vec<f32>,
    /// The classes' outputs add up to a constant, so their squares count for this much, as in Pearson's test.
    pub factor: f64,
    /// The sum of the values' squares and of their cubes, which no shuffle changes.
    moments: [f64; 2],
}

impl Output {
    pub fn new(values: Vec<f32>, factor: f64) -> Self {
        let moments = [2, 3].map(|power| values.iter().map(|&value| f64::from(value).powi(power)).sum());
        Self { values, factor, moments }
    }
}

fn side_by_side<T: Copy + Default + Send + Sync>(series: &[Vec<T>]) -> Vec<[T; LANES]> {
    let of_row = |row: usize| from_fn(|lane| series.get(lane).map_or(T::default(), |it| it[row]));
    (0..series[0].len()).into_par_iter().map(of_row).collect()
}
