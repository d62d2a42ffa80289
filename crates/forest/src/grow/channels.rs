//! Decides whether a node is worth a search, and works out the channels that it has besides its weights.

use super::input::{Bag, Response};
use crate::growth::Growth;
use crate::node::{Channel, Node, NodeRows, RESOLUTION};

/// The buffers behind the channels of the node that is being split.
#[derive(Default)]
pub(super) struct Channels {
    residuals: Vec<i32>,
    /// Limits such as `min_leaf` count draws. Without weights in the table, a row's weight is its number of
    /// draws already, so draws are kept apart only when there are both weights and limits.
    draws: Option<Draws>,
    draws_fit_bytes: bool,
    weights_fit_bytes: bool,
    min_leaf: i32,
    has_missing: bool,
}

/// How often rows were drawn into the bag.
#[derive(Default)]
struct Draws {
    /// For each row of the table. Those that are not in the bag are never read.
    in_table: Vec<i32>,
    /// For each row of the node.
    in_node: Vec<i32>,
}

impl Channels {
    pub fn start_tree(&mut self, bag: Bag, growth: &Growth, has_missing: bool) {
        self.draws_fit_bytes = bag.counts.iter().max().is_none_or(|&most| most <= u8::MAX.into());
        self.weights_fit_bytes = self.draws_fit_bytes && bag.weights.is_none();
        self.min_leaf = growth.min_leaf.min(RESOLUTION as usize) as i32;
        self.has_missing = has_missing;
        self.residuals.resize(bag.rows.len(), 0);
        self.draws = bag.weights.filter(|_| growth.limits_rows()).map(|weights| {
            let mut draws = self.draws.take().unwrap_or_default();
            draws.in_table.resize(weights.len(), 0);
            draws.in_node.resize(bag.rows.len(), 0);
            bag.drawn().for_each(|drawn| draws.in_table[drawn.row as usize] = drawn.count as i32);
            draws
        });
    }

    /// The node of these rows, unless they are pure or too few to split.
    #[inline(always)]
    pub fn prepare<'a>(
        &'a mut self,
        rows: NodeRows<'a>,
        response: Response,
        growth: &Growth,
    ) -> Option<Node<'a>> {
        let is_plainly_pure = match response {
            Response::Classes { .. } => rows.classes.len() == 1,
            Response::Numbers(_) => rows.numbers.len() == 1,
        };
        if is_plainly_pure {
            return None;
        }
        let draws = self.draws.as_mut().map(|draws| draws.channel(rows, self.draws_fit_bytes));
        let size = draws.map_or(rows.total_weight, |draws| draws.total);
        if (size as usize) < growth.fewest_rows_to_split() {
            return None;
        }
        let (residuals, score_unit) = match response {
            // The search scores only one of two classes; the other adds as much again.
            Response::Classes { .. } if rows.classes.len() == 2 => (None, 2.0),
            Response::Classes { .. } => (None, 1.0),
            Response::Numbers(y) => {
                let (channel, unit) = residuals(rows, y, &mut self.residuals)?;
                (Some(channel), unit.powi(2))
            }
        };
        let Self { weights_fit_bytes, min_leaf, has_missing, .. } = *self;
        Some(Node { rows, weights_fit_bytes, residuals, draws, min_leaf, has_missing, score_unit })
    }
}

impl Draws {
    #[inline(always)]
    fn channel(&mut self, rows: NodeRows, fits_bytes: bool) -> Channel<'_> {
        let amounts = &mut self.in_node[..rows.numbers.len()];
        amounts.iter_mut().zip(rows.numbers).for_each(|(count, &row)| *count = self.in_table[row as usize]);
        Channel { start: 0, total: amounts.iter().sum(), amounts, fits_bytes }
    }
}

/// The rows' weighted residuals as whole numbers, and the size of one such unit, unless all are 0.
#[inline(always)]
fn residuals<'a>(rows: NodeRows, y: &[f64], buffer: &'a mut [i32]) -> Option<(Channel<'a>, f64)> {
    // Measured from one of the node's own values, so that equal values give exactly zero.
    let origin = y[rows.numbers[0] as usize];
    let values =
        || rows.numbers.iter().zip(rows.weights).map(|(&row, &w)| (f64::from(w), y[row as usize] - origin));
    let (sum, absolute_sum) =
        values().fold((0.0, 0.0), |(sum, absolute), (w, y)| (sum + w * y, absolute + w * y.abs()));
    let mean = sum / f64::from(rows.total_weight);
    // This bounds the sum of the residuals' sizes, and so every sum of some of them.
    let unit = (absolute_sum + sum.abs()) / RESOLUTION;
    if !unit.is_normal() {
        return None;
    }
    let amounts = &mut buffer[..rows.numbers.len()];
    let (per_unit, mut total) = (1.0 / unit, 0);
    for (residual, (w, y)) in amounts.iter_mut().zip(values()) {
        *residual = (w * (y - mean) * per_unit) as i32;
        total += *residual;
    }
    Some((Channel { start: 0, amounts, total, fits_bytes: false }, unit))
}
