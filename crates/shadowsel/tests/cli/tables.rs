//! Seeded tables.

use std::fmt;

use shadowsel_core::derive_seed;

/// A uniform number from 0 to 1, with four decimals.
pub fn uniform(stream: u64, row: usize) -> f64 {
    (derive_seed(derive_seed(7, stream), row as u64) % 10_000) as f64 / 10_000.0
}

/// A table that displays as CSV.
#[derive(Clone)]
pub struct Table {
    rows: usize,
    columns: Vec<(String, Vec<String>)>,
}

impl Table {
    pub fn new(rows: usize) -> Self {
        Self { rows, columns: Vec::new() }
    }

    /// Columns `a` and `b`, which make `y`, and three of noise.
    pub fn plain() -> Self {
        Self::new(200)
            .with("a", |row| uniform(0, row))
            .with("b", |row| uniform(1, row))
            .noise(3)
            .with("y", signal)
    }

    /// Adds a column, or replaces the one of that name.
    pub fn with<T: ToString>(mut self, name: &str, cell: impl FnMut(usize) -> T) -> Self {
        let cells = (0..self.rows).map(cell).map(|cell| cell.to_string()).collect();
        match self.columns.iter_mut().find(|column| column.0 == name) {
            Some(column) => column.1 = cells,
            None => self.columns.push((name.to_owned(), cells)),
        }
        self
    }

    /// Adds `n0`, `n1` and so on.
    pub fn noise(mut self, columns: u64) -> Self {
        let cells = |column| (0..self.rows).map(|row| uniform(100 + column, row).to_string()).collect();
        let noise: Vec<_> = (0..columns).map(|column| (format!("n{column}"), cells(column))).collect();
        self.columns.extend(noise);
        self
    }

    pub fn cell(mut self, name: &str, row: usize, text: &str) -> Self {
        self.columns.iter_mut().find(|column| column.0 == name).unwrap().1[row] = text.to_owned();
        self
    }

    pub fn rename(mut self, old: &str, new: &str) -> Self {
        self.columns.iter_mut().find(|column| column.0 == old).unwrap().0 = new.to_owned();
        self
    }

    /// These rows, in this order.
    pub fn rows(self, rows: impl Iterator<Item = usize> + Clone) -> Self {
        let take = |(name, cells): (String, Vec<String>)| {
            (name, rows.clone().map(|row| cells[row].clone()).collect())
        };
        Self { columns: self.columns.into_iter().map(take).collect(), rows: rows.count() }
    }

    /// A line for each column.
    pub fn transposed(&self) -> String {
        self.columns.iter().map(|(name, cells)| format!("{name},{}\n", cells.join(","))).collect()
    }
}

/// The target of [`Table::plain`].
pub fn signal(row: usize) -> f64 {
    ((uniform(0, row) + uniform(1, row)) * 1e4).round() / 1e4
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let quoted = |text: &String| match text.contains([',', '"']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.clone(),
        };
        writeln!(
            out,
            "{}",
            self.columns.iter().map(|column| quoted(&column.0)).collect::<Vec<_>>().join(",")
        )?;
        (0..self.rows).try_for_each(|row| {
            writeln!(
                out,
                "{}",
                self.columns.iter().map(|column| quoted(&column.1[row])).collect::<Vec<_>>().join(",")
            )
        })
    }
}
