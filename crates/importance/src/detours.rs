//! Where rows end up in a tree when one feature takes another row's value.
//!
//! Only features on a row's own path can move it, and only from the first split where the donor's
//! value turns the other way. So a row costs one walk and a few short detours, not a walk a feature.

use shadowsel_core::{Codes, Tree};

/// A node, small enough for a full tree to stay in cache.
#[derive(Clone, Copy)]
struct Node {
    feature: u32,
    /// A leaf is both of its own children.
    children: [u32; 2],
    /// Codes from `lowest` to `lowest + span` go left, unless `levels` is set.
    lowest: u8,
    span: u8,
    levels: bool,
    is_leaf: bool,
}

/// A row that a donor's value of `feature` sends to another leaf.
#[derive(Clone, Copy, Default)]
pub(crate) struct Detour {
    /// The row's position in the list that was walked.
    pub position: u32,
    pub feature: u32,
    pub node: u32,
}

pub(crate) struct Walker<'a> {
    tree: &'a Tree,
    nodes: Vec<Node>,
    columns: &'a [&'a [u8]],
    /// Each walked row's own leaf.
    pub leaves: Vec<u32>,
    pub detours: Vec<Detour>,
    walking: Vec<Detour>,
}

impl<'a> Walker<'a> {
    pub fn new(tree: &'a Tree, columns: &'a [&'a [u8]]) -> Self {
        let node = |index: usize| {
            let leaf = Node {
                feature: 0,
                children: [index as u32; 2],
                lowest: 0,
                span: 0,
                levels: false,
                is_leaf: true,
            };
            let Some(split) = tree.split(index) else { return leaf };
            let threshold =
                split.threshold().filter(|&threshold| threshold >= 1.0 && !split.zero_is_missing());
            let lowest = u8::from(!split.missing_goes_left());
            Node {
                feature: split.feature() as u32,
                children: split.children().map(|child| child as u32),
                lowest,
                span: threshold.map_or(0, |threshold| threshold as u8 - lowest),
                levels: threshold.is_none(),
                is_leaf: false,
            }
        };
        let nodes = (0..tree.nodes()).map(node).collect();
        Self { tree, nodes, columns, leaves: Vec::new(), detours: Vec::new(), walking: Vec::new() }
    }

    /// Finds the leaves and detours of these pairs of a row and its donor.
    pub fn walk(&mut self, pairs: &[[u32; 2]]) {
        self.leaves.clear();
        let mut walking = std::mem::take(&mut self.walking);
        walking.clear();
        for (position, &[row, donor]) in pairs.iter().enumerate() {
            let (first, mut node) = (walking.len(), 0);
            while let Node { feature, is_leaf: false, .. } = self.nodes[node as usize] {
                let (own, other) = (self.child(node, row), self.child(node, donor));
                walking.push(Detour { position: position as u32, feature, node: other });
                walking.truncate(walking.len() - usize::from(own == other));
                node = own;
            }
            self.leaves.push(node);
            keep_first_of_each_feature(&mut walking, first);
        }

        // All detours advance one step at a time, so that their memory reads overlap.
        self.detours.resize(walking.len() + 1, Detour::default());
        let mut arrived = 0;
        while !walking.is_empty() {
            let mut kept = 0;
            for index in 0..walking.len() {
                let mut detour = walking[index];
                let Node { feature, is_leaf, .. } = self.nodes[detour.node as usize];
                self.detours[arrived] = detour;
                arrived += usize::from(is_leaf);
                detour.node = self.child(
                    detour.node,
                    pairs[detour.position as usize][usize::from(feature == detour.feature)],
                );
                walking[kept] = detour;
                kept += usize::from(!is_leaf);
            }
            walking.truncate(kept);
        }
        self.detours.truncate(arrived);
        self.walking = walking;
    }

    #[inline(always)]
    fn child(&self, index: u32, row: u32) -> u32 {
        let node = &self.nodes[index as usize];
        let code = self.columns[node.feature as usize][row as usize];
        if node.levels
            && let Some(split) = self.tree.split(index as usize)
        {
            return split.child(if code == Codes::MISSING { f64::NAN } else { f64::from(code) }) as u32;
        }
        node.children[usize::from(code.wrapping_sub(node.lowest) > node.span)]
    }
}

fn keep_first_of_each_feature(detours: &mut Vec<Detour>, first: usize) {
    let mut kept = first;
    for index in first..detours.len() {
        let detour = detours[index];
        let is_new =
            detours[first..kept].iter().fold(true, |is_new, seen| is_new & (seen.feature != detour.feature));
        detours[kept] = detour;
        kept += usize::from(is_new);
    }
    detours.truncate(kept);
}
