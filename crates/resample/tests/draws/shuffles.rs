use crate::{assert_uniform, labels, plain, tally};

/// Saved results and checkpoints rest on these draws.
#[test]
fn the_shuffle_never_changes() {
    assert_eq!(plain(11).shuffle(42), [0, 4, 1, 6, 2, 3, 5, 10, 9, 8, 7]);
    assert_eq!(plain(5001).shuffle(42)[..6], [773, 1641, 934, 4324, 2995, 1301]);
}

#[test]
fn plain_rows_get_a_permutation_at_every_size_whatever_the_buffer_held() {
    let mut sources = vec![7; 100];
    for rows in (1..10).chain(2045..2052).chain([(1 << 22) + 3, 50]) {
        plain(rows).shuffle_into(1, &mut sources);
        let mut seen = vec![false; rows];
        sources.iter().for_each(|&source| seen[source as usize] = true);
        assert!(sources.len() == rows && !seen.contains(&false), "{rows} rows");
    }
    assert_eq!(sources, plain(50).with_classes(&labels(50, |row| row % 2)).unwrap().shuffle(1));
}

#[test]
fn every_allowed_order_is_equally_likely() {
    assert_uniform(720, |seed| plain(6).shuffle(seed));
    let strata = plain(6).with_strata(&[3, 9, 3, 3, 9, 3]).unwrap();
    assert_uniform(24 * 2, |seed| strata.shuffle(seed));
    let groups = plain(7).with_groups(&[0, 1, 2, 3, 0, 0, 2]).unwrap();
    let group_of = |rows: Vec<u32>| Vec::from_iter(rows.into_iter().map(|row| groups.unit_of(row)));
    assert_uniform(24, |seed| group_of(groups.shuffle(seed)));
    let blocks = plain(11).with_blocks(3).unwrap();
    assert_uniform(24, |seed| blocks.shuffle(seed));
}

#[test]
fn two_draws_from_one_word_are_independent() {
    let design = plain(2050);
    assert_uniform(25, |seed| {
        let sources = design.shuffle(seed);
        (sources[2048] / 410, sources[2049] / 410)
    });
}

#[test]
fn a_group_cycles_or_cuts_its_donor() {
    let design = plain(7).with_groups(&[0, 1, 0, 1, 1, 1, 1]).unwrap();
    let swapped = (0..100).map(|seed| design.shuffle(seed)).filter(|sources| design.unit_of(sources[0]) == 1);
    let forwards_or_backwards =
        [[1, 0, 3, 2, 0, 2, 0], [1, 2, 3, 0, 2, 0, 2], [6, 0, 5, 2, 0, 2, 0], [6, 2, 5, 0, 2, 0, 2]];
    assert_eq!(Vec::from_iter(tally(swapped).into_keys()), forwards_or_backwards);
}

#[test]
fn blocks_are_laid_end_to_end() {
    let design = plain(8).with_blocks(3).unwrap();
    for seed in 0..30 {
        let sources = design.shuffle(seed);
        for block in [&[0, 1, 2][..], &[3, 4, 5], &[6, 7]] {
            assert!(sources.windows(block.len()).any(|run| run == block), "{sources:?}");
        }
    }
}

#[test]
fn no_value_leaves_its_stratum() {
    let strata = labels(60, |row| row * row % 7);
    let design = plain(60).with_strata(&strata).unwrap();
    let nested = design.clone().with_groups(&labels(60, |row| 7 * (row / 20) + row * row % 7)).unwrap();
    let as_groups = design.clone().with_groups(&strata).unwrap();
    let cells = design.clone().with_cells(&labels(60, |row| row / 30)).unwrap();
    for design in [design.clone(), design.with_blocks(4).unwrap(), nested, as_groups, cells] {
        for seed in 0..20 {
            let sources = design.shuffle(seed);
            assert_ne!(sources, labels(60, |row| row));
            assert_eq!(labels(60, |row| strata[sources[row as usize] as usize]), strata);
        }
    }
}

#[test]
fn a_subject_seen_in_every_batch_has_one_donor() {
    let design = plain(8).with_groups(&[0, 1, 2, 3, 3, 2, 1, 0]).unwrap();
    let design = design.with_strata(&labels(8, |row| row / 4)).unwrap();
    assert_uniform(24, |seed| {
        let sources = design.shuffle(seed);
        assert!((0..4).all(|row| sources[row] == 7 - sources[7 - row]));
        sources
    });
}

#[test]
fn a_subject_who_misses_some_batches_still_has_one_donor() {
    let groups = labels(60, |row| row.isqrt());
    let design =
        plain(60).with_groups(&groups).unwrap().with_strata(&labels(60, |row| row * row % 7)).unwrap();
    for seed in 0..20 {
        let sources = design.shuffle(seed);
        let pairs =
            tally(sources.iter().zip(&groups).map(|(&source, group)| (group, groups[source as usize])));
        assert_eq!(pairs.len(), design.units());
    }
}

#[test]
fn each_stratum_is_a_series_of_its_own() {
    let strata = labels(8, |row| row % 2);
    let blocks_first = plain(8).with_blocks(2).unwrap().with_strata(&strata).unwrap();
    let strata_first = plain(8).with_strata(&strata).unwrap().with_blocks(2).unwrap();
    assert_uniform(4, |seed| {
        let sources = blocks_first.shuffle(seed);
        assert_eq!(sources, strata_first.shuffle(seed));
        assert!([0, 1, 4, 5].iter().all(|&row| sources[row] + 2 == sources[row + 2]));
        sources
    });
}
