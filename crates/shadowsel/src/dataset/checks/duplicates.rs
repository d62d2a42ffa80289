//! Rows that repeat others, which lets a model learn noise by heart.

use shadowsel_core::{Codes, derive_seed};

use crate::dataset::{Table, target_number};

/// The share of repeats that earns a warning.
const MANY: f64 = 0.1;
/// A table of few coarse columns repeats itself by chance. Repeats must be this many times as common.
const BEYOND_CHANCE: f64 = 4.0;

pub(super) fn warning(table: &Table) -> Option<String> {
    let rows = table.rows();
    let mut hashes: Vec<u64> = (0..rows).map(|row| target_number(table.target(), row).to_bits()).collect();
    let mut chance_of_a_tie = tie_chance(sorted(hashes.clone()).chunk_by(u64::eq).map(<[u64]>::len), rows);

    // More columns can only tell more rows apart, so most tables are cleared by their first few.
    let features = table.columns().filter(|feature| !feature.looks_like_id && !feature.codes.is_constant());
    let columns: Vec<&Codes> = features.map(|feature| &feature.codes).collect();
    let (mut seen, mut repeats) = (0, 0);
    while seen < columns.len() {
        let next = columns.len().min(4 * seen + 8);
        for (number, codes) in columns.iter().enumerate().take(next).skip(seen) {
            let mut mix = |row: usize, code: u8| {
                hashes[row] = derive_seed(hashes[row], (number as u64) << 8 | u64::from(code));
            };
            match codes.sparse() {
                Some(sparse) => sparse.exceptions().iter().for_each(|&(row, code)| mix(row as usize, code)),
                None => codes.cells().iter().enumerate().for_each(|(row, &code)| mix(row, code)),
            }
            chance_of_a_tie *= tie_chance(codes.counts().into_iter(), rows);
        }
        (seen, repeats) = (next, repeats_across_units(&hashes, table));
        if (repeats as f64) < MANY * rows as f64 {
            return None;
        }
    }
    // If the columns were independent, each row would tie with about this many earlier ones.
    let by_chance = rows as f64 * -(-chance_of_a_tie * rows as f64 / 2.0).exp_m1();
    (repeats as f64 > BEYOND_CHANCE * by_chance).then(|| {
        format!(
            "Many rows are duplicates: {repeats} of {rows} repeat another in the target and in every binned \
             feature. Noise then looks relevant; remove the copies, or put each set of them in a group."
        )
    })
}

/// Copies within one group or block move together, and do no harm.
fn repeats_across_units(hashes: &[u64], table: &Table) -> usize {
    let mut pairs =
        sorted(hashes.iter().zip(0..).map(|(&hash, row)| (hash, table.design().unit_of(row))).collect());
    pairs.dedup();
    pairs.windows(2).filter(|pair| pair[0].0 == pair[1].0).count()
}

/// The chance that two rows drawn with replacement have one value, given each value's count.
fn tie_chance(counts: impl Iterator<Item = usize>, rows: usize) -> f64 {
    counts.map(|count| (count as f64 / rows as f64).powi(2)).sum()
}

fn sorted<T: Ord>(mut values: Vec<T>) -> Vec<T> {
    values.sort_unstable();
    values
}
