//! The scans against SciPy, against brute force, and on tables where nothing matters.

mod chance;
mod scipy;

use shadowsel_scan::{Alone, Codes, Design, Response, Scan, Shuffles, Target};

fn plain(target: &Target) -> Response {
    Response::new(target, None, &Design::new(target.rows()).unwrap()).unwrap()
}

fn alone(columns: &[Codes], response: &Response, shuffles: usize) -> Scan {
    let columns = Vec::from_iter(columns);
    Alone::new(&columns).scan(&columns, response, Shuffles::new(shuffles, 0)).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    let is_close =
        |(found, expected): (&f64, &f64)| (found - expected).abs() <= tolerance * (1.0 + expected.abs());
    assert!(found.iter().zip(expected).all(is_close), "{found:?} should be {expected:?}");
}
