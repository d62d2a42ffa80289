use shadowsel_resample::{Bag, Design, Draw};

use crate::{assert_uniform, labels, plain, tally};

/// Every draw, as often as it was made.
fn draws(bag: &Bag) -> Vec<u32> {
    assert!(bag.rows().is_sorted_by(|a, b| a < b) && !bag.counts().contains(&0));
    assert_eq!(bag.rows().len(), bag.counts().len());
    bag.rows().iter().zip(bag.counts()).flat_map(|(&row, &count)| vec![row; count as usize]).collect()
}

fn draws_by_class(classes: &[u32], draw: Draw, seed: u64) -> Vec<usize> {
    let bag = plain(classes.len()).with_classes(classes).unwrap().bag(draw, seed);
    tally(draws(&bag).into_iter().map(|row| classes[row as usize])).into_values().collect()
}

fn classes_of_sizes(sizes: &[usize]) -> Vec<u32> {
    (0..).zip(sizes).flat_map(|(class, &size)| vec![class; size]).collect()
}

#[test]
fn a_bootstrap_has_poisson_counts() {
    let bag = plain(100_000).bag(Draw::with_replacement(100_000), 0);
    assert_eq!(draws(&bag).len(), 100_000);
    let rows_with = tally(bag.counts());
    for (count, factorial) in [(1, 1.0), (2, 2.0), (3, 6.0), (4, 24.0)] {
        let expected = 100_000.0 / std::f64::consts::E / factorial;
        assert!((rows_with[&count] as f64 - expected).abs() < 4.0 * expected.sqrt());
    }
}

#[test]
fn every_row_is_drawn_equally_often() {
    let drawn = tally(draws(&plain(150).bag(Draw::with_replacement(150_001), 0)));
    assert_eq!((drawn.len(), drawn.values().sum()), (150, 150_001));
    assert!(drawn.values().all(|count| count.abs_diff(1000) < 130));
}

#[test]
fn every_subset_is_equally_likely_without_replacement() {
    assert_uniform(56, |seed| draws(&plain(8).bag(Draw::without_replacement(5), seed)));
    assert_eq!(draws(&plain(70).bag(Draw::without_replacement(usize::MAX), 0)), labels(70, |row| row));
}

#[test]
fn classes_are_in_proportion_without_replacement() {
    let classes = classes_of_sizes(&[900, 75, 25]);
    assert_uniform(2, |seed| {
        let drawn = draws_by_class(&classes, Draw::without_replacement(100), seed);
        assert!(drawn == [90, 7, 3] || drawn == [90, 8, 2], "{drawn:?}");
        drawn
    });
}

#[test]
fn a_small_class_gives_its_own_size_and_the_others_share_the_rest() {
    let classes = classes_of_sizes(&[900, 10, 35, 55]);
    for draw in [Draw::with_replacement, Draw::without_replacement] {
        assert_eq!(draws_by_class(&classes, draw(20).balanced(), 0), [5, 5, 5, 5]);
        assert_eq!(draws_by_class(&classes, draw(125).balanced(), 0), [40, 10, 35, 40]);
        assert_eq!(draws_by_class(&classes, draw(5000).balanced(), 0), [900, 10, 35, 55]);
        assert_uniform(4, |seed| draws_by_class(&classes, draw(5).balanced(), seed));
    }
    let draw = Draw::with_replacement(50);
    assert_eq!(plain(20).bag(draw.balanced(), 0), plain(20).bag(draw, 0));
}

#[test]
fn units_move_whole_and_the_size_is_met_on_average() {
    let groups = labels(400, |row| (row * 7 % 400).isqrt());
    let blocks = labels(400, |row| row / 30);
    let designs = [plain(400).with_groups(&groups).unwrap(), plain(400).with_blocks(30).unwrap()];
    for (design, units) in designs.iter().zip([groups, blocks]) {
        for draw in [Draw::with_replacement(200), Draw::without_replacement(200)] {
            let size = |seed| {
                let drawn = draws(&design.bag(draw, seed));
                let counts = tally(drawn.iter().copied());
                assert_eq!(
                    tally((0..400).map(|row| (units[row as usize], counts.get(&row)))).len(),
                    design.units()
                );
                drawn.len()
            };
            assert!((0..200).map(size).sum::<usize>().abs_diff(200 * 200) < 200 * 8);
        }
        assert!(!design.bag(Draw::without_replacement(1), 0).rows().is_empty());
    }
}

#[test]
fn a_group_counts_towards_its_rarest_class() -> Result<(), Box<dyn std::error::Error>> {
    let design = Design::new(200)?.with_groups(&labels(200, |row| row / 10))?;
    let design = design.with_classes(&labels(200, |row| u32::from(row == 57)))?;
    for seed in 0..20 {
        let bag = design.bag(Draw::with_replacement(40).balanced(), seed);
        assert!(bag.rows().contains(&57) && draws(&bag).len() == 40);
    }
    Ok(())
}
