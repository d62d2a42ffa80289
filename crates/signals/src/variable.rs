//! A column, and the functions of it that a regression may use.

use std::sync::Arc;

use shadowsel_core::Codes;
use shadowsel_scan::normal_scores;

/// A value for each code. Over the rows it has a mean of 0 and a variance of 1.
pub(crate) type Shape = Arc<[f64; 256]>;

/// The quantiles at which a broken line bends, and those that a finer one adds.
const KNOTS: [f64; 3] = [0.25, 0.5, 0.75];
const FINE_KNOTS: [f64; 6] = [0.04, 0.12, 0.37, 0.63, 0.88, 0.96];
/// A test gives the commonest levels a coefficient each. A model has one for the others too.
const MOST_LEVELS: usize = 60;
const ROWS_A_LEVEL: usize = 10;
/// A step that cuts off fewer rows would only chase outliers.
const FEWEST_ROWS_A_SIDE: f64 = 10.0;

/// A binned column.
#[derive(Debug, Clone)]
pub struct Variable {
    pub(crate) cells: Vec<u8>,
    /// The codes that rows have, ascending, with the number of each.
    pub(crate) counts: Vec<(u8, f64)>,
    pub(crate) has_order: bool,
    /// Its normal scores, and its values if they differ from those. A category of several levels has neither.
    pub(crate) lines: Vec<Shape>,
    pub(crate) square: Option<Shape>,
    /// What bends those lines; or the levels. Being missing is among them.
    pub(crate) curve: Vec<Shape>,
    pub(crate) fine_curve: Vec<Shape>,
}

impl Variable {
    /// `value` gives the typical number of a code. It is not asked about levels or missing cells.
    pub fn new(codes: &Codes, value: impl Fn(u8) -> f64) -> Self {
        let counts =
            (0..=u8::MAX).zip(codes.counts()).filter(|it| it.1 > 0).map(|(code, rows)| (code, rows as f64));
        let (lines, square, curve, fine_curve) = Default::default();
        let (cells, counts) = (codes.to_dense().to_vec(), Vec::from_iter(counts));
        let mut present = Vec::from_iter(counts.iter().copied().filter(|it| it.0 != Codes::MISSING));
        let has_order = !codes.is_categorical() || present.len() <= 2;
        let mut variable = Self { cells, counts, has_order, lines, square, curve, fine_curve };
        let missing = variable.level(Codes::MISSING);
        if !has_order {
            present.sort_by(|a, b| b.1.total_cmp(&a.1));
            let levels =
                present.iter().take((codes.rows() / 2).max(2)).filter_map(|&(code, _)| variable.level(code));
            variable.curve = levels.collect();
            let tested = MOST_LEVELS.min(codes.rows() / ROWS_A_LEVEL).max(2).min(variable.curve.len());
            variable.fine_curve = variable.curve.split_off(tested);
        } else if present.len() == 2 {
            variable.lines.extend(variable.shape(f64::from));
        } else if present.len() > 2 {
            variable.add_curves(value);
        }
        let is_only_missing = variable.lines.is_empty() && has_order;
        if is_only_missing { &mut variable.lines } else { &mut variable.curve }.extend(missing);
        variable
    }

    fn add_curves(&mut self, value: impl Fn(u8) -> f64) {
        const ALIKE: f64 = 0.995;
        let mut sorted = Vec::from_iter(self.cells.iter().copied().filter(|&code| code != Codes::MISSING));
        sorted.sort_unstable();
        let mut scores = [0.0; 256];
        let by_row = normal_scores(&Vec::from_iter(sorted.iter().copied().map(f64::from)));
        sorted.iter().zip(by_row).for_each(|(&code, score)| scores[usize::from(code)] = score);
        let score = |code: u8| scores[usize::from(code)];
        let hinges = |knots: &[f64]| {
            let mut codes =
                Vec::from_iter(knots.iter().map(|share| sorted[(share * sorted.len() as f64) as usize]));
            codes.dedup();
            // Where most rows have the lowest value, the bend that matters is the one just above it.
            let hinge = |knot: u8| match knot == sorted[0] {
                true => self.shape(|code| f64::from(code > knot)),
                false => self.shape(|code| (score(code) - score(knot)).max(0.0)),
            };
            Vec::from_iter(codes.into_iter().filter_map(hinge))
        };
        let (curve, mut fine_curve) = (hinges(&KNOTS), hinges(&FINE_KNOTS));
        let mut lines = Vec::from_iter(self.shape(score).into_iter().chain(self.shape(&value)));
        if let [ranks, values] = &lines[..] {
            fine_curve.extend(self.shape(|code| values[usize::from(code)].powi(2)));
            let product =
                |&(code, rows): &(u8, f64)| rows * ranks[usize::from(code)] * values[usize::from(code)];
            let is_alike = self.counts.iter().map(product).sum::<f64>() > ALIKE * self.cells.len() as f64;
            fine_curve.extend(if is_alike { lines.pop() } else { None });
        }
        self.square = self.shape(|code| score(code).powi(2));
        fine_curve.extend(self.square.clone());
        (self.lines, self.curve, self.fine_curve) = (lines, curve, fine_curve);
    }

    /// The rows from this code up, or of a category the rows at this level.
    pub(crate) fn step(&self, at: u8) -> Option<Shape> {
        if self.has_order { self.shape(|code| f64::from(code >= at)) } else { self.level(at) }
    }

    /// Each code at which a [`step`](Self::step) is worth trying, with the share of the rows in it.
    pub(crate) fn steps(&self) -> Vec<(u8, f64)> {
        let present = || self.counts.iter().filter(|it| it.0 != Codes::MISSING);
        let all: f64 = if self.has_order { present().map(|it| it.1).sum() } else { self.cells.len() as f64 };
        let inside = present().scan(all, |above, &(code, rows)| {
            *above -= rows;
            Some((code, if self.has_order { *above + rows } else { rows }))
        });
        let is_wide =
            |&(_, rows): &(u8, f64)| rows.min(all - rows) >= FEWEST_ROWS_A_SIDE && present().count() > 2;
        inside.filter(is_wide).map(|(code, rows)| (code, rows / all)).collect()
    }

    /// Whether the shape is one of its own, and was not searched for.
    pub(crate) fn has(&self, shape: &Shape) -> bool {
        [&self.lines, &self.curve, &self.fine_curve].into_iter().flatten().any(|own| Arc::ptr_eq(own, shape))
    }

    fn level(&self, level: u8) -> Option<Shape> {
        standardised(&self.counts, |code| f64::from(code == level))
    }

    /// A function of the values, which is at its mean where they are missing. `None` if it is constant.
    fn shape(&self, of: impl Fn(u8) -> f64) -> Option<Shape> {
        standardised(&self.counts[usize::from(self.counts[0].0 == Codes::MISSING)..], of)
    }
}

fn standardised(counts: &[(u8, f64)], of: impl Fn(u8) -> f64) -> Option<Shape> {
    let rows: f64 = counts.iter().map(|it| it.1).sum();
    let mean_of =
        |of: &dyn Fn(u8) -> f64| counts.iter().map(|&(code, count)| count / rows * of(code)).sum::<f64>();
    let mean = mean_of(&of);
    let deviation = mean_of(&|code| (of(code) - mean).powi(2)).sqrt();
    let mut shape = [0.0; 256];
    counts.iter().for_each(|&(code, _)| shape[usize::from(code)] = (of(code) - mean) / deviation);
    (deviation.is_finite() && deviation > 1e-12 * mean.abs()).then(|| Arc::new(shape))
}
