use shadowsel_resample::{Design, Draw};

use crate::{labels, plain, tally};

/// The share of a pool's rows that a shuffle gives another unit's value.
fn moved(design: &Design, pool: &[u32]) -> f64 {
    let part = design.subset(pool);
    let is_moved = |&(source, row): &(u32, u32)| part.unit_of(source) != part.unit_of(row);
    part.shuffle(1).into_iter().zip(0..).filter(is_moved).count() as f64 / pool.len() as f64
}

#[test]
fn many_units_are_drawn_as_a_bag_draws_them() {
    let classes = plain(5000).with_classes(&labels(5000, |row| u32::from(row % 50 == 0))).unwrap();
    let grouped = classes.clone().with_groups(&labels(5000, |row| row / 4)).unwrap();
    let batched = classes.clone().with_strata(&labels(5000, |row| row % 7)).unwrap();
    for design in [classes, grouped, batched] {
        assert_eq!(
            design.pool(1000, true, 3),
            design.bag(Draw::without_replacement(1000).balanced(), 3).rows()
        );
    }
}

#[test]
fn a_few_large_groups_are_all_kept_and_thinned() {
    let design = plain(24_000).with_groups(&labels(24_000, |row| row / 2000)).unwrap();
    let pool = design.pool(600, false, 0);
    let sizes = tally(pool.iter().map(|row| row / 2000));
    assert_eq!((pool.len(), sizes.len()), (600, 12));
    assert!(sizes.values().all(|&size| size > 25), "{sizes:?}");
}

#[test]
fn matched_pairs_are_drawn_whole() {
    let pool = plain(20_000).with_strata(&labels(20_000, |row| row / 2)).unwrap().pool(400, false, 0);
    assert_eq!(pool.len(), 400);
    assert!(pool.chunks(2).all(|pair| pair[0] / 2 == pair[1] / 2));
}

#[test]
fn every_design_leaves_a_bounded_pool_that_shuffles() {
    const ROWS: u32 = 48_000;
    for unit in [1, 5, 200, 4000] {
        for units_a_stratum in [2, 3, 12, ROWS] {
            let strata = labels(ROWS, |row| row / unit / units_a_stratum);
            let batched = plain(ROWS as usize).with_strata(&strata).unwrap();
            let grouped = batched.clone().with_groups(&labels(ROWS, |row| row / unit)).unwrap();
            for design in [grouped, batched.with_blocks(unit as usize).unwrap()] {
                let pool = design.pool(500, false, 7);
                let case = format!("units of {unit}, {units_a_stratum} a stratum: {} rows", pool.len());
                assert!(pool.is_sorted_by(|a, b| a < b) && (250..=1000).contains(&pool.len()), "{case}");
                assert!(moved(&design, &pool) > 0.15, "{case}");
            }
        }
    }
}
