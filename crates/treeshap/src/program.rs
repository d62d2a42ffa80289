//! Turns a tree into the straight list of steps that the kernel runs.

use shadowsel_core::{Split, Tree};

use crate::number::Number;

/// What a step does at its split. Children are ordered so that a lone inner child comes first.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Action {
    /// Go down to the first child.
    EnterFirst,
    /// Go down to the second child.
    EnterSecond,
    /// Finish a split whose children are both leaves.
    JoinLeaves,
    /// Finish a split whose second child is a leaf.
    JoinWithLeaf,
    /// Finish a split with two inner children.
    JoinInner,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Step<T> {
    pub action: Action,
    pub depth: u32,
    /// The split's place in [`Program::tests`].
    pub test: u32,
    /// The feature's place among those that the ensemble uses.
    pub slot: u32,
    /// Where the split's `(a, b)` start in [`Program::constants`].
    pub constants: u32,
    /// Where the values of its leaf children start in [`Program::values`].
    pub values: u32,
    /// The first child's share of the cover.
    pub r: T,
}

/// A split, as routing needs it.
#[derive(Debug, Clone)]
pub(crate) struct Test {
    pub split: Split,
    pub slot: u32,
    pub first_is_left: bool,
    /// The nearest edge above on the same feature: its test, and whether it leads to that test's first child.
    pub same_feature_above: Option<(u32, bool)>,
}

#[derive(Debug, Clone)]
pub struct Program<T> {
    /// Parents come before their children.
    pub(crate) tests: Vec<Test>,
    pub(crate) steps: Vec<Step<T>>,
    /// The quadrature weights, one a point.
    pub weights: Vec<T>,
    pub constants: Vec<[T; 2]>,
    pub values: Vec<T>,
    pub levels: usize,
    pub outputs: usize,
    pub first_output: usize,
}

/// What is known of a tree before the number of quadrature points is.
pub(crate) struct Outline {
    tests: Vec<Test>,
    /// Each step's action and test, in the order of a depth-first walk.
    walk: Vec<(Action, u32)>,
    splits: Vec<SplitShape>,
    /// The cover-weighted mean of the leaves.
    pub mean: Vec<f64>,
    /// The quadrature points that make the result exact.
    pub points: usize,
}

#[derive(Clone, Copy)]
struct SplitShape {
    children: [usize; 2],
    depth: u32,
    r: f64,
    /// The product of the cover ratios of the edges above on the same feature.
    w: f64,
    /// The product of the cover ratios of all edges above.
    reach: f64,
    distinct_features: usize,
}

enum Visit {
    Split { node: usize, parent: Option<(u32, bool)> },
    Step(Action, u32),
}

impl Outline {
    /// `last_edge` is scratch with a `None` for each slot, and is left that way.
    pub fn new(tree: &Tree, slot_of: &[u32], last_edge: &mut [Option<(u32, bool)>]) -> Self {
        let splits = tree.leaves() - 1;
        let mut outline = Self {
            tests: Vec::with_capacity(splits),
            walk: Vec::with_capacity(2 * splits),
            splits: Vec::with_capacity(splits),
            mean: vec![0.0; tree.outputs()],
            points: 1,
        };
        outline.add_leaf_to_mean(tree.values(0), 1.0);
        let mut waiting = vec![Visit::Split { node: 0, parent: None }];
        while let Some(visit) = waiting.pop() {
            match visit {
                Visit::Split { node, parent } => {
                    let Some(split) = tree.split(node) else { continue };
                    let slot = slot_of[split.feature()];
                    let test = outline.add_split(tree, split, slot, parent, last_edge[slot as usize]);
                    let [first, second] = outline.splits[test as usize].children;
                    let enter = |action, node, is_first| {
                        [Visit::Split { node, parent: Some((test, is_first)) }, Visit::Step(action, test)]
                    };
                    if tree.split(first).is_none() {
                        outline.walk.push((Action::JoinLeaves, test));
                        continue;
                    } else if tree.split(second).is_none() {
                        waiting.push(Visit::Step(Action::JoinWithLeaf, test));
                    } else {
                        waiting.push(Visit::Step(Action::JoinInner, test));
                        waiting.extend(enter(Action::EnterSecond, second, false));
                    }
                    waiting.extend(enter(Action::EnterFirst, first, true));
                }
                Visit::Step(action, test) => {
                    let Test { slot, same_feature_above, .. } = outline.tests[test as usize];
                    last_edge[slot as usize] = match action {
                        Action::EnterFirst => Some((test, true)),
                        Action::EnterSecond => Some((test, false)),
                        _ => same_feature_above,
                    };
                    outline.walk.push((action, test));
                }
            }
        }
        outline
    }

    fn add_split(
        &mut self,
        tree: &Tree,
        split: &Split,
        slot: u32,
        parent: Option<(u32, bool)>,
        same_feature_above: Option<(u32, bool)>,
    ) -> u32 {
        let [left, right] = split.children();
        let first_is_left = tree.split(left).is_some() || tree.split(right).is_none();
        let children = if first_is_left { [left, right] } else { [right, left] };
        // Halved, so that the sum of two finite covers is finite.
        let [first, second] = children.map(|child| tree.cover(child) / 2.0);
        let r = if first + second > 0.0 { first / (first + second) } else { 0.5 };

        let edge = |(test, is_first): (u32, bool)| {
            let above = self.splits[test as usize];
            (above, if is_first { above.r } else { 1.0 - above.r })
        };
        let (depth, reach, features_above) = parent.map(edge).map_or((0, 1.0, 0), |(above, ratio)| {
            (above.depth + 1, above.reach * ratio, above.distinct_features)
        });
        let w = same_feature_above.map(edge).map_or(1.0, |(above, ratio)| above.w * ratio);
        let distinct_features = features_above + usize::from(same_feature_above.is_none());

        self.add_leaf_to_mean(tree.values(children[0]), reach * r);
        self.add_leaf_to_mean(tree.values(children[1]), reach * (1.0 - r));
        self.points = self.points.max(distinct_features.div_ceil(2));
        self.splits.push(SplitShape { children, depth, r, w, reach, distinct_features });
        self.tests.push(Test { split: split.clone(), slot, first_is_left, same_feature_above });
        self.tests.len() as u32 - 1
    }

    fn add_leaf_to_mean(&mut self, values: &[f64], reach: f64) {
        self.mean.iter_mut().zip(values).for_each(|(mean, value)| *mean += reach * value);
    }

    /// The farthest that a leaf lies from the mean.
    pub fn spread(&self, tree: &Tree) -> f64 {
        let leaves = (0..tree.nodes()).flat_map(|node| tree.values(node).iter().zip(&self.mean));
        leaves.fold(0.0, |spread, (value, mean)| spread.max((value - mean).abs()))
    }

    /// Leaves are centred and divided by `unit`, so that `f32` spends its digits on their differences.
    pub fn compile<T: Number>(
        self,
        tree: &Tree,
        first_output: usize,
        rule: &[(f64, f64)],
        unit: f64,
    ) -> Program<T> {
        let constants_for = |w: f64| {
            rule.iter().map(move |&(t, _)| {
                let inverse_f = 1.0 / (t + (1.0 - t) * w);
                [T::nearest(t * inverse_f), T::nearest(w * inverse_f * inverse_f)]
            })
        };
        let mut constants: Vec<[T; 2]> = constants_for(1.0).collect();
        let mut values = Vec::with_capacity(tree.leaves() * tree.outputs());
        let mut starts = Vec::with_capacity(self.splits.len());
        for split in &self.splits {
            let shared = split.w == 1.0;
            starts.push((if shared { 0 } else { constants.len() as u32 }, values.len() as u32));
            if !shared {
                constants.extend(constants_for(split.w));
            }
            for child in split.children {
                let leaf = tree.values(child).iter().zip(&self.mean);
                values.extend(leaf.map(|(value, mean)| T::nearest((value - mean) / unit)));
            }
        }
        let step = |&(action, test): &(Action, u32)| {
            let (split, (constants, values)) = (self.splits[test as usize], starts[test as usize]);
            let slot = self.tests[test as usize].slot;
            Step { action, depth: split.depth, test, slot, constants, values, r: T::nearest(split.r) }
        };
        Program {
            steps: self.walk.iter().map(step).collect(),
            weights: rule.iter().map(|&(_, w)| T::nearest(w)).collect(),
            levels: self.splits.iter().map(|split| split.depth as usize + 1).max().unwrap_or(1),
            tests: self.tests,
            constants,
            values,
            outputs: tree.outputs(),
            first_output,
        }
    }
}
