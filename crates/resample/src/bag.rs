use shadowsel_core::Random;

use crate::Design;
use crate::bounded::{draw_below, draw_rising};
use crate::partition::Partition;

/// How many rows a bag draws, and how. Whole groups and blocks move together, so with those the
/// number is met on average.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Draw {
    rows: usize,
    replace: bool,
    balanced: bool,
}

impl Draw {
    /// A plain bootstrap of about `rows` rows.
    pub fn with_replacement(rows: usize) -> Self {
        Self { rows, replace: true, balanced: false }
    }

    /// About `rows` distinct rows, or all if there are fewer, with the classes in proportion.
    pub fn without_replacement(rows: usize) -> Self {
        Self { rows, replace: false, balanced: false }
    }

    /// Shares the draws among the classes as evenly as their sizes allow. Without classes it
    /// changes nothing.
    ///
    /// A class gives at most its own size in draws. With replacement that leaves about a third of a
    /// small class out of the bag; without, none of it. A group or block counts towards the rarest
    /// class that it holds.
    #[must_use]
    pub fn balanced(self) -> Self {
        Self { balanced: true, ..self }
    }
}

/// The rows that one tree trains on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bag {
    rows: Vec<u32>,
    counts: Vec<u32>,
}

impl Bag {
    /// The distinct rows drawn, ascending.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// How often each of [`rows`](Self::rows) was drawn.
    pub fn counts(&self) -> &[u32] {
        &self.counts
    }
}

impl Design {
    /// Draws a bag. A draw of at least one row is never empty.
    pub fn bag(&self, draw: Draw, seed: u64) -> Bag {
        let mut random = Random::new(seed);
        let mut drawn = Tally::new(self.units());
        let balanced = draw.balanced && self.has_classes();
        let wanted = units_for(draw.rows, self.rows, self.units());
        if draw.replace && !balanced {
            drawn.with_replacement(&mut random, wanted, self.units(), |unit| unit as u32);
        } else {
            let classes = self.unit_classes();
            let quotas = if balanced {
                let rows = even_shares(draw.rows, &classes.rows, &mut random);
                let units =
                    |class| units_for(rows[class], classes.rows[class], classes.units.members(class).len());
                (0..rows.len()).map(units).collect()
            } else {
                proportional_shares(wanted.min(self.units()), self.units(), &classes.units, &mut random)
            };
            for (units, quota) in classes.units.parts().zip(quotas) {
                if draw.replace {
                    drawn.with_replacement(&mut random, quota, units.len(), |position| units[position]);
                } else {
                    drawn.without_replacement(&mut random, quota, units);
                }
            }
        }
        let units = drawn.into_bag();
        self.clusters.as_ref().map(|clusters| self.rows_of_units(&units, clusters)).unwrap_or(units)
    }

    fn rows_of_units(&self, units: &Bag, clusters: &Partition) -> Bag {
        let mut count_of = vec![0; clusters.len()];
        let mut drawn = Tally::new(self.rows);
        for (&unit, &count) in units.rows.iter().zip(&units.counts) {
            count_of[unit as usize] = count;
            for &row in clusters.members(unit as usize) {
                mark(&mut drawn.marks, row);
            }
        }
        let rows = drawn.marked();
        Bag { counts: rows.iter().map(|&row| count_of[clusters.part_of(row)]).collect(), rows }
    }
}

/// How many of `units`, which hold `rows` rows in all, hold about `wanted` rows.
fn units_for(wanted: usize, rows: usize, units: usize) -> usize {
    if wanted == 0 || rows == 0 {
        return 0;
    }
    ((wanted as f64 * units as f64 / rows as f64).round() as usize).max(1)
}

/// Shares `total` evenly, up to each class's size. Chance decides who gets the remainder.
fn even_shares(mut total: usize, sizes: &[usize], random: &mut Random) -> Vec<usize> {
    let mut open: Vec<usize> = (0..sizes.len()).collect();
    open.sort_by_key(|&class| std::cmp::Reverse(sizes[class]));
    let mut shares = sizes.to_vec();
    while let Some(&smallest) = open.last()
        && sizes[smallest] <= total / open.len()
    {
        total -= sizes[smallest];
        open.pop();
    }
    random.shuffle(&mut open);
    for (position, &class) in open.iter().enumerate() {
        shares[class] = total / open.len() + usize::from(position < total % open.len());
    }
    shares
}

/// Rounds each class's exact share of `total` up or down at random, keeping its mean and the sum.
fn proportional_shares(total: usize, units: usize, classes: &Partition, random: &mut Random) -> Vec<usize> {
    let mut carry = random.below(units) as u64;
    let share = |members: &[u32]| {
        let owed = carry + members.len() as u64 * total as u64;
        carry = owed % units as u64;
        (owed / units as u64) as usize
    };
    classes.parts().map(share).collect()
}

/// Draws kept as one bit an item and a list of the repeats. They come out in order with no sort,
/// and a small bag of a large table touches one word for each 64 rows.
struct Tally {
    marks: Vec<u64>,
    repeats: Vec<u32>,
}

/// Sets the item's bit, and says whether it was set already.
#[inline]
fn mark(marks: &mut [u64], item: u32) -> bool {
    let (word, bit) = (&mut marks[item as usize / 64], 1 << (item % 64));
    let before = *word & bit != 0;
    *word |= bit;
    before
}

impl Tally {
    fn new(items: usize) -> Self {
        Self { marks: vec![0; items.div_ceil(64)], repeats: Vec::new() }
    }

    fn with_replacement(
        &mut self,
        random: &mut Random,
        count: usize,
        size: usize,
        item: impl Fn(usize) -> u32,
    ) {
        let mut kept = self.repeats.len();
        self.repeats.resize(kept + count, 0);
        let (marks, repeats) = (self.marks.as_mut_slice(), self.repeats.as_mut_slice());
        // Writing every draw and keeping some avoids a branch that cannot be predicted.
        draw_below(random, count, size, |position| {
            let item = item(position);
            repeats[kept] = item;
            kept += usize::from(mark(marks, item));
        });
        self.repeats.truncate(kept);
    }

    /// As [`Random::distinct_below`], but straight into the marks and with the draws in batches: every tree pays for it.
    fn without_replacement(&mut self, random: &mut Random, count: usize, items: &[u32]) {
        let marks = self.marks.as_mut_slice();
        draw_rising(random, items.len() - count..items.len(), |last, position| {
            let taken = mark(marks, items[position]);
            marks[items[last] as usize / 64] |= u64::from(taken) << (items[last] % 64);
        });
    }

    fn marked(&self) -> Vec<u32> {
        let mut items = Vec::with_capacity(self.marks.iter().map(|word| word.count_ones() as usize).sum());
        for (index, &(mut word)) in self.marks.iter().enumerate() {
            while word != 0 {
                items.push(index as u32 * 64 + word.trailing_zeros());
                word &= word - 1;
            }
        }
        items
    }

    fn into_bag(self) -> Bag {
        let rows = self.marked();
        let mut counts = vec![1; rows.len()];
        if !self.repeats.is_empty() {
            let running = |sum: &mut u32, word: &u64| Some(std::mem::replace(sum, *sum + word.count_ones()));
            let marked_before: Vec<u32> = self.marks.iter().scan(0, running).collect();
            for item in self.repeats {
                let word = item as usize / 64;
                let lower = self.marks[word] & ((1 << (item % 64)) - 1);
                counts[(marked_before[word] + lower.count_ones()) as usize] += 1;
            }
        }
        Bag { rows, counts }
    }
}
