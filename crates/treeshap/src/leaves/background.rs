//! The background rows, as the conditions that they fail at each leaf.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use fearless_simd::Level;
use rayon::prelude::*;
use shadowsel_core::{Ensemble, memory};

use super::lanes::Lanes;
use super::walk::{Branch, Columns, Grouping, Visitor, walk};
use crate::ExplainError;

/// The distinct patterns at each leaf of one tree.
#[derive(Debug, Clone, Default)]
pub(super) struct Patterns {
    /// For each node, its part of `ends`.
    by_node: Vec<Range<usize>>,
    ends: Vec<Ends>,
    failed: Vec<u32>,
    members: Vec<u32>,
}

/// Where a pattern's failed conditions and its rows end. They start where those of the one before end.
#[derive(Debug, Clone, Copy, Default)]
struct Ends {
    failed: usize,
    rows: usize,
}

/// Background rows that fail the same conditions.
pub(super) struct Pattern<'a> {
    /// Ascending.
    pub failed: &'a [u32],
    pub rows: usize,
    /// The numbers of those rows, if they were kept.
    pub members: &'a [u32],
}

impl Patterns {
    /// Those of each tree.
    pub fn of_trees(
        ensemble: &Ensemble,
        rows: &Columns,
        keeps_members: bool,
    ) -> Result<Vec<Self>, ExplainError> {
        if rows.rows == 0 {
            return Err(ExplainError::NoBackground);
        }
        let (held, done, trees) = (AtomicU64::new(0), AtomicU64::new(0), ensemble.trees());
        let of_tree = |tree: &shadowsel_core::Tree| {
            let patterns =
                Self { by_node: vec![0..0; tree.nodes()], ends: vec![Ends::default()], ..Self::default() };
            let mut counter = Counter { patterns, keeps_members };
            walk(Level::new(), tree, rows, Grouping::ByPattern, &mut counter);
            // The trees so far show what the others will need.
            let bytes = counter.patterns.bytes();
            let (held, done) =
                (held.fetch_add(bytes, Ordering::Relaxed) + bytes, done.fetch_add(1, Ordering::Relaxed) + 1);
            memory::check(held, held / done * (trees.len() as u64 - done))
                .map_err(ExplainError::LargeBackground)?;
            Ok(counter.patterns)
        };
        trees.par_iter().map(of_tree).collect()
    }

    /// A leaf's patterns, from those that fail the fewest conditions.
    #[inline(always)]
    pub fn at(&self, leaf: usize) -> impl Iterator<Item = Pattern<'_>> {
        self.by_node[leaf].clone().map(|index| {
            let (start, end) = (self.ends[index - 1], self.ends[index]);
            Pattern {
                failed: &self.failed[start.failed..end.failed],
                rows: end.rows - start.rows,
                members: self.members.get(start.rows..end.rows).unwrap_or_default(),
            }
        })
    }

    fn bytes(&self) -> u64 {
        (size_of_val(&self.ends[..]) + size_of_val(&self.failed[..]) + size_of_val(&self.members[..])) as u64
    }
}

struct Counter {
    patterns: Patterns,
    keeps_members: bool,
}

impl Visitor for Counter {
    fn sums_a_group(&self, _: usize) -> usize {
        0
    }

    fn add_leaf(&mut self, leaf: &Branch, _: &mut [Lanes]) {
        let mut sizes = vec![0; leaf.groups];
        leaf.group_of_row.iter().for_each(|&group| sizes[group as usize] += 1);
        let (mut failed, mut groups) = (Vec::new(), Vec::new());
        for group in (0..leaf.groups).filter(|&group| sizes[group] > 0) {
            let (start, passes) = (failed.len(), leaf.passes.chunks_exact(leaf.blocks()));
            failed.extend((0..).zip(passes).filter(|(_, it)| it.as_flattened()[group] == 0.0).map(|it| it.0));
            groups.push((start..failed.len(), group));
        }
        // Rows that fail one condition at different splits are in different groups, and come together here.
        let key = |(range, _): &(Range<usize>, usize)| (range.len(), &failed[range.clone()]);
        groups.sort_unstable_by(|a, b| key(a).cmp(&key(b)));

        let Patterns { by_node, ends, failed: all_failed, members } = &mut self.patterns;
        let (first, mut rows, mut next_member) =
            (ends.len(), ends[ends.len() - 1].rows, vec![0; leaf.groups]);
        for alike in groups.chunk_by(|a, b| key(a) == key(b)) {
            all_failed.extend_from_slice(key(&alike[0]).1);
            for &(_, group) in alike {
                next_member[group] = rows;
                rows += sizes[group];
            }
            ends.push(Ends { failed: all_failed.len(), rows });
        }
        by_node[leaf.node] = first..ends.len();
        if self.keeps_members {
            members.resize(rows, 0);
            for (row, &group) in (0..).zip(leaf.group_of_row.iter()) {
                members[next_member[group as usize]] = row;
                next_member[group as usize] += 1;
            }
        }
    }

    fn finish(&mut self, _: &Branch, _: &[Lanes]) {}
}
