//! Guyon's recipe for Madelon, from the NIPS 2003 feature selection challenge.

use shadowsel::forest::Random;
use shadowsel::{Column, Labels};

use crate::draws::{normal, normal_columns};
use crate::synthetic::Synthetic;

const INFORMATIVE: usize = 5;
const CLUSTERS: usize = 1 << INFORMATIVE;
const COMBINATIONS: usize = 15;
const PROBES: usize = 480;
const CUBE_HALF_SIDE: f64 = 2.0;
const FLIPPED_LABELS: f64 = 0.01;
const NOISE: f64 = 0.1;

/// 32 Gaussian clusters on the corners of a 5-cube, half in each class: 5 informative columns,
/// 15 linear combinations of them, and 480 probes of noise. The original has 4,400 rows.
pub fn madelon(rows: usize, seed: u64) -> Synthetic {
    let random = &mut Random::new(seed);
    let mut mixture = || -> [f64; INFORMATIVE] { std::array::from_fn(|_| 2.0 * random.unit() - 1.0) };
    let shapes: Vec<[[f64; INFORMATIVE]; INFORMATIVE]> =
        (0..CLUSTERS).map(|_| std::array::from_fn(|_| mixture())).collect();
    let combinations: Vec<_> = (0..COMBINATIONS).map(|_| mixture()).collect();
    let mut classes: Vec<bool> = (0..CLUSTERS).map(|cluster| cluster % 2 == 0).collect();
    random.shuffle(&mut classes);

    let dot =
        |a: &[f64; INFORMATIVE], b: &[f64; INFORMATIVE]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut columns = vec![Vec::new(); INFORMATIVE + COMBINATIONS];
    let mut labels = Vec::with_capacity(rows);
    for _ in 0..rows {
        let cluster = random.below(CLUSTERS);
        let round = std::array::from_fn(|_| normal(random));
        let corner = |axis: usize| if cluster >> axis & 1 == 1 { CUBE_HALF_SIDE } else { -CUBE_HALF_SIDE };
        let point = std::array::from_fn(|axis| corner(axis) + dot(&shapes[cluster][axis], &round));
        let values = point.into_iter().chain(combinations.iter().map(|weights| dot(weights, &point)));
        columns
            .iter_mut()
            .zip(values)
            .for_each(|(column, value)| column.push((value + NOISE * normal(random)) as f32));
        labels.push(Some(if classes[cluster] != (random.unit() < FLIPPED_LABELS) { "1" } else { "-1" }));
    }
    columns.extend(normal_columns(random, rows, PROBES));
    Synthetic::new(columns, INFORMATIVE + COMBINATIONS, Column::Categories(Labels::new(labels)))
}
