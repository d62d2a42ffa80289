//! Noise must score as its shuffles do, whatever else is in the table.

use shadowsel_core::{Random, derive_seed};
use shadowsel_scan::{Alone, Codes, Design, Pairs, Response, Scan, ScanError, Screen, Shuffles, Target};

use crate::{alone, assert_close, plain};

fn column(rows: usize, mut value: impl FnMut(usize) -> usize) -> Codes {
    Codes::ordered((0..rows).map(|row| 1 + value(row) as u8).collect())
}

fn noise(rows: usize, columns: usize, random: &mut Random) -> Vec<Codes> {
    (0..columns).map(|_| column(rows, |_| random.below(30))).collect()
}

/// The share of the columns that score among the top 5% of the shuffled scores.
fn share_flagged(scan: &Scan, first: usize) -> f64 {
    let mut pool: Vec<f64> = scan.shuffled().iter().flat_map(|scores| &scores[first..]).copied().collect();
    pool.sort_by(f64::total_cmp);
    let (bar, observed) = (pool[pool.len() * 95 / 100], &scan.observed()[first..]);
    observed.iter().filter(|&&score| score > bar).count() as f64 / observed.len() as f64
}

#[test]
fn a_shuffle_scores_as_a_scan_of_the_shuffled_target_does() {
    let mut random = Random::new(1);
    // The longer tables read their shuffles from a ring, and the longest is summed in several stretches.
    for (rows, classes) in [(100, 2), (100, 40), (200, 2), (200, 3), (200, 40), (40_000, 2)] {
        let (columns, design) = (noise(rows, 5, &mut random), Design::new(rows).unwrap());
        let target = Target::classes((0..rows as u32).map(|row| row % classes).collect()).unwrap();
        let scan = alone(&columns, &plain(&target), 70);
        for shuffle in [0, 17, 69] {
            let (step, last_of_family) = ((shuffle + 1) % 64, if shuffle < 63 { 62 } else { 69 });
            let seed = derive_seed(0, last_of_family);
            let (ring, places) = (design.shuffle(seed), design.shuffle(derive_seed(seed, 0)));
            let shuffled = target.take(&match rows {
                100 => design.shuffle(derive_seed(0, shuffle as u64)),
                _ => places.iter().map(|&place| ring[(place as usize + step) % rows]).collect(),
            });
            assert_close(&scan.shuffled()[shuffle], alone(&columns, &plain(&shuffled), 0).observed(), 1e-4);
        }
    }
}

#[test]
fn a_screened_triple_scores_as_the_contrast_of_its_eight_cells() {
    let mut random = Random::new(3);
    let columns = Vec::from_iter((0..70).map(|_| column(600, |_| usize::from(random.below(5) < 2))));
    let cell = |row: usize| {
        [3, 40, 66].iter().fold(0, |cell, &it| 2 * cell + usize::from(columns[it].code(row) - 1))
    };
    // The classes are of one size, so every row takes part.
    let mut order = Vec::from_iter(
        (0..600).map(|row| (f64::from(cell(row).count_ones() % 2) + 2.0 * random.unit(), row)),
    );
    order.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut classes, mut cells) = (vec![0; 600], [(0.0, 0.0); 8]);
    order[300..].iter().for_each(|&(_, row)| classes[row] = 1);
    for (row, &class) in classes.iter().enumerate() {
        cells[cell(row)] = (cells[cell(row)].0 + 1.0, cells[cell(row)].1 + 2.0 * f64::from(class) - 1.0);
    }
    let signs = [1.0, -1.0, -1.0, 1.0, -1.0, 1.0, 1.0, -1.0];
    let contrast: f64 = cells.iter().zip(signs).map(|((rows, sum), sign)| sign * sum / rows).sum();
    let z = contrast.abs() / cells.iter().map(|(rows, _)| 1.0 / rows).sum::<f64>().sqrt();

    let response = plain(&Target::classes(classes).unwrap());
    let found = Screen::triples().scan(&Vec::from_iter(&columns), &response, 0).unwrap();
    let best = found.best[40].as_ref().unwrap();
    assert_eq!((&best.columns[..], found.teams.round()), (&[3, 40, 66][..], 54_740.0));
    assert_close(&[best.score], &[-statrs::function::erf::erfc(z / 2_f64.sqrt()).ln()], 1e-4);
}

#[test]
fn groups_keep_noise_that_is_constant_within_them_from_looking_strong() {
    let mut random = Random::new(2);
    let mut by_group = || -> Vec<usize> { (0..40).map(|_| random.below(30)).collect() };
    let groups: Vec<u32> = (0..40).flat_map(|group| vec![group; 5 + group as usize % 9]).collect();
    let mut spread = || {
        let values = by_group();
        column(groups.len(), |row| values[groups[row] as usize])
    };
    let target = Target::numbers(spread().cells().iter().copied().map(f64::from).collect()).unwrap();
    let columns: Vec<Codes> = (0..400).map(|_| spread()).collect();
    let design = Design::new(groups.len()).unwrap().with_groups(&groups).unwrap();

    assert!(share_flagged(&alone(&columns, &plain(&target), 30), 0) > 0.5);
    let flagged = share_flagged(&alone(&columns, &Response::new(&target, None, &design).unwrap(), 30), 0);
    assert!((0.02..0.09).contains(&flagged), "{flagged}");
}

#[test]
fn strata_hide_what_only_follows_them_and_show_what_varies_within_them() {
    let mut random = Random::new(3);
    let strata: Vec<u32> = (0..400).map(|row| row / 100).collect();
    let [follower, cause] = [0, 1].map(|_| column(400, |row| 50 * (row / 100) + random.below(20)));
    let value = |row: usize| 1000.0 * f64::from(strata[row]) + cause.value(row) + 20.0 * random.unit();
    let target = Target::numbers((0..400).map(value).collect()).unwrap();
    let design = Design::new(400).unwrap().with_strata(&strata).unwrap();
    let columns = [column(400, |row| row / 100), follower, cause];
    let scan = alone(&columns, &Response::new(&target, None, &design).unwrap(), 0);
    assert!(matches!(scan.observed(), [..0.01, ..4.0, (30.0..)]), "{:?}", scan.observed());
}

#[test]
fn noise_gains_nothing_by_going_with_the_weights() {
    let mut random = Random::new(4);
    let weights: Vec<f64> = (0..1000).map(|row| if row < 100 { 30.0 } else { 1.0 }).collect();
    let target = Target::numbers((0..1000).map(|_| random.unit()).collect()).unwrap();
    let columns: Vec<Codes> =
        (0..300).map(|_| column(1000, |row| usize::from(row < 100 && random.unit() < 0.3))).collect();
    let response = Response::new(&target, Some(&weights), &Design::new(1000).unwrap()).unwrap();
    assert!(share_flagged(&alone(&columns, &response, 30), 0) < 0.1);
}

#[test]
fn noise_gains_nothing_from_a_strong_partner() {
    let mut random = Random::new(5);
    let columns = noise(3000, 400, &mut random);
    let is_case = |row: usize| random.unit() < if columns[0].value(row) > 24.0 { 0.4 } else { 0.01 };
    let response = plain(&Target::classes((0..3000).map(is_case).map(u32::from).collect()).unwrap());
    let pairs =
        Pairs::new().with_anchors(vec![0]).scan(&Vec::from_iter(&columns), &response, Shuffles::new(15, 0));
    assert!(share_flagged(pairs.unwrap().scan(), 1) < 0.07);
}

/// Callers may take the p-values of pairs from the scores, so the chi-square tail must hold far out.
#[test]
fn pairs_of_noise_pass_a_score_no_more_often_than_it_says() {
    let mut random = Random::new(9);
    let mut columns = noise(300, 1000, &mut random);
    columns.extend((0..1000).map(|_| column(300, |_| usize::from(random.unit() < 0.1))));
    let response = plain(&Target::numbers((0..300).map(|_| random.unit()).collect()).unwrap());
    let pairs =
        Pairs::new().with_anchors(vec![0]).scan(&Vec::from_iter(&columns), &response, Shuffles::new(199, 0));
    let scores: Vec<f64> = pairs.unwrap().scan().shuffled().iter().flat_map(|it| it[1..].to_vec()).collect();
    for chance in [1e-2_f64, 1e-3, 1e-4] {
        let passed =
            scores.iter().filter(|&&score| score > -chance.ln()).count() as f64 / scores.len() as f64;
        assert!((0.2 * chance..1.1 * chance).contains(&passed), "{passed} for {chance}");
    }
}

#[test]
fn residuals_show_a_weak_column_beside_a_dominant_one() {
    let columns = noise(300, 3, &mut Random::new(6));
    let predictions: Vec<f64> = (0..300).map(|row| 1000.0 * columns[0].value(row)).collect();
    let target =
        Target::numbers((0..300).map(|row| predictions[row] + columns[1].value(row)).collect()).unwrap();
    let residuals = Response::of_residuals(&target, &predictions, None, &Design::new(300).unwrap()).unwrap();
    assert!(matches!(alone(&columns, &plain(&target), 0).observed(), [(100.0..), ..5.0, ..5.0]));
    assert!(matches!(alone(&columns, &residuals, 0).observed(), [..5.0, (100.0..), ..5.0]));
}

#[test]
fn the_sums_of_parts_add_up_to_those_of_the_whole() {
    let mut random = Random::new(7);
    let mut columns = noise(600, 4, &mut random);
    columns[0] = column(600, |row| 8 * (row % 2) + random.below(30));
    let target = Target::classes((0..600).map(|row| row % 2).collect()).unwrap();
    let tests = Alone::new(&Vec::from_iter(&columns));
    let sums = |rows: std::ops::Range<u32>, shuffles| {
        let rows = Vec::from_iter(rows);
        let part: Vec<Codes> = columns.iter().map(|codes| codes.take(&rows)).collect();
        tests
            .sums(
                &Vec::from_iter(&part),
                &plain(&target.take(&rows)),
                Shuffles::new(shuffles, rows[0].into()),
            )
            .unwrap()
    };
    let mut total = sums(0..200, 5);
    total.add(&sums(200..600, 5)).unwrap();
    assert_close(
        tests.finish(&total).unwrap().observed(),
        alone(&columns, &plain(&target), 0).observed(),
        1e-4,
    );
    assert_eq!(total.add(&sums(0..200, 6)), Err(ScanError::OtherSums));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let mut random = Random::new(8);
    let mut columns = noise(500, 30, &mut random);
    columns.extend_from_within(..);
    let response = plain(&Target::numbers((0..500).map(|_| random.unit()).collect()).unwrap());
    let scans = [1, 3].map(|threads| {
        let pairs = || Pairs::new().scan(&Vec::from_iter(&columns), &response, Shuffles::new(10, 0)).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (alone(&columns, &response, 20), pairs()))
    });
    assert_eq!(scans[0], scans[1]);
}

#[test]
fn tables_with_nothing_to_test_score_0_and_misfits_are_refused() {
    let columns = [column(6, |_| 0), Codes::ordered(vec![Codes::MISSING; 6]), column(6, |row| row)];
    let response = plain(&Target::numbers(vec![1.0; 6]).unwrap());
    assert_eq!(alone(&columns, &response, 3).observed(), [0.0; 3]);
    let pairs = Pairs::new().scan(&Vec::from_iter(&columns), &response, Shuffles::new(3, 0)).unwrap();
    assert_eq!((pairs.scan().observed(), pairs.partners()), (&[0.0; 3][..], &[None; 3][..]));

    let refusal = Pairs::new().scan(&[&column(5, |row| row)], &response, Shuffles::new(3, 0)).unwrap_err();
    assert_eq!(refusal.to_string(), "the number of rows in a column is 5, but should be 6");
}
