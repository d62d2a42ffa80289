use shadowsel_core::Codes;

use crate::ranks::{mid_rank_share, normal_quantile};

/// Enough to see a U or a bump. More would only add degrees of freedom.
const RANGES: usize = 5;

/// What a column's two tests make of each code. Both lists run to its highest code, which stands for any higher.
#[derive(Debug, Clone)]
pub(super) struct Contrasts {
    /// The code's normal score among the values that are present. It is 0 for a missing value, and for every level.
    pub trend: Vec<f32>,
    /// The code's range or level. Missing values have the first to themselves.
    pub bin: Vec<u8>,
}

impl Contrasts {
    pub fn new(codes: &Codes) -> Self {
        let counts = codes.counts();
        let highest = counts.iter().rposition(|&count| count > 0).unwrap_or(0);
        let counts: Vec<f64> = counts[..=highest].iter().map(|&count| count as f64).collect();
        if codes.is_categorical() {
            return Self {
                trend: vec![0.0; counts.len()],
                bin: (0..counts.len()).map(|code| code as u8).collect(),
            };
        }
        let values = &counts[1..];
        let present: f64 = values.iter().sum();
        let has_few_values = values.iter().filter(|&&count| count > 0.0).count() <= RANGES;
        let mut contrasts = Self { trend: vec![0.0], bin: vec![0] };
        let (mut below, mut values_below) = (0.0, 0);
        for &count in values {
            let share = mid_rank_share(below, count, present);
            contrasts.trend.push(normal_quantile(share) as f32);
            contrasts
                .bin
                .push(1 + if has_few_values { values_below } else { (share * RANGES as f64) as usize } as u8);
            below += count;
            values_below += usize::from(count > 0.0);
        }
        contrasts
    }

    pub fn codes(&self) -> usize {
        self.bin.len()
    }

    pub fn bins(&self) -> usize {
        self.bin.last().map_or(0, |&last| usize::from(last) + 1)
    }
}
