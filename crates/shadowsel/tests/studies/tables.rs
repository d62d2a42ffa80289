use shadowsel::forest::Random;
use shadowsel::{BinnedColumn, Column, Data, DataBuilder, Labels, Selector};

pub fn uniform(rows: usize, seed: u64) -> Vec<f64> {
    let mut random = Random::new(seed);
    (0..rows).map(|_| random.unit()).collect()
}

pub fn feature(name: &str, values: Vec<f64>) -> BinnedColumn {
    BinnedColumn::new(name, &Column::Numbers(values))
}

/// The target follows 2·`a` + `b`, as a number or as classes. `twin` falls as `a` rises, and `noise` is unrelated.
pub fn planted(rows: usize, classes: Option<u32>) -> DataBuilder {
    let (a, b) = (uniform(rows, 1), uniform(rows, 2));
    let sums = a.iter().zip(&b).map(|(a, b)| 2.0 * a + b);
    let target = match classes {
        None => Column::Numbers(sums.collect()),
        Some(count) => Column::Categories(Labels::new(
            sums.map(|sum| Some(format!("c{}", (sum / 3.0 * f64::from(count)) as u32))),
        )),
    };
    let twin = feature("twin", a.iter().map(|a| (-a).exp()).collect());
    Data::builder("y", target).features([
        feature("a", a),
        twin,
        feature("b", b),
        feature("noise", uniform(rows, 3)),
    ])
}

pub fn quick() -> Selector {
    Selector::new().trees(20).trials(20).min_shadows(8)
}
