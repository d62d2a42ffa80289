//! One seed gives one model, whichever instruction set fits it.

use fearless_simd::Level;
use shadowsel_core::{Codes, Random, Target, Training};
use shadowsel_resample::Design;

use crate::boosting::Boosting;
use crate::forest::Forest;

const ROWS: usize = 300;
const COLUMNS: usize = 37;

/// Every level that this processor has, from the narrowest.
pub(crate) fn levels() -> Vec<Level> {
    let widest = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let between = [
        widest.as_sse4_2().map(fearless_simd::Simd::level),
        widest.as_avx2().map(fearless_simd::Simd::level),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let between = [None];
    let mut levels = Vec::from_iter([Level::baseline()].into_iter().chain(between.into_iter().flatten()));
    levels.push(widest);
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// The ways of adding up change with a column's highest code and the width of a vector, so `highest` varies.
fn random_columns(random: &mut Random, highest: usize, has_missing: bool) -> Vec<Codes> {
    let lowest = usize::from(!has_missing);
    let column = |column: usize| {
        let cells = (0..ROWS).map(|_| (lowest + random.below(highest + 1 - lowest)) as u8).collect();
        if column % 4 == 1 { Codes::categorical(cells) } else { Codes::ordered(cells) }
    };
    (0..COLUMNS).map(column).collect()
}

#[test]
fn every_simd_level_grows_the_same_trees() {
    let (random, design) = (&mut Random::new(1), Design::new(ROWS).unwrap());
    let bagged = Forest::random().with_trees(2);
    let forests = [
        bagged.clone().with_min_leaf(3),
        bagged.clone().with_cuts(Some(5)),
        bagged,
        Forest::extra_trees().with_trees(2),
        Forest::single_tree(),
    ];
    let boosting = Boosting::default().with_rounds(2);
    for highest in [3, 7, 14, 30, 63, 255] {
        for (has_missing, is_weighted) in [(false, false), (false, true), (true, false), (true, true)] {
            let columns = random_columns(random, highest, has_missing);
            let signal =
                Vec::from_iter(columns[1].cells().iter().map(|&code| f64::from(code) + 2.0 * random.unit()));
            let classes = |count| Target::classes(signal.iter().map(|&y| y as u32 % count).collect());
            let weights = Vec::from_iter((0..ROWS).map(|_| random.unit()));
            let columns = Vec::from_iter(&columns);
            for target in [Target::numbers(signal.clone()), classes(2), classes(3), classes(5)] {
                let target = target.unwrap();
                let data = Training::new(&columns, &target, is_weighted.then_some(&weights)).unwrap();
                let fit_all = |level| {
                    let fits = forests.iter().map(|forest| forest.fit_at(level, &data, &design, 7));
                    let fits = fits.chain([boosting.fit_at(level, &data, &design, 7)]);
                    Vec::from_iter(fits.map(|fitted| fitted.unwrap().ensemble().clone()))
                };
                let expected = fit_all(Level::baseline());
                assert!(
                    expected.iter().all(|ensemble| ensemble.trees().iter().any(|tree| tree.leaves() > 1))
                );
                for level in levels().into_iter().skip(1) {
                    assert!(fit_all(level) == expected, "{level:?} differs, with codes up to {highest}");
                }
            }
        }
    }
}
