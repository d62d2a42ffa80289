//! Tables with the habits of real data: rare flags, missing values, wild targets, near copies and sparse columns.

use shadowsel::Column;
use shadowsel::forest::Random;
use statrs::distribution::{Beta, ContinuousCDF};

use crate::draws::{
    add, flag_columns, flags, happens, logistic, normal, normal_columns, normals, numbered, row_sum,
    uniforms, with_noise,
};
use crate::synthetic::{Generator, Synthetic};

/// Each kind's name and generator.
pub(crate) const AWKWARD: &[(&str, Generator)] = &[
    ("null-flags", null_flags),
    ("null-rare", null_rare),
    ("rare-flags", rare_flags),
    ("mostly-missing", mostly_missing),
    ("typo", typo),
    ("lognormal", lognormal),
    ("claims", claims),
    ("dominant", dominant),
    ("twins", twins),
    ("dense", dense),
    ("words", words),
    ("hidden-pair", hidden_pair),
    ("degenhardt", degenhardt),
    ("genome-pair", |random| signs_together(random, 20_000, 2)),
    ("three-way", |random| signs_together(random, 20, 3)),
    ("wide-three-way", |random| signs_together(random, 500, 3)),
    ("variance", variance),
];

/// 2,000 rows. The sign of the product of a few columns moves the log-odds by ±2, and no fewer of them say anything.
fn signs_together(random: &mut Random, columns: usize, relevant: usize) -> Synthetic {
    let x = normal_columns(random, 2000, columns);
    let target =
        logistic(random, 2000, |row| 2.0 * x[..relevant].iter().map(|it| it[row]).product::<f32>().signum());
    Synthetic::new(x, relevant, target)
}

/// 1,500 × 40. Three columns move the target's spread, and none its mean.
fn variance(random: &mut Random) -> Synthetic {
    let x = normal_columns(random, 1500, 40);
    let target = (0..1500).map(|row| f64::from(0.3 * row_sum(&x[..3], row)).exp() * normal(random)).collect();
    Synthetic::new(x, 3, Column::Numbers(target))
}

/// Forty flags at 1% and ten continuous columns, all unrelated to a lognormal target.
fn null_flags(random: &mut Random) -> Synthetic {
    let rows = 3000;
    let x = [flag_columns(random, rows, 40, 0.01), normal_columns(random, rows, 10)].concat();
    Synthetic::new(x, 0, Column::Numbers((0..rows).map(|_| (1.5 * normal(random)).exp()).collect()))
}

/// Thirty flags at 2% and twenty continuous columns, all unrelated to a class of 2%.
fn null_rare(random: &mut Random) -> Synthetic {
    let rows = 3000;
    let x = [flag_columns(random, rows, 30, 0.02), normal_columns(random, rows, 20)].concat();
    Synthetic::new(x, 0, numbered((0..rows).map(|_| usize::from(random.unit() < 0.02))))
}

/// Three continuous causes, and five flags that each raise the target by 2 in one row of 200.
fn rare_flags(random: &mut Random) -> Synthetic {
    let rows = 8000;
    let mut x = normal_columns(random, rows, 3);
    x.extend(flag_columns(random, rows, 15, 0.005));
    x.extend(normal_columns(random, rows, 20));
    let target = with_noise(random, rows, |row| row_sum(&x[..3], row) + 2.0 * row_sum(&x[3..8], row));
    Synthetic::new(x, 8, Column::Numbers(target))
}

/// Three of the six causes, and nine of the noise columns, have a value in one row of 25.
fn mostly_missing(random: &mut Random) -> Synthetic {
    let rows = 5000;
    let mut x = normal_columns(random, rows, 30);
    x[3..15].iter_mut().flatten().filter(|_| random.unit() >= 0.04).for_each(|value| *value = f32::NAN);
    let target = with_noise(random, rows, |row| row_sum(&x[..6], row));
    Synthetic::new(x, 6, Column::Numbers(target))
}

/// A plain linear target, but for two values of 9999.
fn typo(random: &mut Random) -> Synthetic {
    let x = normal_columns(random, 1000, 30);
    let mut target = with_noise(random, 1000, |row| 0.5 * row_sum(&x[..5], row));
    target[..2].fill(9999.0);
    Synthetic::new(x, 5, Column::Numbers(target))
}

/// Eight columns act on the logarithm of the target.
fn lognormal(random: &mut Random) -> Synthetic {
    let x = normal_columns(random, 2000, 50);
    let logarithms = (0..2000).map(|row| 0.35 * f64::from(row_sum(&x[..8], row)) + 1.8 * normal(random));
    let target = logarithms.map(f64::exp).collect();
    Synthetic::new(x, 8, Column::Numbers(target))
}

/// Five columns move the odds of a claim. Its size is Pareto, of infinite variance, and most rows have none.
fn claims(random: &mut Random) -> Synthetic {
    let x = normal_columns(random, 10_000, 30);
    let amount = |row: usize| {
        let has_claim = happens(random, 0.35 * row_sum(&x[..5], row) - 2.8);
        if has_claim { 1000.0 * (1.0 - random.unit()).powf(-1.0 / 1.3) } else { 0.0 }
    };
    let target = (0..10_000).map(amount).collect();
    Synthetic::new(x, 5, Column::Numbers(target))
}

/// A slope of 10 beside five slopes of 0.3.
fn dominant(random: &mut Random) -> Synthetic {
    let x = normal_columns(random, 2000, 30);
    let mean = |row: usize| f64::from(10.0 * x[0][row] + 0.3 * row_sum(&x[1..6], row));
    let target = (0..2000).map(|row| mean(row) + 0.5 * normal(random)).collect();
    Synthetic::new(x, 6, Column::Numbers(target))
}

/// Five weak causes, and a strong one that is seen only through sixty close measurements.
fn twins(random: &mut Random) -> Synthetic {
    let cause = normals(random, 1000);
    let mut x = normal_columns(random, 1000, 100);
    for twin in &mut x[5..65] {
        twin.iter_mut().zip(&cause).for_each(|(value, cause)| *value = cause + 0.3 * *value);
    }
    let target = logistic(random, 1000, |row| 2.5 * cause[row] + 0.6 * row_sum(&x[..5], row));
    Synthetic::new(x, 65, target)
}

/// 200 × 3,000, where a tenth of the columns differ between the classes by 0.4 to 1 standard deviation.
fn dense(random: &mut Random) -> Synthetic {
    let mut x = normal_columns(random, 200, 3000);
    for column in &mut x[..300] {
        let shift = 0.4 + 0.6 * random.unit() as f32;
        add(column, |row| shift * (row % 2) as f32);
    }
    Synthetic::new(x, 300, numbered((0..200).map(|row| row % 2)))
}

/// Which of 1,020 words each of 4,000 texts holds. Twenty, in 1% to 20% of the texts, move the log odds by ±2.
fn words(random: &mut Random) -> Synthetic {
    let rows = 4000;
    let skewed = Beta::new(0.5, 6.0).expect("both shapes are positive");
    let mut shares: Vec<f64> = (0..20).map(|word| 0.01 * 20_f64.powf(f64::from(word) / 19.0)).collect();
    shares.extend((0..1000).map(|_| 0.002 + 0.1 * skewed.inverse_cdf(random.unit())));
    let x: Vec<Vec<f32>> = shares.into_iter().map(|share| flags(random, rows, share)).collect();
    let log_odds = |row: usize| x[..20].chunks(2).map(|pair| 2.0 * (pair[0][row] - pair[1][row])).sum();
    let target = logistic(random, rows, log_odds);
    Synthetic::new(x, 20, target)
}

/// 1,600 × 1,000 genotypes. The class follows whether the sum of two is odd, of which either alone says nothing.
fn hidden_pair(random: &mut Random) -> Synthetic {
    let mut genotypes = || (0..1600).map(|_| (random.below(2) + random.below(2)) as f32).collect();
    let x: Vec<Vec<f32>> = (0..1000).map(|_| genotypes()).collect();
    let target = logistic(random, 1600, |row| 2.0 * (row_sum(&x[..2], row) % 2.0) - 1.0);
    Synthetic::new(x, 2, target)
}

/// 100 × 5,000, after Degenhardt, Seifert and Szymczak (2019). Six hidden variables each have fifty ever
/// noisier measurements, and three of the six make the target.
fn degenhardt(random: &mut Random) -> Synthetic {
    let rows = 100;
    let hidden: Vec<Vec<f32>> = (0..6).map(|_| uniforms(random, rows)).collect();
    let mut x = normal_columns(random, rows, 300);
    for (index, column) in x.iter_mut().enumerate() {
        let spread = 0.15 * (index % 50) as f32 / 49.0;
        column
            .iter_mut()
            .zip(&hidden[index / 50])
            .for_each(|(value, truth)| *value = truth + spread * *value);
    }
    x.extend((0..4700).map(|_| uniforms(random, rows)));
    let mean = |row: usize| {
        let step = 4.0 / (1.0 + (10.0 - 20.0 * hidden[1][row]).exp());
        f64::from(0.25 * (4.0 * hidden[0][row]).exp() + step + 3.0 * hidden[2][row])
    };
    Synthetic::new(x, 150, Column::Numbers((0..rows).map(|row| mean(row) + 0.2 * normal(random)).collect()))
}
