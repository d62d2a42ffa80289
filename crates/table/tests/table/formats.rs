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
        assert_refused(&fixture("types.feather").drop(["list", "bytes"]), &["column \"union\"", "--drop"]);
        assert_eq!(show(&fixture("types.feather").drop(["list", "bytes", "union", "interval"])), expected);
        assert_eq!(show(&fixture("int128.feather")), "long: Number -5|1180591620717411300000");
        assert_survey("survey-indexed.feather");
    }

    #[test]
    fn a_delta_table_has_the_columns_types_and_order_of_its_log() {
        let folder = tempfile::tempdir().unwrap();
        let field = |(name, kind)| serde_json::json!({"name": name, "type": kind});
        let fields = [("a", "long"), ("added", "long"), ("site", "string")].map(field);
        let schema = serde_json::json!({"fields": fields}).to_string();
        let described =
            serde_json::json!({"metaData": {"schemaString": schema, "partitionColumns": ["site"]}});
        fs::create_dir(folder.path().join("_delta_log")).unwrap();
        for (version, (site, names)) in
            [("01", ["a", "_change_type"]), ("1", ["added", "a"])].into_iter().enumerate()
        {
            let path = format!("site={site}/part.parquet");
            fs::create_dir(folder.path().join(format!("site={site}"))).unwrap();
            reader(names.join(",") + "\n3,4\n").write_subset(names, folder.path().join(&path)).unwrap();
            let added = serde_json::json!({"add": {"path": path, "partitionValues": {"site": site}}});
            fs::write(
                folder.path().join(format!("_delta_log/{version:020}.json")),
                format!("{described}{added}"),
            )
            .unwrap();
        }
        let table = show(&Reader::new(Source::open(folder.path()).unwrap()));
        assert_eq!(table, "a: Number 3|4\nsite: Text 01|1\nadded: Number _|3");
    }

    #[cfg(unix)]
    #[test]
    fn a_linked_folder_is_read_once() {
        let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        reader("a\n1\n").write_subset(["a"], folder.path().join("0.parquet")).unwrap();
        reader("a\n2\n").write_subset(["a"], elsewhere.path().join("0.parquet")).unwrap();
        for (name, target) in [("more", &elsewhere), ("again", &elsewhere), ("loop", &folder)] {
            std::os::unix::fs::symlink(target, folder.path().join(name)).unwrap();
        }
        assert_eq!(show(&Reader::new(Source::open(folder.path()).unwrap())), "a: Number 1|2");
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

#[cfg(feature = "xlsx")]
#[test]
fn a_workbooks_formats_and_formulas() {
    let expected =
        "lap: Number 0.5|1.25|0.25\nborn: Date -2650924800|-2209161600|31363200\nseen: Date 86400|0|172800
mass: Number 70.5|80.25|400\ndose: Number 1.5|5|2.5";
    assert_eq!(show(&fixture("formats.xlsx")), expected);
    for book in ["formulas-openpyxl.xlsx", "formulas-xlsxwriter.xlsx"].map(fixture) {
        crate::assert_refused(&book, &["row 2, column \"twice\"", "formula"]);
        assert_eq!(show(&book.drop(["twice"])), "a: Number 1|2");
    }
}

#[cfg(feature = "compression")]
#[test]
fn zstandard_may_start_with_a_frame_to_skip() {
    let text = std::fs::read(fixture_path("survey.csv")).unwrap();
    let file = [&b"\x50\x2a\x4d\x18\x04\0\0\0size"[..], &zstd::encode_all(&text[..], 0).unwrap()].concat();
    assert_eq!(show(&reader(file)), SURVEY);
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
