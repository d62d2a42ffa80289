//! The rows of a growing tree. Each node owns a range of one buffer, sorted by class and then by row.
//! Splitting a node rearranges its range into those of its children, as quicksort does.

use std::ops::Range;

use super::input::{Bag, Response};
use crate::cut::Cut;
use crate::growth::Growth;
use crate::node::{ClassRun, NodeRows, RESOLUTION};

/// Where a node's part of [`Rows`] lies.
pub(super) struct Span {
    rows: Range<usize>,
    classes: Range<usize>,
    pub weight: i32,
}

#[derive(Default)]
pub(super) struct Rows {
    /// Each row's number in the table.
    numbers: Vec<u32>,
    /// Each row's weight, in multiples of `weight_unit`.
    weights: Vec<i32>,
    /// 1 if the table has no weights, so that a row's weight is how often it was drawn.
    weight_unit: f64,
    /// The class runs of every node so far.
    classes: Vec<ClassRun>,
    /// The numbers and weights of the rows that go right, while a partition moves the others up.
    right_rows: Vec<(u32, i32)>,
    right_classes: Vec<ClassRun>,
}

impl Rows {
    /// Takes in a bag's rows, sorted by class, and returns the root.
    pub fn start_tree(&mut self, response: Response, bag: Bag) -> Span {
        self.weight_unit = match bag.weights {
            Some(_) => bag.drawn().map(|drawn| drawn.weight / RESOLUTION).sum(),
            None => 1.0,
        };
        let (labels, class_count) = match response {
            Response::Classes { labels, count } => (Some(labels), count),
            Response::Numbers(_) => (None, 1),
        };
        let class_of = |row: u32| labels.map_or(0, |labels| labels[row as usize] as usize);

        // A counting sort: the classes' sizes give their starts, and then each fills up from its start.
        self.classes.clear();
        self.classes.extend((0..class_count as u32).map(|class| ClassRun {
            class,
            start: 0,
            len: 0,
            weight: 0,
        }));
        bag.drawn().for_each(|drawn| self.classes[class_of(drawn.row)].len += 1);
        let mut length = 0;
        for run in &mut self.classes {
            run.start = length as u32;
            length += std::mem::take(&mut run.len) as usize;
        }
        self.numbers.resize(length, 0);
        self.weights.resize(length, 0);
        self.right_rows.resize(length, (0, 0));
        let per_unit = 1.0 / self.weight_unit;
        for drawn in bag.drawn() {
            let run = &mut self.classes[class_of(drawn.row)];
            // Rounded, but never to 0, so that no side of a split is without weight.
            let weight = ((drawn.weight * per_unit + 0.5) as i32).max(1);
            let index = (run.start + run.len) as usize;
            (self.numbers[index], self.weights[index]) = (drawn.row, weight);
            run.len += 1;
            run.weight += weight;
        }
        self.classes.retain(|run| run.len > 0);
        let weight = self.classes.iter().map(|run| run.weight).sum();
        Span { rows: 0..length, classes: 0..self.classes.len(), weight }
    }

    /// A node's weight, on the table's own scale.
    pub fn cover(&self, span: &Span) -> f64 {
        f64::from(span.weight) * self.weight_unit
    }

    #[inline(always)]
    pub fn of(&self, span: &Span) -> NodeRows<'_> {
        NodeRows {
            numbers: &self.numbers[span.rows.clone()],
            weights: &self.weights[span.rows.clone()],
            classes: &self.classes[span.classes.clone()],
            total_weight: span.weight,
        }
    }

    /// Moves the rows that go left to the front, keeping the order on both sides, and returns the left and
    /// the right child. `codes` holds the cut's column for each of the node's rows.
    #[inline(never)]
    pub fn partition(&mut self, span: &Span, codes: &[u8], cut: Cut) -> [Span; 2] {
        let numbers = &mut self.numbers[span.rows.clone()];
        let weights = &mut self.weights[span.rows.clone()];
        let (right_rows, codes) = (&mut self.right_rows[..numbers.len()], &codes[..numbers.len()]);

        let first_left_class = self.classes.len();
        self.right_classes.clear();
        let (mut left_rows, mut left_weight) = (0, 0);
        for run in span.classes.clone() {
            let (run, left_start, mut weight) = (self.classes[run], left_rows as u32, 0);
            for index in run.start as usize..run.start as usize + run.len as usize {
                // Writing the row to both sides spares a branch. The next row overwrites the wrong copy.
                let goes_left = cut.goes_left(codes[index]);
                let (number, row_weight) = (numbers[index], weights[index]);
                (numbers[left_rows], weights[left_rows]) = (number, row_weight);
                right_rows[index - left_rows] = (number, row_weight);
                left_rows += usize::from(goes_left);
                weight += row_weight * i32::from(goes_left);
            }
            left_weight += weight;
            let left = ClassRun { start: left_start, len: left_rows as u32 - left_start, weight, ..run };
            let right = ClassRun {
                start: run.start - left.start,
                len: run.len - left.len,
                weight: run.weight - weight,
                ..run
            };
            self.classes.extend((left.len > 0).then_some(left));
            self.right_classes.extend((right.len > 0).then_some(right));
        }
        let vacated = numbers[left_rows..].iter_mut().zip(&mut weights[left_rows..]);
        for ((number, weight), &row) in vacated.zip(&*right_rows) {
            (*number, *weight) = row;
        }
        let first_right_class = self.classes.len();
        self.classes.extend_from_slice(&self.right_classes);

        let middle = span.rows.start + left_rows;
        [
            Span {
                rows: span.rows.start..middle,
                classes: first_left_class..first_right_class,
                weight: left_weight,
            },
            Span {
                rows: middle..span.rows.end,
                classes: first_right_class..self.classes.len(),
                weight: span.weight - left_weight,
            },
        ]
    }

    /// Appends a leaf's value for each output: the weighted mean, or the shares of the classes.
    #[inline(always)]
    pub fn push_leaf_values(&self, span: &Span, response: Response, growth: &Growth, values: &mut Vec<f64>) {
        let scale = growth.leaf_scale / (f64::from(span.weight) + growth.l2 / self.weight_unit);
        let Response::Numbers(y) = response else {
            let (first, outputs) = (values.len(), response.outputs());
            values.resize(first + outputs, 0.0);
            for run in &self.classes[span.classes.clone()] {
                // With two classes, the one output is the share of the second.
                if let Some(output) = (run.class as usize).checked_sub(usize::from(outputs == 1)) {
                    values[first + output] = f64::from(run.weight) * scale;
                }
            }
            return;
        };
        let rows = self.numbers[span.rows.clone()].iter().zip(&self.weights[span.rows.clone()]);
        values.push(rows.map(|(&row, &weight)| f64::from(weight) * scale * y[row as usize]).sum());
    }
}
