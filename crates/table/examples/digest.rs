//! Prints how a file is understood: each column's kind, first values and checksum.
//!
//!     cargo run -p shadowsel-table --all-features --example digest -- FILE

use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::ExitCode;

use rayon::prelude::*;
use shadowsel_table::{Column, Reader, Source, Table};

const SHOWN: usize = 6;

fn describe(table: &Table, column: usize) -> String {
    let mut checksum = DefaultHasher::new();
    let first = match table.take(column) {
        Some(Column::Numbers(values)) => {
            values.iter().fold(0u64, |sum, value| sum.rotate_left(5) ^ value.to_bits()).hash(&mut checksum);
            format!("{:?}", &values[..values.len().min(SHOWN)])
        }
        Some(Column::Categories(labels)) => {
            (labels.codes(), labels.levels()).hash(&mut checksum);
            format!("{:?}", &labels.levels()[..labels.levels().len().min(SHOWN)])
        }
        _ => String::new(),
    };
    format!("{:?} {:?} {first} {:016x}", table.names()[column], table.kind(column), checksum.finish())
}

fn main() -> ExitCode {
    let path = std::env::args_os().nth(1).unwrap_or_else(|| "-".into());
    match Source::open(path).and_then(|source| Reader::new(source).read()) {
        Ok(table) => {
            table.notes().iter().for_each(|note| eprintln!("note: {note}"));
            let lines: Vec<_> =
                (0..table.names().len()).into_par_iter().map(|at| describe(&table, at)).collect();
            println!("{} rows\n{}", table.rows(), lines.join("\n"));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
