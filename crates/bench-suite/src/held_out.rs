//! Kinds of table that no setting was tuned on, which show how the defaults fare on what they have not met.
//!
//! If you tune on one of these, move it to the other kinds and put a new one here.

use shadowsel::Column;
use shadowsel::forest::Random;

use crate::draws::{
    add, flag_columns, happens, logistic, normal, normal_columns, normals, numbered, row_sum,
};
use crate::synthetic::{Generator, Structure, Synthetic};

/// Each kind's name and generator.
pub(crate) const HELD_OUT: &[(&str, Generator)] = &[
    ("counts-null", |random| counts(random, 0)),
    ("survey-null", |random| survey(random, 0)),
    ("matched-null", |random| matched(random, 0)),
    ("clinics-null", |random| clinics(random, 0)),
    ("counts", |random| counts(random, 5)),
    ("subgroup", subgroup),
    ("checkerboard", checkerboard),
    ("skew", skew),
    ("eight-classes", eight_classes),
    ("survey", |random| survey(random, 5)),
    ("matched", |random| matched(random, 4)),
    ("clinics", |random| clinics(random, 4)),
];

/// A Poisson number: how many arrivals, at exponential intervals, come before the time `mean`.
fn poisson(random: &mut Random, mean: f64) -> usize {
    let arrivals = std::iter::repeat_with(|| -(1.0 - random.unit()).ln()).scan(0.0, |time, wait| {
        *time += wait;
        Some(*time)
    });
    arrivals.take_while(|&time| time < mean).count()
}

/// 1,500 Poisson counts, and 30 categorical columns of 3 to 30 unequal levels. Each level of a relevant
/// column multiplies the rate by a factor of its own.
fn counts(random: &mut Random, relevant: usize) -> Synthetic {
    let rows = 1500;
    let mut log_rates = vec![2.0; rows];
    let mut x = Vec::new();
    for (index, levels) in [3, 6, 12, 20, 30].into_iter().cycle().take(30).enumerate() {
        let codes: Vec<usize> = (0..rows).map(|_| (random.unit().powi(2) * levels as f64) as usize).collect();
        if index < relevant {
            let mut effects: Vec<f32> = (0..levels).map(|level| level as f32 / (levels - 1) as f32).collect();
            random.shuffle(&mut effects);
            add(&mut log_rates, |row| 0.3 * (effects[codes[row]] - 0.5));
        }
        x.push(codes.into_iter().map(|code| code as f32).collect());
    }
    let target = numbered(log_rates.into_iter().map(|log_rate| poisson(random, f64::from(log_rate).exp())));
    Synthetic { is_categorical: true, ..Synthetic::new(x, relevant, target) }
}

/// 3,000 × 60. One column acts only in the twentieth of the rows that two flags mark.
fn subgroup(random: &mut Random) -> Synthetic {
    let mut x = normal_columns(random, 3000, 58);
    x.splice(1..1, flag_columns(random, 3000, 2, 0.22));
    let target = (0..3000).map(|row| f64::from(x[0][row] * x[1][row] * x[2][row]) + normal(random)).collect();
    Synthetic::new(x, 3, Column::Numbers(target))
}

/// 2,000 × 30. The class follows the colour of a board of four by four squares, of about equal rows.
fn checkerboard(random: &mut Random) -> Synthetic {
    let x = normal_columns(random, 2000, 30);
    let colour = |value: f32| (value * (value.abs() - 0.674)).signum();
    let target = logistic(random, 2000, |row| 2.0 * colour(x[0][row]) * colour(x[1][row]));
    Synthetic::new(x, 2, target)
}

/// 1,500 × 40. The sign of one column says on which side the target has its long tail, and moves no mean or variance.
fn skew(random: &mut Random) -> Synthetic {
    let x = normal_columns(random, 1500, 40);
    let target =
        x[0].iter().map(|side| f64::from(side.signum()) * (1.0 + (1.0 - random.unit()).ln())).collect();
    Synthetic::new(x, 1, Column::Numbers(target))
}

/// 1,200 × 60, with classes of 480 down to 15 rows. One column marks each, more strongly for a small class.
fn eight_classes(random: &mut Random) -> Synthetic {
    let sizes = [480, 300, 180, 105, 60, 36, 24, 15];
    let mut classes: Vec<usize> =
        sizes.iter().enumerate().flat_map(|(class, &size)| vec![class; size]).collect();
    random.shuffle(&mut classes);
    let mut x = normal_columns(random, classes.len(), 60);
    for (class, column) in x[..sizes.len()].iter_mut().enumerate() {
        let shift = 0.5 + 0.15 * class as f32;
        add(column, |row| if classes[row] == class { shift } else { 0.0 });
    }
    Synthetic::new(x, sizes.len(), numbered(classes))
}

/// 2,500 answers to 40 questions, half of them yes or no, with Pareto weights of infinite variance.
fn survey(random: &mut Random, relevant: usize) -> Synthetic {
    let rows = 2500;
    let mut x = normal_columns(random, rows, 20);
    x.splice(3..3, flag_columns(random, rows, 20, 0.3));
    let target = logistic(random, rows, |row| 0.7 * row_sum(&x[..relevant], row) - 1.0);
    let weights = Column::Numbers((0..rows).map(|_| (1.0 - random.unit()).powf(-1.0 / 1.8)).collect());
    Synthetic { structure: Structure::Weights(weights), ..Synthetic::new(x, relevant, target) }
}

/// 200 pairs of a case and a control, as strata. The pairs differ far more than their two members do.
fn matched(random: &mut Random, relevant: usize) -> Synthetic {
    let pairs = 200;
    let mut x = normal_columns(random, 2 * pairs, 30);
    for column in &mut x {
        let levels = normals(random, pairs);
        add(column, |row| 1.5 * levels[row / 2]);
    }
    let risk = |row: usize| 0.8 * row_sum(&x[..relevant], row);
    let target =
        numbered((0..pairs).flat_map(|pair| {
            if happens(random, risk(2 * pair) - risk(2 * pair + 1)) { [1, 0] } else { [0, 1] }
        }));
    let strata = numbered((0..2 * pairs).map(|row| row / 2));
    Synthetic { structure: Structure::Strata(strata), ..Synthetic::new(x, relevant, target) }
}

/// 80 clinics of 2 to 60 patients, as groups. Even columns describe the clinic and odd ones the patient, and
/// each clinic shifts the target for reasons that no column holds.
fn clinics(random: &mut Random, relevant: usize) -> Synthetic {
    let clinics = 80;
    let mut size = || (2.0 * 30_f64.powf(random.unit())).round() as usize;
    let clinic_of: Vec<usize> = (0..clinics).flat_map(|clinic| vec![clinic; size()]).collect();
    let rows = clinic_of.len();
    let per_clinic = |random: &mut Random| -> Vec<f32> {
        let values = normals(random, clinics);
        clinic_of.iter().map(|&clinic| values[clinic]).collect()
    };
    let x: Vec<Vec<f32>> = (0..12).flat_map(|_| [per_clinic(random), normals(random, rows)]).collect();
    let mut means = per_clinic(random);
    for (column, slope) in x[..relevant].iter().zip([1.0, 0.4].into_iter().cycle()) {
        add(&mut means, |row| slope * column[row]);
    }
    let target = Column::Numbers(means.into_iter().map(|mean| f64::from(mean) + normal(random)).collect());
    Synthetic { structure: Structure::Groups(numbered(clinic_of)), ..Synthetic::new(x, relevant, target) }
}
