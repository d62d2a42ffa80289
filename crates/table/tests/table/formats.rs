//! Files written by pandas, pyarrow and openpyxl; `fixtures/make.py` holds their values.

use crate::{fixture, fixture_path, reader, show};

pub const SURVEY: &str = "when: Date 1705276800|1706963400|_|-86400
price: Number 1234.5|-0.1|_|0.3333333333333333
count: Number 1200|3|5000000000|-7
ok: Boolean 1|0|1|0
größe: Text S|_|XL, tall|S
site: Text New York|New York|Oslo|Oslo";

#[cfg(any(feature = "parquet", feature = "xlsx"))]
const GENES: &str = "TP53: Number 1.5|0.1\nMYC: Number 2|_";

#[track_caller]
fn assert_survey(name: &str) {
    assert_eq!(show(&fixture(name)), SURVEY, "{name}");
    assert_eq!(show(&reader(std::fs::read(fixture_path(name)).unwrap())), SURVEY, "{name} as a stream");
}

#[test]
fn text_files() {
    ["survey.csv", "survey-german.csv", "survey-utf16.tsv.gz"].into_iter().for_each(assert_survey);
}

#[cfg(feature = "parquet")]
mod parquet {
    use std::fs;

    use shadowsel_table::{Reader, Source};

    use super::*;
    use crate::assert_refused;

    #[test]
    fn every_codec_and_a_partitioned_folder() {
        for variant in ["none", "snappy", "gzip", "brotli", "lz4", "zstd", "indexed"] {
            assert_survey(&format!("survey-{variant}.parquet"));
        }
        assert_eq!(
            fixture("survey-indexed.parquet").read().unwrap().row_ids().unwrap(),
            ["a", "b", "c", "d"]
        );
        assert_eq!(show(&fixture("survey")), SURVEY);
        assert_eq!(show(&fixture("genes.parquet").transpose(true)), GENES);
    }

    #[test]
    fn every_type() {
        assert_refused(&fixture("types.parquet"), &["column \"list\"", "--drop"]);
        assert_refused(&fixture("types.parquet").drop(["list"]), &["column \"bytes\"", "--drop"]);
        let expected =
            "float32: Number 0.10000000149011612|_\nfloat16: Number 1.5|-2\nuint32: Number 4000000000|1
uint64: Number 9223372036854778000|1\nint8: Number -128|_\ndecimal: Number -0.05|12.3\ndate: Date 86400|_
zoned: Date 1.5|0\ntime: Date 3601|0\nnull: Number _|_\nuuid: Text 00000000-0000-0000-0000-0000000000ff|_";
        assert_eq!(show(&fixture("types.parquet").drop(["list", "bytes"])), expected);
    }

    #[test]
    fn a_folder_holds_one_table_in_numbered_order() {
        let folder = tempfile::tempdir().unwrap();
        let whole = Reader::new(Source::open(folder.path()).unwrap());
        assert_refused(&whole, &["no Parquet file"]);
        reader("b,a\n4,3\n").write_subset(["a", "b"], folder.path().join("part.10.parquet")).unwrap();
        reader("a,b\n1.5,2\n").write_subset(["a", "b"], folder.path().join("part.2.parquet")).unwrap();
        assert_eq!(show(&whole), "a: Number 1.5|3\nb: Number 2|4");
        fs::copy(fixture_path("genes.parquet"), folder.path().join("part.11.parquet")).unwrap();
        assert_refused(&whole, &["part.11.parquet, column \"a\"", "one table"]);
    }

    #[test]
    fn a_cut_off_file() {
        let bytes = fs::read(fixture_path("survey-none.parquet")).unwrap();
        assert_refused(&reader(&bytes[..bytes.len() / 2]), &["not a readable Parquet file"]);
    }
}

#[cfg(feature = "xlsx")]
#[test]
fn workbooks() {
    use crate::{assert_mentions, assert_refused, notes};

    ["survey.xlsx", "sheets.xlsx"].into_iter().for_each(assert_survey);
    let book = || fixture("sheets.xlsx");
    assert_mentions(&notes(&book()), &["sheet \"Survey\"", "--sheet", "header on line 4"]);
    assert_mentions(&book().read().unwrap().place(1, 0).to_string(), &["row 5, column \"price\""]);
    assert_eq!(show(&book().sheet("genes").transpose(true)), GENES);
    assert_eq!(show(&book().sheet("3").transpose(true)), GENES);
    let typed = book().sheet("Typed").decimal(shadowsel_table::DecimalMark::Comma);
    assert_eq!(show(&typed), "number: Number 1.234\ntext: Number 1234");
    assert_refused(&book().sheet("Gens"), &["\"Cover\", \"Survey\", \"Genes\""]);
    assert_refused(&book().sheet("Cover"), &["no rows"]);
}

#[test]
fn other_formats_are_named_also_under_gzip() {
    for (start, name) in [
        (&b"X\n\0\0\0\x03\0\x04"[..], "an RDS file"),
        (b"RDX3\nX\n\0\0", "an RData file"),
        (b"\x89HDF\r\n\x1a\n", "an HDF5 file"),
        (b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60", "a SAS data set"),
        (b"BZh91AY&SY", "bzip2 -dc"),
    ] {
        crate::assert_refused(&reader(start), &[name]);
        crate::assert_refused(&reader(crate::gzip(start)), &[name]);
    }
    for header in ["ORC,b", "X", "[a],b", "{a},b", "%,b"] {
        let row = vec!["1"; header.split(',').count()].join(",");
        assert_eq!(reader(format!("{header}\n{row}\n")).read().unwrap().rows(), 1);
    }
}
