//! What one tree is fitted on, besides the columns.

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

/// A row of a bag.
pub(super) struct Drawn {
    pub row: u32,
    pub count: u32,
    /// The row's own weight times `count`.
    pub weight: f64,
}

impl Bag<'_> {
    /// The rows that the tree learns from, which are those of positive weight.
    pub(super) fn drawn(self) -> impl Iterator<Item = Drawn> {
        let drawn = move |(&row, &count): (&u32, &u32)| {
            let weight = self.weights.map_or(1.0, |weights| weights[row as usize]) * f64::from(count);
            Drawn { row, count, weight }
        };
        self.rows.iter().zip(self.counts).map(drawn).filter(|drawn| drawn.weight > 0.0)
    }
}
