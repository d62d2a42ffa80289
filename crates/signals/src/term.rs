//! One coefficient of a regression.

use std::sync::Arc;

use crate::variable::{Shape, Variable};

/// A product of functions, each of one column.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Term(pub Vec<(usize, Shape)>);

impl Term {
    pub fn of(column: usize, shape: &Shape) -> Self {
        Self(vec![(column, Arc::clone(shape))])
    }

    pub fn reads(&self, column: usize) -> bool {
        self.0.iter().any(|factor| factor.0 == column)
    }

    pub fn times(&self, other: &Self) -> Self {
        Self([&self.0[..], &other.0].concat())
    }

    pub fn values(&self, variables: &[Variable]) -> Vec<f64> {
        let mut values = vec![1.0; variables[0].cells.len()];
        for (column, shape) in &self.0 {
            let cells = values.iter_mut().zip(&variables[*column].cells);
            cells.for_each(|(value, &code)| *value *= shape[usize::from(code)]);
        }
        values
    }
}
