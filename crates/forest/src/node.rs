//! A node of a growing tree, as the search for its threshold sees it.
//!
//! The search only adds up whole numbers, called amounts, on each side of a threshold. A *channel* is one
//! list of amounts whose sum is wanted: the weights of one class's rows, the residuals of a numeric target,
//! or how often each row was drawn.

/// Fractional weights and residuals are scaled to whole numbers that add up to about this. It is half the
/// range of an `i32`, which leaves room for rounding.
pub(crate) const RESOLUTION: f64 = (1 << 30) as f64;

/// A node's rows of one class, which lie together. In regression all rows are of class 0.
#[derive(Clone, Copy)]
pub(crate) struct ClassRun {
    pub class: u32,
    /// The index of its first row among the node's.
    pub start: u32,
    pub len: u32,
    pub weight: i32,
}

/// The rows that have reached a node, sorted by class and then by number.
#[derive(Clone, Copy)]
pub(crate) struct NodeRows<'a> {
    /// Each row's number in the table.
    pub numbers: &'a [u32],
    pub weights: &'a [i32],
    /// Only the classes that the node has.
    pub classes: &'a [ClassRun],
    pub total_weight: i32,
}

/// An amount for each of a node's rows from index `start` on.
#[derive(Clone, Copy)]
pub(crate) struct Channel<'a> {
    pub start: usize,
    pub amounts: &'a [i32],
    pub total: i32,
    /// Whether every amount is from 0 to 255.
    pub fits_bytes: bool,
}

/// A node that is worth a search.
pub(crate) struct Node<'a> {
    pub rows: NodeRows<'a>,
    /// Whether every weight is from 0 to 255.
    pub weights_fit_bytes: bool,
    /// In regression, each row's weight times its distance from the node's mean.
    pub residuals: Option<Channel<'a>>,
    /// How often each row was drawn, if `min_leaf` counts draws and the weights do not.
    pub draws: Option<Channel<'a>>,
    /// The least that a side may hold of the draws or, without that channel, of the weight.
    pub min_leaf: i32,
    /// Whether any column has missing values, in this node or not.
    pub has_missing: bool,
    /// The fall in loss that a score of 1 stands for, for each unit of the node's cover.
    pub score_unit: f64,
}

/// What decides the steps of scoring a threshold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct NodeKind {
    pub classes: usize,
    pub has_residuals: bool,
    pub has_draws: bool,
    pub has_missing: bool,
}

impl NodeKind {
    pub const TWO_CLASSES: Self =
        Self { classes: 2, has_residuals: false, has_draws: false, has_missing: false };
    pub const THREE_CLASSES: Self = Self { classes: 3, ..Self::TWO_CLASSES };
    pub const REGRESSION: Self = Self { classes: 1, has_residuals: true, ..Self::TWO_CLASSES };

    /// Channels are numbered in this order: one for each class, then the residuals, then the draws.
    #[inline(always)]
    pub fn channels(self) -> usize {
        self.draws_channel() + usize::from(self.has_draws)
    }

    #[inline(always)]
    pub fn residuals_channel(self) -> usize {
        self.classes
    }

    #[inline(always)]
    pub fn draws_channel(self) -> usize {
        self.classes + usize::from(self.has_residuals)
    }
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub fn kind(&self) -> NodeKind {
        NodeKind {
            classes: self.rows.classes.len(),
            has_residuals: self.residuals.is_some(),
            has_draws: self.draws.is_some(),
            has_missing: self.has_missing,
        }
    }

    /// The channel with this number, which must be below [`NodeKind::channels`].
    #[inline(always)]
    pub fn channel(&self, number: usize) -> Channel<'a> {
        if let Some(class) = self.rows.classes.get(number) {
            let start = class.start as usize;
            let amounts = &self.rows.weights[start..][..class.len as usize];
            return Channel { start, amounts, total: class.weight, fits_bytes: self.weights_fit_bytes };
        }
        match self.residuals {
            Some(residuals) if number == self.kind().residuals_channel() => residuals,
            _ => self.draws.expect("the last channel holds the draws"),
        }
    }
}
