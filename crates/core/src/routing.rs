//! Sends many rows of codes down a tree at once.
//!
//! One row at a time, the processor guesses about half of the turns wrong. Parting a list of rows at each split,
//! as a tree does when it grows, takes no branch.

use crate::{Codes, Split, Tree};

impl Tree {
    /// Calls `visit` with each leaf's values and the `rows` that reach it, for a tree that reads [`Codes::value`].
    #[doc(hidden)]
    pub fn for_each_leaf(&self, columns: &[&Codes], rows: &[u32], mut visit: impl FnMut(&[f64], &[u32])) {
        let (mut rows, mut scratch) = (rows.to_vec(), vec![0; rows.len()]);
        let mut waiting = vec![(0, 0..rows.len())];
        while let Some((node, range)) = waiting.pop() {
            let here = &mut rows[range.clone()];
            let Some(split) = self.split(node) else {
                visit(self.values(node), here);
                continue;
            };
            let middle = range.start + part(split, columns[split.feature()].cells(), here, &mut scratch);
            let children = split.children().into_iter().zip([range.start..middle, middle..range.end]);
            waiting.extend(children.filter(|(_, range)| !range.is_empty()));
        }
    }
}

/// Moves the rows that go left to the front, and counts them.
fn part(split: &Split, codes: &[u8], rows: &mut [u32], right: &mut [u32]) -> usize {
    let mut goes_left = [false; 256];
    match (split.threshold(), split.levels()) {
        (Some(threshold), _) => goes_left[..=usize::from(threshold as u8)].fill(true),
        (None, levels) => {
            let codes = levels.unwrap_or_default().iter().filter(|&&level| level < 256);
            codes.for_each(|&code| goes_left[code as usize] = true);
        }
    }
    goes_left[usize::from(Codes::MISSING)] = split.missing_goes_left();
    let mut left = 0;
    for index in 0..rows.len() {
        // The row is written to both sides, and a later one overwrites the wrong copy.
        let row = rows[index];
        (rows[left], right[index - left]) = (row, row);
        left += usize::from(goes_left[usize::from(codes[row as usize])]);
    }
    let vacated = &mut rows[left..];
    vacated.copy_from_slice(&right[..vacated.len()]);
    left
}

#[cfg(test)]
mod tests {
    use crate::{Codes, Split, TreeBuilder};

    #[test]
    fn rows_reach_the_leaves_that_they_reach_alone() {
        let mut tree = TreeBuilder::new(1);
        tree.split(4.0, Split::at_most(0, 2.5, [1, 2]).with_missing_left(true));
        tree.split(2.0, Split::among(1, vec![1, 4, 900], [3, 4]));
        tree.split(2.0, Split::at_most(1, -1.0, [5, 6]).with_missing_left(true));
        (0..4).for_each(|leaf| tree.leaf(1.0, &[leaf.into()]));
        let tree = tree.build().unwrap();
        let columns = [
            Codes::ordered((0..30).map(|row| row % 6).collect()),
            Codes::categorical((0..30).map(|row| row % 5).collect()),
        ];
        let mut reached = [f64::NAN; 30];
        tree.for_each_leaf(&[&columns[0], &columns[1]], &Vec::from_iter(0..30), |values, rows| {
            rows.iter().for_each(|&row| reached[row as usize] = values[0]);
        });
        let alone = |row| tree.values(tree.leaf_from(0, |column| columns[column].value(row)))[0];
        assert_eq!(reached, std::array::from_fn(alone));
    }
}
