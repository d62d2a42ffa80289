//! Delimiters, headers, encodings and faults in a table's shape.

use crate::{assert_mentions, assert_refused, gzip, notes, reader, show};

const CLEAN: &str = "a: Number 1.5|-2\nb: Text x y|z\nc: Number 3|4";

#[test]
fn every_dialect_gives_the_clean_table() {
    for text in [
        "a,b,c\n1.5,x y,3\n-2,z,4\n",
        "a,b,c\r\n1.5,x y,3\r\n-2,z,4",
        "a,b,c\r1.5,x y,3\r-2,z,4\r",
        "\u{feff}\"a\",\"b\",\"c\"\n\"1.5\",\"x y\",\"3\"\r\n\"-2\",\"z\",\"4\"",
        "a;b;c\n1,5;x y;3\n-2;z;4\n",
        "a\tb\tc\n1.5\tx y\t3\n-2\tz\t4\n",
        "a|b|c\n1.5|x y|3\n-2|z|4\n",
        "sep=:\r\na:b:c\n1.5:x y:3\n-2:z:4\n",
        " a , b , c\n 1.5 , \"x y\" , 3\n-2,\u{a0}z, 4 \n",
        "\n\na,b,c\n\n1.5,x y,3\n  \n,,\n-2,z,4\n,,\n\n",
        "a,b,c,\n1.5,x y,3,\n-2,z,4,\n",
        "a,b,c\n1.5,x y,3,\n-2,z,4,\n",
        "a,b,c,\n1.5,x y,3\n-2,z,4\n",
        "    a     b  c \n  1.5 \"x y\"  3\n   -2     z  4\n",
        ",,a,b,c\n,,1.5,x y,3\n,,-2,z,4\n",
    ] {
        assert_eq!(show(&reader(text)), CLEAN, "{text:?}");
        assert_eq!(notes(&reader(text)), "", "{text:?}");
    }
}

#[test]
fn what_surrounds_a_table_is_skipped_with_a_note() {
    for (text, note) in [
        ("Survey\na,b,c\n1.5,x y,3\n-2,z,4\n", "header on line 2"),
        ("Survey,,\n,,\na,b,c\n1.5,x y,3\n-2,z,4\n", "header on line 3"),
        ("Survey, spring\n\na;b;c\n1,5;x y;3\n-2;z;4\n", "header on line 3"),
        ("Year,2024\nBy,Lab\na,b,c\n1.5,x y,3\n-2,z,4\n", "header on line 3"),
        ("# one, two, three, four\n# five\na,b,c\n1.5,x y,3\n-2,z,4\n", "header on line 3"),
        (",a,b,c\n0,1.5,x y,3\n1,-2,z,4\n", "row IDs"),
        ("Unnamed: 0,a,b,c\n0,1.5,x y,3\n1,-2,z,4\n", "row IDs"),
        ("\"\",\"a\",\"b\",\"c\"\n\"1\",1.5,\"x y\",3\n\"2\",-2,\"z\",4\n", "row IDs"),
        ("\"a\" \"b\" \"c\"\n\"1\" 1.5 \"x y\" 3\n\"2\" -2 \"z\" 4\n", "row IDs"),
        ("a\tb\tc\nr1\t1.5\tx y\t3\nr2\t-2\tz\t4\n", "row IDs"),
        ("a,b,c\n1.5,x y,3\n# a remark\n-2,z,4\n", "the first on line 3"),
        ("a,b,c\nHow far?,Where?,Why?\nQID1,QID2,QID3\n1.5,x y,3\n-2,z,4\n", "2 row(s) of words"),
        ("a,b,c\nkm,,kg\n1.5,x y,3\n-2,z,4\n", "under the header, from line 2"),
        ("size,,weight\na,b,c\n1.5,x y,3\n-2,z,4\n", "line 2 completes the names"),
        ("a,b,c\n1.5,x y,3\n-2,z,4\nTotal,,7\n", "totals on line 4"),
    ] {
        assert_eq!(show(&reader(text)), CLEAN, "{text:?}");
        assert_mentions(&notes(&reader(text)), &[note]);
    }
}

#[test]
fn unusual_headers_are_still_headers() {
    for (text, names) in [
        ("0,1,2\n5,6,7\n8,9,1\n", &["0", "1", "2"][..]),
        ("#id,x,y\n5,6,7\n8,9,1\n", &["#id", "x", "y"]),
        ("Sales\ncity,2023,2024\nOslo,6,7\nBern,9,1\n", &["city", "2023", "2024"]),
        ("x,y\nr1,6,7\nr2,9,1\n", &["x", "y"]),
        (",y\nr1,a\nr2,b\n", &["y"]),
        ("x,,y\n5,6,7\n8,9,1\n", &["x", "column 2", "y"]),
        ("x,,y\na,b,c\nd,e,f\n", &["x", "column 2", "y"]),
        ("home town\nOslo\nBern\n", &["home town"]),
        (
            "shadow_x,=1+1,<b>,gro\u{308}ße,\u{1b}[2J\n1,2,3,4,5\n",
            &["shadow_x", "=1+1", "<b>", "größe", "\u{1b}[2J"],
        ),
    ] {
        assert_eq!(reader(text).read().unwrap().names(), names, "{text:?}");
    }
}

#[test]
fn quotes_hold_delimiters_and_line_ends() {
    let text = "a,b\n\"x,\"\"y\"\"\r\nz\",1\n5\" disk,2\n";
    assert_eq!(show(&reader(text)), "a: Text x,\"y\"\r\nz|5\" disk\nb: Number 1|2");
    assert_eq!(reader(text).read().unwrap().place(1, 1).to_string(), "t.csv, line 4, column \"b\"");
}

#[test]
fn faults_name_their_line() {
    for (text, parts) in [
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", &["t.csv, line 3", "2 cell(s)", "has 3"][..]),
        ("a,b\n1,2\n3,4,5\n", &["line 3", "3 cell(s)"]),
        ("a,b\n1,2,3\n4,5\n", &["line 2", "3 cell(s)"]),
        ("a,b\n1,2,3\n", &["line 2", "3 cell(s)"]),
        ("a,b\n1,2,3,4\n5,6,7,8\n", &["line 2", "4 cell(s)"]),
        ("a,b\n1,2,3\n1,5,6\n", &["line 2", "3 cell(s) but the header has 2"]),
        ("a,b\n0.5,2,3\n1.5,5,6\n", &["line 2", "3 cell(s)"]),
        ("a,b\n1,2\n\"3,4\n5,6\n", &["line 3", "quote"]),
        ("a,b\n\"x,1\n\"y\",2\n", &["line 2", "quote"]),
        ("a,b,a\n1,2,3\n", &["column \"a\"", "two columns"]),
        ("a,b\n", &["no rows"]),
        ("", &["no rows"]),
        ("\n \n", &["no rows"]),
    ] {
        assert_refused(&reader(text), parts);
    }
}

#[test]
fn a_mistyped_name_suggests_the_nearest() {
    let text = "Price,weight\u{1b}\n1,2\n";
    let table = reader(text).read().unwrap();
    assert_eq!(table.find(" Price").unwrap(), 0);
    assert_mentions(&table.find("pirce").unwrap_err().to_string(), &["did you mean \"Price\"?"]);
    assert_mentions(&table.find("y").unwrap_err().to_string(), &["are \"Price\", \"weight\\u{1b}\""]);
    for reader in
        [reader(text).drop(["price"]), reader(text).categorical(["price"]), reader(text).id("price")]
    {
        assert_refused(&reader, &["did you mean \"Price\"?"]);
    }
}

#[test]
fn a_column_that_is_left_out_causes_no_error() {
    let text = b"a,b,b,c\n1,\xff,\"1,234\",1\n2,x,,2\n3,x,,oops\n";
    assert_eq!(show(&reader(text).drop(["b", "c"])), "a: Number 1|2|3");
    assert_eq!(show(&reader(text).only(["a"])), "a: Number 1|2|3");
}

#[test]
fn overrides_settle_the_layout() {
    assert_eq!(show(&reader("a:b\n1:2\n").delimiter(":")), "a: Number 1\nb: Number 2");
    assert_eq!(show(&reader("a,b\tc\n1,5\t2\n").delimiter("tab")), "a,b: Number 1.5\nc: Number 2");
    assert_refused(&reader("a\n1\n").delimiter("ab"), &["--delimiter"]);
    let long_preamble = "x,y\n".repeat(100_000) + "a,b\n1,2\n";
    assert_eq!(show(&reader(long_preamble).header_line(100_001)), "a: Number 1\nb: Number 2");
    assert_eq!(show(&reader("a,b\n1,2\n,\n\n").keep_empty_rows(true)), "a: Number 1|_\nb: Number 2|_");
}

#[test]
fn encodings_come_from_the_mark_or_the_flag() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    let expected = "a: Text é\nb: Number 1";
    assert_eq!(show(&reader(utf16("\u{feff}a,b\né,1\n"))), expected);
    assert_refused(&reader(utf16("a,b\né,1\n")), &["line 1", "--encoding"]);
    assert_eq!(show(&reader(utf16("a,b\né,1\n")).encoding("utf-16be")), expected);

    let legacy = reader(b"a,b\n\xe9,1\n");
    assert_refused(&legacy, &["line 2, column \"a\"", "--encoding"]);
    assert_refused(&legacy.clone().encoding("utf-8"), &["line 2"]);
    assert_refused(&legacy.clone().encoding("klingon"), &["not known"]);
    assert_eq!(show(&legacy.encoding("latin-1")), expected);
}

#[test]
fn gzip_is_read_to_its_last_member_and_checked() {
    let whole = [gzip(b"a,b,c\n1.5,x y,3\n"), gzip(b"-2,z,4\n")].concat();
    assert_eq!(show(&reader(&whole)), CLEAN);
    assert_eq!(show(&reader([&whole[..], &[0; 20_000]].concat())), CLEAN);
    assert_refused(&reader([&whole[..], b"\0\0more rows"].concat()), &["gzip"]);
    assert_refused(&reader(&whole[..whole.len() - 6]), &["gzip"]);
}

#[test]
fn the_result_and_the_first_fault_are_the_same_on_any_number_of_threads() {
    let row = |row: usize| format!("{row}.5,\"level\r\n{}\",{:e},5\" disk\r\n", row % 7, row as f64 / 7.0);
    let rows: Vec<String> = (0..60_000).map(row).collect();
    let sound = format!("a,b,c,d\r\n{}", rows.concat());
    let faulty = [
        b"a,b,c,d\r\n",
        rows[..40_000].concat().as_bytes(),
        b"1,\xff,3,4\n",
        rows.concat().as_bytes(),
        b"1,2\n\"3",
    ]
    .concat();
    let join = |cell: &dyn Fn(usize) -> String| (0..rows.len()).map(cell).collect::<Vec<_>>().join("|");
    let expected = format!(
        "a: Number {}\nb: Text {}\nc: Number {}\nd: Text {}",
        join(&|row| format!("{row}.5")),
        join(&|row| format!("level\r\n{}", row % 7)),
        join(&|row| (row as f64 / 7.0).to_string()),
        join(&|_| "5\" disk".to_owned()),
    );
    for threads in [1, 2, 7] {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            assert!(show(&reader(&sound)) == expected, "{threads} threads");
            assert_refused(&reader(&faulty), &["line 80002, column \"b\"", "UTF-8"]);
        });
    }
}

#[test]
fn a_first_row_of_data_is_never_taken_for_names_in_silence() {
    let table = |first: &str, row: &str| {
        let rows = (1..9).map(|it| row.replace('*', &(it % 3).to_string()) + "\n");
        reader(format!("{first}\n{}", rows.collect::<String>()))
    };
    for (first, row) in [("1.5,0.5,c1", "*.5,*.25,c*"), ("1.5,0.1,2.5,0", "*.5,*.1,*.2,*"), ("p,x1", "p,x*")]
    {
        assert_refused(&table(first, row), &["line 1", "looks like data", "--no-header", "--header-line 1"]);
        assert_eq!(table(first, row).header_line(1).read().unwrap().rows(), 8);
        let whole = table(first, row).no_header(true).read().unwrap();
        assert_eq!((whole.rows(), &whole.names()[1]), (9, &"V2".to_owned()));
    }
    assert_mentions(&notes(&table("0.5,1.5,2.5", "*.5,*.1,*.2")), &["--no-header"]);
    for (names, row) in [
        ("0,1,2", "*,*,*"),
        ("3,0,2", "*.5,*.5,*.5"),
        ("850.5,852.5,854.5", "*.5,*.5,*.5"),
        ("class,2,1,3", "c*,*,*,*"),
    ] {
        assert_eq!(notes(&table(names, row)), "", "{names}");
    }
    assert_eq!(show(&reader("# by hand\n1,\n2,x\n").no_header(true)), "V1: Number 1|2\nV2: Text _|x");
}

#[test]
fn a_first_row_with_gaps_or_one_slip_is_no_row_of_units() {
    assert_eq!(show(&reader("a,b\nNone,missing\n1,2\n3,4\n")), "a: Number _|1|3\nb: Number _|2|4");
    assert_refused(&reader("a,b\nlow,\n1,2\n3,4\n5,6\n"), &["line 2", "\"low\""]);
    assert_refused(&reader("a,b\n1,2\n#3,4,5\n6,7\n"), &["line 3", "3 cell(s)"]);
}

#[test]
fn a_backslash_escapes_a_quote_only_if_nothing_else_fits() {
    for (text, cells) in [
        (r#""a" "b"|"5\" disk" 1|"say \"hi\"" 2|"#, r#"5" disk|say "hi""#),
        (r#"a,b|"x\", y",1|"5\"",2|"#, r#"x", y|5""#),
        (r#"a,b|"C:\",1|"\""x\""",2|"#, r#"C:\|\"x\""#),
    ] {
        assert_eq!(show(&reader(text.replace('|', "\n"))), format!("a: Text {cells}\nb: Number 1|2"));
    }
}

#[test]
fn two_spaces_may_still_hold_an_empty_cell() {
    assert_eq!(show(&reader("a b c\n1  3\n4 5 6\n")), "a: Number 1|4\nb: Number _|5\nc: Number 3|6");
}

#[test]
fn verbatim_columns_keep_their_spaces_and_words() {
    let table = reader("a,b\n x,1\nNA,2\n,3\n-9,4\n").na(["-9"]);
    assert_eq!(show(&table.only(["a"]).verbatim(["a"])), "a: Text  x|NA|_|_");
    assert_eq!(show(&reader("a\n\"\"\nx\n").keep_empty_rows(true)), "a: Text _|x");
}
