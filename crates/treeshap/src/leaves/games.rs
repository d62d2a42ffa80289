//! One leaf's part in each group's values, for a leaf whose value is 1.
//!
//! A *term* is a condition's SHAP value or, if pairs are wanted, half of the interaction of two conditions.
//! Everything here is `#[inline(always)]`, as only then is it compiled for each instruction set.

use super::background::Pattern;
use super::lanes::{LANES, Lanes, ZEROS, add, choose, reset, scaled, times};
use super::walk::Branch;

/// Whether there is a term for each pair of conditions, besides that of each by itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Order {
    Singles,
    Pairs,
}

impl Order {
    #[inline(always)]
    pub fn terms(self, conditions: usize) -> usize {
        if self == Self::Pairs { conditions * (conditions + 1) / 2 } else { conditions }
    }

    /// The earlier conditions, and the `later` itself, with which it has a term. Terms go in this order.
    pub fn partners(self, later: usize) -> std::ops::RangeInclusive<usize> {
        (if self == Self::Pairs { 0 } else { later })..=later
    }

    #[inline(always)]
    fn term(self, earlier: usize, later: usize) -> usize {
        if self == Self::Pairs { self.terms(later) + earlier } else { later }
    }
}

#[derive(Default)]
pub(super) struct Game {
    /// The outcome, by term and then group.
    pub terms: Vec<Lanes>,
    /// The number of conditions that each group fails.
    failures: Vec<usize>,
    weights: Vec<Weights>,
    sums: Vec<Sums>,
    by_condition: Vec<Lanes>,
    by_count: Vec<f64>,
}

/// A row fails b conditions, and a background row a others. With w(p, q) = p! q! / (p + q + 1)!:
#[derive(Clone, Copy, Default)]
struct Weights {
    /// Each of the a gains w(a − 1, b).
    gain: Lanes,
    /// Each of the b loses w(a, b − 1).
    loss: Lanes,
    /// Two of the a interact by w(a − 2, b), one of each kind by −w(a − 1, b − 1), and two of the b by w(a, b − 2).
    interactions: [Lanes; 3],
}

/// What the conditions that a row fails get, which is the same for each of them.
#[derive(Clone, Copy, Default)]
struct Sums {
    loss: Lanes,
    interaction: Lanes,
}

impl Game {
    /// An unknown feature passes as often as training rows do. The values are then integrals over t of polynomials,
    /// which the `rule` of points and weights gives exactly:
    ///
    /// ```text
    /// f_i = t · passes_i + (1 − t) · share_i      h_i = (passes_i − share_i) / f_i
    /// value_i = ∫ h_i Π f                         interaction_ij = ∫ h_i h_j Π f
    /// ```
    #[inline(always)]
    pub fn play_by_covers(&mut self, leaf: &Branch, rule: &[(f64, f64)]) {
        let (blocks, conditions, order) = (leaf.blocks(), leaf.features.len(), Order::Pairs);
        reset(&mut self.terms, order.terms(conditions) * blocks);
        reset(&mut self.by_condition, conditions);
        let mut constants = Vec::with_capacity(conditions);
        for &(t, weight) in rule {
            constants.clear();
            constants.extend(leaf.shares.iter().map(|share| {
                let f = [t + (1.0 - t) * share, (1.0 - t) * share];
                (f, [(1.0 - share) / f[0], -1.0 / (1.0 - t)])
            }));
            for block in 0..blocks {
                let mut product = [weight; LANES];
                for (condition, (ratio, &(f, h))) in self.by_condition.iter_mut().zip(&constants).enumerate()
                {
                    let passes = leaf.passes[condition * blocks + block];
                    (product, *ratio) = (times(product, choose(passes, f)), choose(passes, h));
                }
                for (later, &ratio) in self.by_condition.iter().enumerate() {
                    let (value, first) = (times(product, ratio), order.term(0, later));
                    let half = scaled(value, 0.5);
                    for (earlier, &ratio) in self.by_condition[..later].iter().enumerate() {
                        add(&mut self.terms[(first + earlier) * blocks + block], times(half, ratio));
                    }
                    add(&mut self.terms[(first + later) * blocks + block], value);
                }
            }
        }
    }

    /// An unknown feature takes a background row's value. Such a row counts only if it fails none of the conditions
    /// that the group fails. `weight` gives what a pattern's rows count for in a block of groups.
    #[inline(always)]
    pub fn play_against<'a>(
        &mut self,
        leaf: &Branch,
        order: Order,
        patterns: impl Iterator<Item = Pattern<'a>>,
        weight: impl Fn(&Pattern, usize) -> Lanes,
    ) {
        let (blocks, conditions) = (leaf.blocks(), leaf.features.len());
        self.start(leaf, order);
        let mut weighed_for = None;
        for pattern in patterns {
            let failed = pattern.failed;
            if weighed_for.replace(failed.len()) != Some(failed.len()) {
                self.weigh(failed.len(), conditions, order);
            }
            for (block, (weights, sums)) in self.weights.iter().zip(&mut self.sums).enumerate() {
                let at = |list: usize| list * blocks + block;
                let mut counts = weight(&pattern, block);
                for &condition in failed {
                    counts = times(counts, leaf.passes[at(condition as usize)]);
                }
                add(&mut sums.loss, times(counts, weights.loss));
                let gain = times(counts, weights.gain);
                for &condition in failed {
                    add(&mut self.terms[at(order.term(condition as usize, condition as usize))], gain);
                }
                if order == Order::Singles {
                    continue;
                }
                let [theirs, mixed, own] = weights.interactions;
                add(&mut sums.interaction, times(counts, own));
                for (index, &later) in failed.iter().enumerate() {
                    add(&mut self.by_condition[at(later as usize)], times(counts, mixed));
                    for &earlier in &failed[..index] {
                        add(
                            &mut self.terms[at(order.term(earlier as usize, later as usize))],
                            times(counts, theirs),
                        );
                    }
                }
            }
        }
        self.credit_own_failures(leaf, order);
    }

    #[inline(always)]
    fn start(&mut self, leaf: &Branch, order: Order) {
        let (blocks, conditions) = (leaf.blocks(), leaf.features.len());
        reset(&mut self.terms, order.terms(conditions) * blocks);
        reset(&mut self.by_condition, if order == Order::Pairs { conditions * blocks } else { 0 });
        self.weights.resize(blocks, Weights::default());
        self.sums.clear();
        self.sums.resize(blocks, Sums::default());
        self.failures.clear();
        for block in 0..blocks {
            let mut passed = ZEROS;
            for condition in 0..conditions {
                add(&mut passed, leaf.passes[condition * blocks + block]);
            }
            self.failures.extend(passed.map(|passed| conditions - passed as usize));
        }
    }

    /// Sets each group's weights against background rows that fail `a` conditions.
    #[inline(always)]
    fn weigh(&mut self, a: usize, conditions: usize, order: Order) {
        let mut fill = |less_a: usize, less_b: usize, factor: f64, list: fn(&mut Weights) -> &mut Lanes| {
            self.by_count.clear();
            self.by_count.resize(conditions + 1, 0.0);
            if let Some(p) = a.checked_sub(less_a) {
                let mut w = factor / (p + 1) as f64;
                for (q, entry) in self.by_count.iter_mut().skip(less_b).enumerate() {
                    *entry = w;
                    w *= (q + 1) as f64 / (p + q + 2) as f64;
                }
            }
            for (weights, failures) in self.weights.iter_mut().zip(self.failures.as_chunks::<LANES>().0) {
                *list(weights) = failures.map(|b| self.by_count[b]);
            }
        };
        fill(1, 0, 1.0, |it| &mut it.gain);
        fill(0, 1, 1.0, |it| &mut it.loss);
        if order == Order::Pairs {
            fill(2, 0, 0.5, |it| &mut it.interactions[0]);
            fill(1, 1, -0.5, |it| &mut it.interactions[1]);
            fill(0, 2, 0.5, |it| &mut it.interactions[2]);
        }
    }

    #[inline(always)]
    fn credit_own_failures(&mut self, leaf: &Branch, order: Order) {
        let blocks = leaf.blocks();
        for (block, sums) in self.sums.iter().enumerate() {
            let at = |list: usize| list * blocks + block;
            let fails = |condition: usize| choose(leaf.passes[at(condition)], [0.0, 1.0]);
            for later in 0..leaf.features.len() {
                add(
                    &mut self.terms[at(order.term(later, later))],
                    times(fails(later), scaled(sums.loss, -1.0)),
                );
                for earlier in 0..if order == Order::Pairs { later } else { 0 } {
                    let mut term = times(times(fails(earlier), fails(later)), sums.interaction);
                    add(&mut term, times(fails(earlier), self.by_condition[at(later)]));
                    add(&mut term, times(fails(later), self.by_condition[at(earlier)]));
                    add(&mut self.terms[at(order.term(earlier, later))], term);
                }
            }
        }
    }

    /// Adds the outcome times a leaf's `value` to one of the `outputs` in sums that go by term, output and group.
    #[inline(always)]
    pub fn add_to(&self, sums: &mut [Lanes], blocks: usize, (output, outputs): (usize, usize), value: f64) {
        for (terms, sums) in self.terms.chunks_exact(blocks).zip(sums.chunks_exact_mut(outputs * blocks)) {
            for (sum, &term) in sums[output * blocks..].iter_mut().zip(terms) {
                add(sum, scaled(term, value));
            }
        }
    }
}
