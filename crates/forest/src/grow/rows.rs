//! The rows of a growing tree. Each node owns a range of one buffer, sorted by class and then by row.

use std::ops::Range;

use shadowsel_core::Codes;

use super::Growth;
use crate::layout::{Cut, Layout};
use crate::search::{Channel, Node};

/// Fractional weights and residuals are scaled to whole numbers that add up to about this.
const RESOLUTION: f64 = (1 << 30) as f64;

/// What a tree predicts, for every row of the table.
#[derive(Clone, Copy)]
pub(crate) enum Response<'a> {
    Classes { labels: &'a [u32], count: usize },
    Numbers(&'a [f64]),
}

impl Response<'_> {
    pub fn outputs(self) -> usize {
        match self {
            Self::Classes { count, .. } if count > 2 => count,
            _ => 1,
        }
    }
}

/// The rows drawn for a tree and how often each was, with the weight of every row of the table.
#[derive(Clone, Copy)]
pub(crate) struct Bag<'a> {
    pub rows: &'a [u32],
    pub counts: &'a [u32],
    pub weights: Option<&'a [f64]>,
}

/// A node's rows of one class. In regression all rows are of class 0.
#[derive(Clone, Copy)]
struct Run {
    class: u32,
    rows: u32,
    weight: i32,
}

pub(super) struct Span {
    rows: Range<usize>,
    runs: Range<usize>,
    weight: i32,
}

#[derive(Default)]
pub(super) struct Rows {
    rows: Vec<u32>,
    /// Three parts as long as `rows`: each row's weight, and the prepared node's residuals and counts.
    amounts: Vec<i32>,
    runs: Vec<Run>,
    /// The weight that one unit of `amounts` stands for.
    weight_unit: f64,
    /// How often each row of the table was drawn. Empty when weights tell as much, or no limit asks.
    draws: Vec<i32>,
    counts_fit_bytes: bool,
    is_weighted: bool,
    channels: Vec<Channel>,
    weighing: usize,
    min_leaf: i32,
    spilled: Vec<(u32, i32)>,
    spilled_runs: Vec<Run>,
    codes: Vec<u8>,
}

impl Rows {
    pub fn start_tree(&mut self, response: Response, bag: Bag, growth: &Growth) -> Span {
        let weight_of = |row: u32, count: u32| {
            bag.weights.map_or(1.0, |weights| weights[row as usize]) * f64::from(count)
        };
        let drawn = || {
            bag.rows
                .iter()
                .copied()
                .zip(bag.counts.iter().copied())
                .filter(|&(row, count)| weight_of(row, count) > 0.0)
        };
        self.weight_unit = match bag.weights {
            Some(_) => drawn().map(|(row, count)| weight_of(row, count) / RESOLUTION).sum(),
            None => 1.0,
        };
        self.counts_fit_bytes = bag.counts.iter().max().is_none_or(|&most| most <= u8::MAX.into());
        self.is_weighted = bag.weights.is_some();
        self.draws.clear();
        if let Some(weights) = bag.weights.filter(|_| growth.min_leaf > 1 || growth.min_split > 2) {
            self.draws.resize(weights.len(), 0);
            drawn().for_each(|(row, count)| self.draws[row as usize] = count as i32);
        }
        self.min_leaf = growth.min_leaf.min(RESOLUTION as usize) as i32;

        let (labels, classes) = match response {
            Response::Classes { labels, count } => (labels, count),
            Response::Numbers(_) => (&[][..], 1),
        };
        let class_of = |row: u32| labels.get(row as usize).map_or(0, |&class| class as usize);
        self.runs.clear();
        self.runs.extend((0..classes as u32).map(|class| Run { class, rows: 0, weight: 0 }));
        drawn().for_each(|(row, _)| self.runs[class_of(row)].rows += 1);
        let mut length = 0;
        let mut next: Vec<usize> = (self.runs.iter())
            .map(|run| {
                length += run.rows as usize;
                length - run.rows as usize
            })
            .collect();

        self.rows.resize(length, 0);
        self.amounts.resize(3 * length, 0);
        self.spilled.resize(length, (0, 0));
        self.codes.resize(length, 0);
        let per_unit = 1.0 / self.weight_unit;
        for (row, count) in drawn() {
            let class = class_of(row);
            let weight = ((weight_of(row, count) * per_unit + 0.5) as i32).max(1);
            (self.rows[next[class]], self.amounts[next[class]]) = (row, weight);
            self.runs[class].weight += weight;
            next[class] += 1;
        }
        self.runs.retain(|run| run.rows > 0);
        Span {
            rows: 0..length,
            runs: 0..self.runs.len(),
            weight: self.runs.iter().map(|run| run.weight).sum(),
        }
    }

    pub fn cover(&self, span: &Span) -> f64 {
        f64::from(span.weight) * self.weight_unit
    }

    /// Lays out a node's channels, unless it is pure or too small to split. Returns the gain that a score of 1 means.
    #[inline(always)]
    pub fn prepare(&mut self, span: &Span, response: Response, growth: &Growth) -> Option<f64> {
        let (length, start, rows) = (self.rows.len(), span.rows.start, span.rows.len());
        let mut size = span.weight;
        if !self.draws.is_empty() {
            let counts = &mut self.amounts[2 * length..][..rows];
            counts
                .iter_mut()
                .zip(&self.rows[start..])
                .for_each(|(count, &row)| *count = self.draws[row as usize]);
            size = counts.iter().sum();
        }
        if (size as usize) < growth.min_split.max(growth.min_leaf.saturating_mul(2)) {
            return None;
        }

        self.channels.clear();
        let mut first_row = 0;
        for run in &self.runs[span.runs.clone()] {
            self.channels.push(Channel {
                first_row,
                rows: run.rows as usize,
                first_amount: start + first_row,
                total: run.weight,
                fits_bytes: self.counts_fit_bytes && !self.is_weighted,
            });
            first_row += run.rows as usize;
        }
        self.weighing = self.channels.len();
        let score_unit = match response {
            Response::Classes { .. } if self.weighing == 1 => return None,
            // The search scores only one of two classes; the other adds as much again.
            Response::Classes { .. } if self.weighing == 2 => 2.0,
            Response::Classes { .. } => 1.0,
            Response::Numbers(y) => self.push_residuals(span, y)?.powi(2),
        };
        if !self.draws.is_empty() {
            self.channels.push(Channel {
                first_row: 0,
                rows,
                first_amount: 2 * length,
                total: size,
                fits_bytes: self.counts_fit_bytes,
            });
        }
        Some(score_unit * self.cover(span))
    }

    /// Returns the weighted residual that one unit of the new channel stands for, unless all residuals are 0.
    #[inline(always)]
    fn push_residuals(&mut self, span: &Span, y: &[f64]) -> Option<f64> {
        let length = self.rows.len();
        let rows = &self.rows[span.rows.clone()];
        let (weights, residuals) = self.amounts.split_at_mut(length);
        // Measured from one of the node's own values, so that equal values give exactly zero.
        let origin = y[rows[0] as usize];
        let values = || {
            rows.iter()
                .zip(&weights[span.rows.clone()])
                .map(|(&row, &w)| (f64::from(w), y[row as usize] - origin))
        };
        let (sum, absolute_sum) =
            values().fold((0.0, 0.0), |(sum, absolute), (w, y)| (sum + w * y, absolute + w * y.abs()));
        let mean = sum / f64::from(span.weight);
        // This bounds the sum of the residuals' sizes, and so every sum of some of them.
        let unit = (absolute_sum + sum.abs()) / RESOLUTION;
        if !unit.is_normal() {
            return None;
        }
        let (per_unit, mut total) = (1.0 / unit, 0);
        for (residual, (w, y)) in residuals.iter_mut().zip(values()) {
            *residual = (w * (y - mean) * per_unit) as i32;
            total += *residual;
        }
        self.channels.push(Channel {
            first_row: 0,
            rows: rows.len(),
            first_amount: length,
            total,
            fits_bytes: false,
        });
        Some(unit)
    }

    /// The rows and channels of the node that was prepared last.
    #[inline(always)]
    pub fn prepared(&self, span: &Span, has_gaps: bool) -> (&[u32], Node<'_>) {
        let node = Node {
            amounts: &self.amounts,
            channels: &self.channels,
            scored: self.channels.len() - usize::from(!self.draws.is_empty()),
            weighing: self.weighing,
            weight: span.weight,
            min_leaf: self.min_leaf,
            has_gaps,
        };
        (&self.rows[span.rows.clone()], node)
    }

    /// Moves the rows that go left to the front, in order, and settles where the cut sends values that the node has not seen.
    #[inline(always)]
    pub fn partition(&mut self, span: &Span, layout: &Layout, cut: &mut Cut, centre: bool) -> [Span; 2] {
        let (tile, lane) = (layout.tiles[cut.tile].rows.as_slice(), cut.lane % crate::layout::LANES);
        let rows = &mut self.rows[span.rows.clone()];
        let weights = &mut self.amounts[span.rows.clone()];
        let (spilled, codes) = (&mut self.spilled[..rows.len()], &mut self.codes[..rows.len()]);
        codes.iter_mut().zip(&*rows).for_each(|(code, &row)| *code = tile[row as usize][lane]);

        // Taking 1 away wraps a gap round to the top, so that it goes right.
        let shift = u8::from(!cut.gaps_go_left);
        let first_run = self.runs.len();
        self.spilled_runs.clear();
        let (mut read, mut kept, mut left_weight) = (0, 0, 0);
        for index in span.runs.clone() {
            let (run, kept_before, mut weight) = (self.runs[index], kept, 0);
            for place in read..read + run.rows as usize {
                let goes_left = codes[place].wrapping_sub(shift) <= cut.threshold - shift;
                let item = (rows[place], weights[place]);
                (rows[kept], weights[kept]) = item;
                spilled[place - kept] = item;
                kept += usize::from(goes_left);
                weight += item.1 * i32::from(goes_left);
            }
            read += run.rows as usize;
            left_weight += weight;
            let left = Run { rows: (kept - kept_before) as u32, weight, ..run };
            let right = Run { rows: run.rows - left.rows, weight: run.weight - weight, ..run };
            self.runs.extend((left.rows > 0).then_some(left));
            self.spilled_runs.extend((right.rows > 0).then_some(right));
        }
        for ((row, weight), &item) in rows[kept..].iter_mut().zip(&mut weights[kept..]).zip(&*spilled) {
            (*row, *weight) = item;
        }
        let first_right_run = self.runs.len();
        self.runs.extend_from_slice(&self.spilled_runs);

        let right_weight = span.weight - left_weight;
        if !(layout.has_gaps && codes.contains(&Codes::GAP)) {
            cut.gaps_go_left = left_weight >= right_weight;
        }
        if centre && cut.threshold > 0 {
            let unseen =
                codes.iter().map(|code| code.wrapping_sub(cut.threshold).wrapping_sub(1)).min().unwrap_or(0);
            if unseen < u8::MAX - cut.threshold {
                cut.threshold += unseen / 2;
            }
        }
        let middle = span.rows.start + kept;
        [
            Span { rows: span.rows.start..middle, runs: first_run..first_right_run, weight: left_weight },
            Span {
                rows: middle..span.rows.end,
                runs: first_right_run..self.runs.len(),
                weight: right_weight,
            },
        ]
    }

    #[inline(always)]
    pub fn push_leaf_values(&self, span: &Span, response: Response, growth: &Growth, values: &mut Vec<f64>) {
        let scale = growth.leaf_scale / (f64::from(span.weight) + growth.l2 / self.weight_unit);
        let Response::Numbers(y) = response else {
            let (first, outputs) = (values.len(), response.outputs());
            values.resize(first + outputs, 0.0);
            for run in &self.runs[span.runs.clone()] {
                // With two classes, the one output is the share of the second.
                if let Some(output) = (run.class as usize).checked_sub(usize::from(outputs == 1)) {
                    values[first + output] = f64::from(run.weight) * scale;
                }
            }
            return;
        };
        let rows = self.rows[span.rows.clone()].iter().zip(&self.amounts[span.rows.clone()]);
        values.push(rows.map(|(&row, &weight)| f64::from(weight) * scale * y[row as usize]).sum());
    }
}
