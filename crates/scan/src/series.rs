//! The numbers that a scan sums: the real target, and targets as chance would make them under the design.

use std::array::from_fn;
use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;
use shadowsel_core::derive_seed;
use shadowsel_resample::Design;

use crate::scan::Arrangement;
use crate::working_model::{View, WorkingModel};

/// A *series* is one output of the response in one arrangement. A row's values in this many fill a cache line.
pub(crate) const LANES: usize = 16;
pub(crate) type Lanes = [f32; LANES];

/// So many arrangements are made together.
pub(crate) const FAMILY: usize = 64;

/// Up to 16 series side by side, by arrangement and then output.
pub(crate) struct Series<'a> {
    source: Source<'a>,
    /// Each one's sum of squares, and of cubes.
    pub moments: Vec<[f64; 2]>,
}

enum Source<'a> {
    Rows(Vec<Lanes>),
    /// The arrangements of a family from this one on.
    Ring(&'a Ring<'a>, usize),
}

impl<'a> Series<'a> {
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
                source: Source::Rows(rows.iter().map(|row| row.map(|value| value as f32)).collect()),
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
        Self::of_outputs(Source::Rows(side_by_side(&series)), outputs, arrangements.len())
    }

    fn of_outputs(source: Source<'a>, outputs: &[Output], arrangements: usize) -> Self {
        let moments = outputs.iter().map(|output| output.moments).cycle().take(arrangements * outputs.len());
        Self { source, moments: moments.collect() }
    }

    /// The values of these rows. Lanes beyond the last series hold anything.
    pub fn rows(&self, rows: Range<usize>) -> Cow<'_, [Lanes]> {
        match self.source {
            Source::Rows(ref all) => all[rows].into(),
            Source::Ring(ring, first) => ring.rows(first, rows).into(),
        }
    }
}

/// A family of shuffles for the price of two. The target's rows stand round a ring in a random order, and each row of
/// the table has a place on it, in another. In the k-th shuffle, a row reads the value k steps on from its place. Each
/// is a uniform permutation, any two are all but independent, and a row's lanes are one load.
pub(crate) struct Ring<'a> {
    outputs: &'a [Output],
    /// By place and then output, and on past the start again.
    values: Vec<f32>,
    places: Vec<u32>,
    begins_with_real: bool,
}

impl<'a> Ring<'a> {
    /// On a smaller ring, the shuffles of a family would resemble each other.
    pub const FEWEST_ROWS: usize = 2 * FAMILY;

    /// The design must let any two rows change places.
    pub fn new(outputs: &'a [Output], design: &Design, family: &[Arrangement]) -> Self {
        let begins_with_real = family[0] == Arrangement::Real;
        let Some(&Arrangement::Shuffled(seed)) = family.last() else {
            return Self { outputs, values: Vec::new(), places: Vec::new(), begins_with_real };
        };
        let round = || {
            let order = design.shuffle(seed);
            let mut values = vec![0.0; (order.len() + FAMILY + LANES) * outputs.len()];
            for (index, output) in outputs.iter().enumerate() {
                let places = values[index..].iter_mut().step_by(outputs.len()).zip(order.iter().cycle());
                places.for_each(|(value, &row)| *value = output.values[row as usize]);
            }
            values
        };
        let (values, places) = rayon::join(round, || design.shuffle(derive_seed(seed, 0)));
        Self { outputs, values, places, begins_with_real }
    }

    /// The series of these of its arrangements.
    pub fn series(&'a self, arrangements: Range<usize>) -> Series<'a> {
        Series::of_outputs(Source::Ring(self, arrangements.start), self.outputs, arrangements.len())
    }

    fn rows(&self, first: usize, rows: Range<usize>) -> Vec<Lanes> {
        let read = |&place: &u32| {
            let start = (place as usize + first) * self.outputs.len();
            *self.values[start..].first_chunk().expect("the ring goes on past its start")
        };
        let mut lanes = match self.places.get(rows.clone()) {
            Some(places) => places.iter().map(read).collect(),
            None => vec![[0.0; LANES]; rows.len()],
        };
        for (lane, output) in self.outputs.iter().enumerate().filter(|_| first == 0 && self.begins_with_real)
        {
            lanes.iter_mut().zip(&output.values[rows.clone()]).for_each(|(row, &value)| row[lane] = value);
        }
        lanes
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
