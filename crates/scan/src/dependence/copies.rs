//! Rows that agree in nearly all columns, far beyond chance: duplicates, bootstraps and stacked imputations.

use rayon::prelude::*;
use shadowsel_core::{Codes, derive_seed};

use super::rows::{Informative, informative};

const MOST_COLUMNS: usize = 128;
/// Near copies differ in at most this share of the columns, and of their information.
const MOST_DIFFERENCE: f32 = 0.3;
/// Rows are compared if they agree in one of so many runs of columns.
const MOST_KEYS: usize = 6;
const ROWS_IN_A_PROBE: usize = 8192;
/// Information beyond what makes a chance agreement as likely as not, in nats.
const MARGIN: f64 = 4.0;
/// The odds that rows which are alike have one target must be so many times those of any two rows.
const BEYOND_CHANCE: f64 = 4.0;

/// For each row, the first of the rows that it is a copy of, or itself. Copies have the same `targets`, which are any
/// numbers that tell those apart. Equal columns with other targets are replicates, each of which says something new.
pub fn copies(columns: &[&Codes], targets: &[u64]) -> Vec<u32> {
    let rows = targets.len();
    let table =
        Rows { dense: informative(columns, MOST_COLUMNS), sparse: sparse_parts(columns, rows), targets };
    let alike =
        |stride| table.keys().into_par_iter().flat_map(|key| table.alike_by(key, stride)).collect::<Vec<_>>();
    // Most tables have no copies, which a part of their rows shows.
    let stride = rows.div_ceil(ROWS_IN_A_PROBE) as u64;
    let probe = alike(stride);
    let alike =
        if stride > 1 && probe.len() * stride as usize * 100 > rows { alike(1) } else { probe }.into_iter();
    let (pairs, discordant): (Vec<[u32; 2]>, Vec<[u32; 2]>) =
        alike.partition(|&[a, b]| targets[a as usize] == targets[b as usize]);
    // Columns that repeat each other make rows alike by chance too. Those rows then often differ in their targets.
    let chance = chance_of_a_tie(targets.iter().copied().step_by(rows.div_ceil(1000)).collect());
    let are_copies = pairs.len() as f64 * (1.0 - chance) > BEYOND_CHANCE * chance * discordant.len() as f64;

    let mut first: Vec<u32> = (0..rows as u32).collect();
    for pair in pairs.into_iter().filter(|_| are_copies) {
        let [a, b] = pair.map(|row| root(&mut first, row));
        first[a.max(b) as usize] = a.min(b);
    }
    (0..rows as u32).map(|row| root(&mut first, row)).collect()
}

fn chance_of_a_tie(mut values: Vec<u64>) -> f64 {
    values.sort_unstable();
    values.chunk_by(u64::eq).map(|tied| (tied.len() as f64 / values.len() as f64).powi(2)).sum()
}

fn root(first: &mut [u32], mut row: u32) -> u32 {
    while first[row as usize] != row {
        first[row as usize] = first[first[row as usize] as usize];
        row = first[row as usize];
    }
    row
}

struct Rows<'a> {
    dense: Vec<Informative<'a>>,
    /// The sparse columns count as one. For each row, its digest and its information. Empty if there are none.
    sparse: Vec<(u64, f32)>,
    targets: &'a [u64],
}

impl Rows<'_> {
    /// Runs of columns in each of which few rows agree by chance.
    fn keys(&self) -> Vec<&[Informative<'_>]> {
        let (mut keys, mut start, mut entropy) = (Vec::new(), 0, 0.0);
        for (index, column) in self.dense.iter().enumerate() {
            entropy += column.entropy;
            if entropy >= (self.targets.len() as f64).ln() + MARGIN / 2.0 && keys.len() < MOST_KEYS {
                keys.push(&self.dense[start..=index]);
                (start, entropy) = (index + 1, 0.0);
            }
        }
        // A coarse table has few such runs. What is left over serves too, even if it is nothing but sparse columns.
        if keys.len() < MOST_KEYS {
            keys.push(&self.dense[start..]);
        }
        keys
    }

    /// Pairs of rows that are alike, among those that agree in these columns. Sorting by all columns makes them neighbours.
    /// Only one in `stride` of the sets that agree is looked at.
    fn alike_by(&self, key: &[Informative], stride: u64) -> Vec<[u32; 2]> {
        let of_sparse = |row: usize| self.sparse.get(row).map_or(0, |part| part.0);
        let mix = |digest: u64, code: u8| {
            (digest.rotate_left(26) ^ u64::from(code)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let mut digests = Vec::from_iter(
            (0..self.targets.len()).map(|row| if key.is_empty() { of_sparse(row) } else { 0 }),
        );
        for column in key {
            digests
                .iter_mut()
                .zip(column.codes.cells())
                .for_each(|(digest, &code)| *digest = mix(*digest, code));
        }
        let most = u64::MAX / stride;
        let mut sorted: Vec<(u64, u32)> =
            digests.into_iter().zip(0..).filter(|&(digest, _)| digest <= most).collect();
        sorted.sort_unstable();
        let mut pairs = Vec::new();
        for alike in sorted.chunk_by_mut(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1) {
            if alike.len() > 2 {
                alike.sort_by_cached_key(|&(_, row)| {
                    (
                        self.dense
                            .iter()
                            .map(|it| it.codes.cells()[row as usize])
                            .fold(of_sparse(row as usize), mix),
                        self.targets[row as usize],
                    )
                });
            }
            let neighbours = alike.windows(2).map(|pair| [pair[0].1, pair[1].1]);
            pairs.extend(neighbours.filter(|pair| self.are_alike(pair.map(|row| row as usize))));
        }
        pairs
    }

    fn are_alike(&self, [a, b]: [usize; 2]) -> bool {
        let (mut shared, mut unshared, mut differing) = (0.0, 0.0, 0);
        for Informative { codes, surprises, .. } in &self.dense {
            let [first, second] = [a, b].map(|row| usize::from(codes.cells()[row]));
            if first == second {
                shared += surprises[first];
                continue;
            }
            unshared += surprises[first].midpoint(surprises[second]);
            differing += 1;
            if differing as f32 > MOST_DIFFERENCE * self.dense.len() as f32 {
                return false;
            }
        }
        if let (Some(first), Some(second)) = (self.sparse.get(a), self.sparse.get(b)) {
            *(if first.0 == second.0 { &mut shared } else { &mut unshared }) += first.1.midpoint(second.1);
        }
        // Each row has so many others to agree with by chance, and a near copy may differ in any of its columns.
        let chance =
            (self.targets.len() as f64).ln() + f64::from(differing) * (self.dense.len().max(1) as f64).ln();
        f64::from(shared) >= chance + MARGIN && unshared <= MOST_DIFFERENCE * (shared + unshared)
    }
}

fn sparse_parts(columns: &[&Codes], rows: usize) -> Vec<(u64, f32)> {
    let mut parts = Vec::new();
    for (sparse, number) in columns.iter().filter_map(|codes| codes.sparse()).zip(0_u64..) {
        parts.resize(rows, (0, 0.0));
        let surprise = (rows as f32 / sparse.exceptions().len() as f32).ln();
        for &(row, code) in sparse.exceptions() {
            let (digest, information) = &mut parts[row as usize];
            (*digest, *information) =
                (derive_seed(*digest, number << 8 | u64::from(code)), *information + surprise);
        }
    }
    parts
}
