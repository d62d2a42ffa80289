//! A tile of sparse columns keeps one row of their common codes, and then only the rows that differ from it.

use shadowsel_core::sparse::Sparse;

use crate::lanes::Lanes;

/// Where each of the table's rows is kept.
pub(crate) struct SparseRows(Vec<Word>);

/// Which of 64 rows differ from the common one, and how many before them do.
#[derive(Clone, Copy, Default)]
struct Word {
    differing: u64,
    earlier: u32,
}

impl SparseRows {
    /// The index, and the rows that it points into.
    pub fn new(columns: &[&Sparse], row_count: usize) -> (Self, Vec<Lanes>) {
        let mut words = vec![Word::default(); row_count.div_ceil(64)];
        for &(row, _) in columns.iter().flat_map(|column| column.exceptions()) {
            words[row as usize / 64].differing |= 1 << (row % 64);
        }
        let mut count = 0;
        for word in &mut words {
            word.earlier = count;
            count += word.differing.count_ones();
        }
        let common = std::array::from_fn(|lane| columns.get(lane).map_or(0, |column| column.common()));
        let (index, mut rows): (_, Vec<Lanes>) = (Self(words), vec![common; 1 + count as usize]);
        for (lane, column) in columns.iter().enumerate() {
            column.exceptions().iter().for_each(|&(row, code)| rows[index.position(row)][lane] = code);
        }
        (index, rows)
    }

    #[inline(always)]
    pub fn position(&self, row: u32) -> usize {
        let Word { differing, earlier } = self.0[row as usize / 64];
        // The row's own bit ends up highest, with those of the rows before it below.
        let up_to_row = differing << (63 - row % 64);
        (up_to_row >> 63) as usize * (earlier + up_to_row.count_ones()) as usize
    }
}

#[cfg(test)]
mod tests {
    use shadowsel_core::{Codes, Random, Target, Training};
    use shadowsel_resample::Design;

    use crate::{Forest, Learner};

    #[test]
    fn compacted_columns_grow_the_same_trees() {
        let (mut random, rows) = (Random::new(0), 1500);
        let mut column = |number: usize| {
            let one_in = if number == 7 { 2 } else { 60 };
            let cells = (0..rows).map(|_| if random.below(one_in) == 0 { random.below(6) as u8 } else { 3 });
            (if number.is_multiple_of(9) { Codes::categorical } else { Codes::ordered })(cells.collect())
        };
        let dense = Vec::from_iter((0..120).map(&mut column));
        let sparse = Vec::from_iter(dense.iter().map(|codes| codes.clone().compacted()));
        assert_eq!(sparse.iter().filter(|codes| codes.sparse().is_none()).count(), 1);
        let y = (0..rows).map(|row| dense[..10].iter().map(|codes| f64::from(codes.code(row))).sum());
        let (target, design) = (Target::numbers(y.collect()).unwrap(), Design::new(rows).unwrap());
        for mtry in [10, 100] {
            let fit = |columns: &[Codes]| {
                let (columns, forest) = (Vec::from_iter(columns), Forest::random().with_trees(3));
                let data = Training::new(&columns, &target, None).unwrap();
                forest.with_mtry(mtry).fit(&data, &design, 1).unwrap().ensemble().clone()
            };
            assert!(fit(&dense) == fit(&sparse) && fit(&dense).trees()[0].leaves() > 50);
        }
    }
}
