//! A table's rows in some order.

pub(super) struct Order(Vec<u32>);

impl Order {
    pub fn by<K: Ord>(rows: usize, key: impl Fn(usize) -> K) -> Self {
        let mut sorted: Vec<u32> = (0..rows as u32).collect();
        sorted.sort_by_key(|&row| key(row as usize));
        Self(sorted)
    }

    pub fn of<T: Copy>(&self, values: &[T]) -> Vec<T> {
        self.first(usize::MAX, values)
    }

    pub fn first<T: Copy>(&self, rows: usize, values: &[T]) -> Vec<T> {
        self.0.iter().take(rows).map(|&row| values[row as usize]).collect()
    }

    /// The values of at most so many rows, from all along the order.
    pub fn spaced<T: Copy>(&self, rows: usize, values: &[T]) -> Vec<T> {
        self.0.iter().step_by(self.0.len().div_ceil(rows)).map(|&row| values[row as usize]).collect()
    }
}
