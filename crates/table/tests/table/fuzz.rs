//! Seeded random input: the reader agrees with `str::parse` and the `csv` crate, and never panics.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use shadowsel_table::{Column, DecimalMark, Reader};

use crate::{fixture_path, reader, source};

const SEEDS: [&str; 4] = [
    "Title\n\n,a,b,c\n0,1.5,\"x, y\",2024-01-31 10:00\n1,-2e3,z,31/01/2024\n2,NA,Z,\nTotal,3,,\n",
    "sep=;\r\na;b;c\r\n1.234,5;12 %;yes\r\n(3);€ 5;No\r\n1,234;7 kg;?\r\n",
    "s1\ts2\ng1\t1\t2\ng2\t3\t4\n",
    "id,y\ns1,1\ns2,0\n",
];

const PIECES: [&str; 24] = [
    ",",
    ";",
    "\t",
    " ",
    "\"",
    "\"\"",
    "\n",
    "\r",
    "\r\n",
    ".",
    "-",
    "0",
    "999999999999",
    "e",
    "%",
    "é",
    "\u{a0}",
    "１",
    "\0",
    "#",
    "NA",
    "+01:00",
    "T",
    "\u{feff}",
];

type Edit = (Index, usize, Vec<u8>);

/// Each edit replaces a few bytes with a piece of syntax or with noise.
fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let piece = prop_oneof![5 => select(&PIECES[..]).prop_map(Vec::from), 1 => vec(any::<u8>(), 0..3)];
    vec((any::<Index>(), 0..6usize, piece), 1..8)
}

fn mutate(seed: &[u8], edits: Vec<Edit>) -> Vec<u8> {
    let mut bytes = seed.to_vec();
    for (at, removed, piece) in edits {
        let start = at.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + removed), piece);
    }
    bytes
}

/// Reading gives a table whose columns are all as long as it says, or a message that is safe to print.
fn assert_sound(reader: &Reader) {
    let is_printable = |text: &str| !text.contains(char::is_control);
    match reader.read() {
        Ok(table) => {
            assert!(table.rows() > 0 && table.notes().iter().all(|note| is_printable(note)));
            assert!(
                (0..table.names().len()).all(|column| table.take(column).unwrap().rows() == table.rows())
            );
        }
        Err(error) => assert!(is_printable(&error.to_string()), "{error:?}"),
    }
}

fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn numeral() -> impl Strategy<Value = String> {
    let digits =
        |most| vec(0..10u8, 1..most).prop_map(|digits| digits.iter().map(u8::to_string).collect::<String>());
    prop_oneof![
        (select(&["", "-", "+"][..]), digits(12), 0..14usize, digits(12))
            .prop_map(|(sign, whole, zeros, rest)| format!("{sign}{whole}.{}{rest}", "0".repeat(zeros))),
        (any::<i32>(), 0..19i32).prop_map(|(digits, places)| format!(
            "{:.*}",
            places as usize,
            f64::from(digits) / 10f64.powi(places)
        )),
        any::<f32>().prop_map(|float| format!("{float:?}")),
        any::<f64>().prop_map(|float| format!("{float:e}")),
        any::<i64>().prop_map(|number| (number >> (number & 63)).to_string()),
    ]
}

proptest! {
    #![proptest_config(cases(3000))]

    #[test]
    fn mutated_text_is_read_or_refused(seed in select(&SEEDS[..]), edits in edits(), options in 0..16) {
        let bytes = mutate(seed.as_bytes(), edits);
        let reader = reader(&bytes).transpose(options & 1 > 0).keep_empty_rows(options & 2 > 0);
        assert_sound(&match options >> 2 {
            0 => reader.labels(source("labels", SEEDS[3])),
            1 => crate::reader(SEEDS[2]).transpose(true).labels(source("labels", bytes)),
            _ => reader,
        });
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn numbers_have_the_bits_that_parse_gives(cells in vec(numeral(), 1..40)) {
        let text = format!("x;y\n{};0\n", cells.join(";0\n"));
        for reader in [reader(&text), reader(text.replace('.', ",")).decimal(DecimalMark::Comma)] {
            let Some(Column::Numbers(values)) = reader.read().unwrap().take(0) else { panic!("{text}") };
            prop_assert_eq!(values.len(), cells.len());
            for (value, cell) in values.iter().zip(&cells) {
                prop_assert_eq!(value.to_bits(), cell.parse::<f64>().unwrap().to_bits(), "{}", cell);
            }
        }
    }

    #[test]
    fn what_the_csv_crate_writes_comes_back_as_typed(
        rows in vec(vec(prop_oneof![numeral(), vec(select(&PIECES[..]), 0..5).prop_map(|pieces| pieces.concat())], 3), 1..8),
        style in select(&[csv::QuoteStyle::Necessary, csv::QuoteStyle::Always][..]),
    ) {
        let write = |style| {
            let mut writer = csv::WriterBuilder::new().quote_style(style).from_writer(Vec::new());
            writer.write_record(["a", "b", "c"]).unwrap();
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            writer.into_inner().unwrap()
        };
        let out = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
        let reader = reader(write(style)).delimiter(",").header_line(1).keep_empty_rows(true);
        reader.write_subset(["a", "b", "c"], &out).unwrap();
        prop_assert_eq!(std::fs::read(&out).unwrap(), write(csv::QuoteStyle::Necessary));
    }

    #[test]
    fn damaged_files_are_read_or_refused(
        name in select(&["survey-none.parquet", "survey-indexed.parquet", "survey.xlsx", "survey-utf16.tsv.gz"][..]),
        flips in vec((any::<Index>(), any::<u8>()), 1..4),
        transpose in any::<bool>(),
    ) {
        let mut bytes = std::fs::read(fixture_path(name)).unwrap();
        flips.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = *byte);
        assert_sound(&reader(bytes).transpose(transpose));
    }
}
