use shadowsel_core::{Codes, Random};
use shadowsel_resample::{Projection, Term};

use crate::{labels, plain};

#[test]
fn it_takes_out_lines_levels_gaps_and_strata_and_nothing_else() {
    let (mut random, rows) = (Random::new(0), 0..200_usize);
    let x: Vec<f64> = rows.clone().map(|row| (row % 4 + random.below(30)) as f64).collect();
    let gappy: Vec<f64> = rows.clone().map(|row| if row % 7 == 0 { f64::NAN } else { x[row] }).collect();
    let levels = Codes::categorical(rows.clone().map(|row| 1 + (row % 3) as u8).collect());
    let weights: Vec<f64> = rows.clone().map(|_| 0.1 + random.unit()).collect();
    // The first column comes twice, which no plain solver would take.
    let terms = [
        Term::broken_line(&x, 3),
        Term::broken_line(&x, 3),
        Term::broken_line(&gappy, 3),
        Term::levels(&levels),
    ];
    let design = plain(200).with_strata(&labels(200, |row| row % 4)).unwrap().with_covariates(terms).unwrap();
    let projection = Projection::new(&design, Some(&weights));

    let known = |row: usize| {
        2.0 * x[row]
            + [0.0, 5.0, -1.0][row % 3]
            + 3.0 * f64::from(row.is_multiple_of(7))
            + 100.0 * (row % 4) as f64
    };
    let left = projection.residuals(rows.clone().map(known).collect());
    assert!(left.iter().all(|left| left.abs() < 1e-6), "{left:?}");

    let noise: Vec<f64> = rows.clone().map(|_| random.unit() - 0.5).collect();
    let left = projection.residuals(noise.clone());
    let product =
        |other: &dyn Fn(usize) -> f64| rows.clone().map(|it| weights[it] * left[it] * other(it)).sum::<f64>();
    assert!(product(&known).abs() < 1e-6);
    assert!(
        product(&|row| left[row]) > 0.8 * rows.clone().map(|it| weights[it] * noise[it].powi(2)).sum::<f64>()
    );
}

/// Anscombe's first set, whose line is published as 3.0001 + 0.5001 x.
#[test]
fn a_line_of_one_segment_is_ordinary_least_squares() {
    let x = [10.0, 8.0, 13.0, 9.0, 11.0, 14.0, 6.0, 4.0, 12.0, 7.0, 5.0];
    let y = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68];
    let projection = Projection::new(&plain(11).with_covariates([Term::broken_line(&x, 1)]).unwrap(), None);
    for ((left, x), y) in projection.residuals(y.to_vec()).iter().zip(x).zip(y) {
        assert!((y - left - (3.0001 + 0.5001 * x)).abs() < 1e-3);
    }
    assert_eq!(projection.rank(), 2);
}
