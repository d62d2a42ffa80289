//! A table like those of fraud or claims: missing values, categories, weights and a rare class.

use std::io::Write;

use anyhow::{Result, ensure};
use shadowsel::forest::Random;

const RELEVANT: usize = 10;
const MISSING_WORDS: f64 = 0.05;
const LEVELS: f64 = 12.0;
/// The score is a sum of 16 uniform numbers, and passes this in 2% of rows.
const THRESHOLD: f64 = 10.37;
const NOISE_TERMS: usize = 6;

/// Rows are written as they are drawn, so the table is never in memory. Every tenth column is categorical.
pub fn write_csv(rows: usize, columns: usize, mut out: impl Write) -> Result<()> {
    ensure!(columns >= RELEVANT, "--columns must be at least {RELEVANT}");
    for column in 0..columns {
        write!(out, "{}{column},", if column < RELEVANT { "rel" } else { "noise" })?;
    }
    writeln!(out, "weight,y")?;
    let mut random = Random::new(0);
    for _ in 0..rows {
        let mut score: f64 = (0..NOISE_TERMS).map(|_| random.unit()).sum();
        for column in 0..columns {
            let value = random.unit();
            score += if column < RELEVANT { value } else { 0.0 };
            if random.unit() < MISSING_WORDS {
                write!(out, ",")?;
            } else if column % 10 == 9 {
                write!(out, "kind{},", (value * LEVELS) as u32)?;
            } else {
                write!(out, "0.{:04},", (value * 1e4) as u32)?;
            }
        }
        writeln!(out, "{:.2},{}", 0.5 + random.unit(), u8::from(score > THRESHOLD))?;
    }
    Ok(out.flush()?)
}
