use std::collections::{BTreeMap, HashMap};

/// The values of one column of a table.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Column {
    /// Ordered values. NaN is a missing value.
    Numbers(Vec<f64>),
    /// Unordered values.
    Categories(Labels),
}

impl Column {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Numbers(values) => values.len(),
            Self::Categories(labels) => labels.codes.len(),
        }
    }

    /// Whether this row has no value.
    pub fn is_missing(&self, row: usize) -> bool {
        match self {
            Self::Numbers(values) => values[row].is_nan(),
            Self::Categories(labels) => labels.codes[row] == Labels::MISSING,
        }
    }

    /// The given rows, in the given order.
    pub fn take(&self, rows: &[u32]) -> Self {
        match self {
            Self::Numbers(values) => Self::Numbers(rows.iter().map(|&row| values[row as usize]).collect()),
            Self::Categories(labels) => {
                let codes = rows.iter().map(|&row| labels.codes[row as usize]).collect();
                Self::Categories(Labels::from_codes(codes, labels.levels.clone()))
            }
        }
    }

    /// Reads the column as unordered values: each distinct number becomes a level.
    pub fn into_labels(self) -> Labels {
        match self {
            Self::Categories(labels) => labels,
            Self::Numbers(values) => {
                let (mut code_of, mut levels) = (BTreeMap::new(), Vec::new());
                let mut encode = |value: f64| {
                    *code_of.entry(value.to_bits()).or_insert_with(|| {
                        levels.push(value.to_string());
                        levels.len() as u32 - 1
                    })
                };
                // Adding zero makes -0 and 0 one level.
                let codes = values
                    .iter()
                    .map(|v| if v.is_nan() { Labels::MISSING } else { encode(v + 0.0) })
                    .collect();
                Labels::from_codes(codes, levels)
            }
        }
    }
}

/// A column of unordered values: a list of levels, and each row's place in that list.
///
/// Every level occurs, and levels are sorted (numbers first, by value; then text). So the same
/// values make the same `Labels`, whichever file format or data frame they came from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Labels {
    codes: Vec<u32>,
    levels: Vec<String>,
}

impl Labels {
    /// The code of a row without a value.
    pub const MISSING: u32 = u32::MAX;

    /// Labels from each row's text; `None` is a missing value.
    pub fn new<S: AsRef<str>>(cells: impl IntoIterator<Item = Option<S>>) -> Self {
        let mut code_of: HashMap<String, u32> = HashMap::new();
        let mut levels = Vec::new();
        let mut encode = |text: &str| match code_of.get(text) {
            Some(&code) => code,
            None => {
                code_of.insert(text.to_owned(), levels.len() as u32);
                levels.push(text.to_owned());
                levels.len() as u32 - 1
            }
        };
        let codes =
            cells.into_iter().map(|cell| cell.map_or(Self::MISSING, |text| encode(text.as_ref()))).collect();
        Self::from_codes(codes, levels)
    }

    /// Labels from places in `levels`. A code past the list is a missing value, and equal levels are merged.
    pub fn from_codes(mut codes: Vec<u32>, mut levels: Vec<String>) -> Self {
        let mut occurs = vec![false; levels.len()];
        for &code in &codes {
            if let Some(flag) = occurs.get_mut(code as usize) {
                *flag = true;
            }
        }
        let mut order: Vec<(f64, usize)> = (0..levels.len())
            .filter(|&level| occurs[level])
            .map(|level| (levels[level].parse().unwrap_or(f64::NAN), level))
            .collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| levels[a.1].cmp(&levels[b.1])));

        let mut renumbered = vec![Self::MISSING; levels.len()];
        let mut sorted: Vec<String> = Vec::with_capacity(order.len());
        for (_, level) in order {
            if sorted.last() != Some(&levels[level]) {
                sorted.push(std::mem::take(&mut levels[level]));
            }
            renumbered[level] = sorted.len() as u32 - 1;
        }
        for code in &mut codes {
            *code = renumbered.get(*code as usize).copied().unwrap_or(Self::MISSING);
        }
        Self { codes, levels: sorted }
    }

    /// Each row's place in [`Self::levels`], or [`Self::MISSING`].
    pub fn codes(&self) -> &[u32] {
        &self.codes
    }

    /// The distinct values.
    pub fn levels(&self) -> &[String] {
        &self.levels
    }

    /// The number of rows at each level.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.levels.len()];
        for &code in self.codes.iter().filter(|&&code| code != Self::MISSING) {
            counts[code as usize] += 1;
        }
        counts
    }
}
