//! The TreeSHAP kernel. Path-dependent SHAP is an integral over `t` in [0, 1] of a polynomial, so a
//! sum over Gauss-Legendre points `(t_q, w_q)` gives it exactly. For a split on feature `j`:
//!
//! ```text
//! r   = the first child's share of the cover
//! W   = the product of the cover ratios of the edges above on j
//! f_q = t_q + (1 − t_q) W       a_q = t_q / f_q       b_q = W / f_q²
//! z   = 1 − r or −r, as the row goes first or second; 0 if it left the path at an edge above on j
//! p_q = r + a_q z
//! down:  c_root = w      c_first = c p          c_second = c (1 − p)
//! up:    g_leaf = value  delta = g_first − g_second       g = g_second + p delta
//! phi_j += z Σ_q b_q c_q delta_q
//! ```
//!
//! `p` and `c` stay in [0, 1], so nothing cancels however deep the tree. No row branches, so rows
//! sit in SIMD lanes. `c` is a stack by depth and `g` a stack of finished subtrees.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::number::Number;
use crate::program::{Action, Program};
use crate::route::{Cells, Turns};

type Vector<T, S> = <T as fearless_simd::SimdFloatElement>::Native<S>;

/// The stacks `c` and `g`, reused from tree to tree. `WAYS` vectors of rows are worked on side by
/// side, and share the cost of reading a step.
pub(crate) struct Stacks<T: Number, S: Simd, const WAYS: usize> {
    c: Vec<[Vector<T, S>; WAYS]>,
    g: Vec<[Vector<T, S>; WAYS]>,
}

impl<T: Number, S: Simd, const WAYS: usize> Stacks<T, S, WAYS> {
    /// The rows that one call of [`Self::add_tree`] works on.
    pub const ROWS: usize = WAYS * Vector::<T, S>::LEN;

    pub fn new() -> Self {
        Self { c: Vec::new(), g: Vec::new() }
    }

    /// Adds the tree's `wanted` outputs, for [`Self::ROWS`] rows, to `phi`. That has an entry for each slot and
    /// each of `all_outputs`, which are numbered as the ensemble's.
    #[inline(always)]
    pub fn add_tree(
        &mut self,
        simd: S,
        (program, wanted): (&Program<T>, Range<usize>),
        turns: &[Turns],
        first_row: usize,
        phi: &mut [Cells<T>],
        all_outputs: &Range<usize>,
    ) {
        let lanes = Vector::<T, S>::LEN;
        let (points, outputs) = (program.weights.len(), program.outputs);
        let zero = Vector::<T, S>::splat(simd, T::default());
        let one = Vector::<T, S>::splat(simd, T::from(true));
        let tiny = Vector::<T, S>::splat(simd, T::TINY);
        // A macro, since a closure might not be inlined and would then lose the instruction set.
        macro_rules! each {
            ($way:ident => $value:expr) => {{
                let mut ways = [zero; WAYS];
                for $way in 0..WAYS {
                    ways[$way] = $value;
                }
                ways
            }};
        }
        let subtree = points * wanted.len();
        self.c.resize(self.c.len().max(program.levels * points), [zero; WAYS]);
        self.g.resize(self.g.len().max(program.levels * subtree), [zero; WAYS]);
        let (c_stack, g_stack) = (self.c.as_mut_slice(), self.g.as_mut_slice());
        for (c, &w) in c_stack.iter_mut().zip(&program.weights) {
            *c = [Vector::<T, S>::splat(simd, w); WAYS];
        }

        let mut g_end = 0;
        for step in &program.steps {
            let r = Vector::<T, S>::splat(simd, step.r);
            let turn = turns[step.test as usize];
            let z = each!(way => {
                let shift = first_row + way * lanes;
                let first = <Vector<T, S> as SimdBase<S>>::Mask::from_bitmask(simd, turn.first >> shift);
                let second = <Vector<T, S> as SimdBase<S>>::Mask::from_bitmask(simd, turn.second >> shift);
                first.select(one - r, second.select(zero - r, zero))
            });
            let constants = &program.constants[step.constants as usize..][..points];
            let (c_here, c_below) = c_stack[step.depth as usize * points..].split_at_mut(points);

            if matches!(step.action, Action::EnterFirst | Action::EnterSecond) {
                let is_first = step.action == Action::EnterFirst;
                let (r, z) = if is_first { (r, z) } else { (one - r, each!(way => zero - z[way])) };
                for ((below, c), &[a, _]) in c_below[..points].iter_mut().zip(&*c_here).zip(constants) {
                    *below = each!(way => c[way].mul_add_precise(z[way].mul_add_precise(a, r), tiny));
                }
                continue;
            }

            match step.action {
                Action::JoinLeaves => g_end += subtree,
                Action::JoinInner => g_end -= subtree,
                _ => {}
            }
            let (g_here, g_above) = g_stack[g_end - subtree..].split_at_mut(subtree);
            let leaves = &program.values[step.values as usize..];
            for (index, output) in wanted.clone().enumerate() {
                let g = &mut g_here[index * points..][..points];
                let mut sum = [zero; WAYS];
                macro_rules! join {
                    ($q:ident, $way:ident => $g_first:expr, $g_second:expr) => {
                        for $q in 0..points {
                            let [a, b] = constants[$q];
                            let second = each!($way => $g_second);
                            let delta = each!($way => $g_first - second[$way]);
                            sum = each!(way => (c_here[$q][way] * b).mul_add_precise(delta[way], sum[way]));
                            g[$q] = each!(way => z[way].mul_add_precise(a, r).mul_add_precise(delta[way], second[way]));
                        }
                    };
                }
                match step.action {
                    Action::JoinLeaves => {
                        let first = Vector::<T, S>::splat(simd, leaves[output]);
                        let second = Vector::<T, S>::splat(simd, leaves[outputs + output]);
                        join!(q, way => first, second);
                    }
                    Action::JoinWithLeaf => {
                        let second = Vector::<T, S>::splat(simd, leaves[output]);
                        join!(q, way => g[q][way], second);
                    }
                    _ => {
                        let second = &g_above[index * points..][..points];
                        join!(q, way => g[q][way], second[q][way]);
                    }
                }
                let entry = program.first_output + output - all_outputs.start;
                let phi = &mut phi[step.slot as usize * all_outputs.len() + entry].0;
                for (way, phi) in phi[first_row..][..Self::ROWS].chunks_exact_mut(lanes).enumerate() {
                    z[way].mul_add_precise(sum[way], Vector::<T, S>::from_slice(simd, phi)).store_slice(phi);
                }
            }
        }
    }
}
