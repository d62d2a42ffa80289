//! Shuffles, bags and folds, checked against their definitions and their exact probabilities.

mod bags;
mod folds;
mod pools;
mod projection;
mod shuffles;

use std::collections::BTreeMap;

use shadowsel_resample::{Design, DesignError};

fn plain(rows: usize) -> Design {
    Design::new(rows).unwrap()
}

fn labels(rows: u32, label: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..rows).map(label).collect()
}

fn tally<T: Ord>(items: impl IntoIterator<Item = T>) -> BTreeMap<T, usize> {
    let mut counts = BTreeMap::new();
    items.into_iter().for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

/// Requires all of `outcomes` to occur, and equally often by a χ² test at five standard deviations.
#[track_caller]
fn assert_uniform<T: Ord>(outcomes: usize, draw: impl Fn(u64) -> T) {
    let counts = tally((0..outcomes as u64 * 100).map(draw));
    assert_eq!(counts.len(), outcomes);
    let chi_squared: f64 = counts.values().map(|&count| (count as f64 - 100.0).powi(2) / 100.0).sum();
    assert!(chi_squared < outcomes as f64 + 5.0 * (2.0 * outcomes as f64).sqrt(), "{chi_squared}");
}

#[test]
fn bad_designs_are_refused() {
    assert_eq!(Design::new(0).unwrap_err(), DesignError::RowCount(0));
    assert_eq!(
        plain(3).with_strata(&[0]).unwrap_err(),
        DesignError::Length { what: "strata", given: 1, rows: 3 }
    );
    for length in [0, 3] {
        assert_eq!(plain(3).with_blocks(length).unwrap_err(), DesignError::BlockLength { length, rows: 3 });
    }
    let groups = [0, 0, 1];
    assert_eq!(
        plain(3).with_groups(&groups).unwrap().with_blocks(2).unwrap_err(),
        DesignError::GroupsWithBlocks
    );
    assert_eq!(
        plain(3).with_blocks(2).unwrap().with_groups(&groups).unwrap_err(),
        DesignError::GroupsWithBlocks
    );
}

#[test]
fn a_subset_keeps_the_structure() {
    let blocks = plain(9).with_blocks(3).unwrap().subset(&[2, 3, 4, 5]);
    assert_eq!((blocks.rows(), blocks.units()), (4, 2));
    assert_eq!(
        Vec::from_iter(tally((0..40).map(|seed| blocks.shuffle(seed))).into_keys()),
        [[0, 1, 2, 3], [1, 2, 3, 0]]
    );

    let design = |groups: &[u32], strata: &[u32]| {
        plain(groups.len()).with_groups(groups).unwrap().with_strata(strata).unwrap()
    };
    let subset = design(&[9, 7, 7, 8, 9, 5, 6], &[0, 1, 1, 1, 0, 0, 0]).subset(&[1, 2, 3, 4, 6]);
    let direct = design(&[u32::MAX, u32::MAX, 1, 2, 3], &[4, 4, 4, 0, 0]);
    assert!((0..20).all(|seed| subset.shuffle(seed) == direct.shuffle(seed)));
}

#[test]
fn an_empty_subset_draws_nothing() {
    let design = plain(4).with_classes(&[0, 1, 0, 1]).unwrap().with_blocks(2).unwrap().subset(&[]);
    assert!(design.shuffle(0).is_empty() && design.half(0).is_empty());
    let draw = shadowsel_resample::Draw::with_replacement(3);
    assert!(design.bag(draw, 0).rows().is_empty() && design.bag(draw.balanced(), 0).rows().is_empty());
}
