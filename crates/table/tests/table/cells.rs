//! How the cells of a column are understood.

use shadowsel_table::{DateOrder, DecimalMark, Reader};

use crate::{assert_mentions, assert_refused, notes, reader, show, show_column};

/// A table whose column `x` holds these cells, which are given between bars.
fn column(cells: &str) -> Reader {
    reader(format!("x\tother\n{}\t0\n", cells.replace('|', "\t0\n")))
}

fn read(reader: &Reader) -> String {
    show_column(&reader.read().unwrap_or_else(|error| panic!("{error}")), 0)
}

#[test]
fn cells_mean_what_a_reader_takes_them_for() {
    for (cells, expected) in [
        ("1|n/a|?|NA||NaN|null|None|-|#DIV/0!|2", "Number 1|_|_|_|_|_|_|_|_|_|2"),
        ("|NA", "Number _|_"),
        ("inf|-Inf|1e-12|1E+12|+5|.5|5.|007|-0", "Number inf|-inf|0.000000000001|1000000000000|5|0.5|5|7|-0"),
        ("1700000000|4000000001|9007199254740992", "Number 1700000000|4000000001|9007199254740992"),
        ("1,5|2,25|1,234|0,123456789012345|1,5e3", "Number 1.5|2.25|1.234|0.123456789012345|1500"),
        ("1|2|1,5", "Number 1|2|1.5"),
        ("1.234|2.345|1,5", "Number 1.234|2.345|1.5"),
        ("1.200|5.000.000", "Number 1200|5000000"),
        ("New\u{a0}York|Oslo", "Text New York|Oslo"),
        ("1.234|2.345", "Number 1.234|2.345"),
        ("1,234.5|1,234|12,34,567", "Number 1234.5|1234|1234567"),
        ("1,234,567|1,234|5", "Number 1234567|1234|5"),
        ("1.234,5|1.234|0,5", "Number 1234.5|1234|0.5"),
        ("1\u{a0}234,5|1 234|1'234", "Number 1234.5|1234|1234"),
        ("12.3%|5 %|-0.7%|0", "Number 0.123|0.05|-0.007|0"),
        ("$1,200.50|-$3|($4)|5", "Number 1200.5|-3|-4|5"),
        ("−1.5|(2)|3-|１２", "Number -1.5|-2|-3|12"),
        ("12 kg|3.5 kg|", "Number 12|3.5|_"),
        ("12 kg|3 g", "Text 12 kg|3 g"),
        ("$1|€2", "Text $1|€2"),
        ("18-24|25-34|1.2.10|2:1", "Text 18-24|25-34|1.2.10|2:1"),
        ("None|Mild|NA|-", "Text None|Mild|_|-"),
        ("TRUE|false|T||f", "Boolean 1|0|1|_|0"),
        ("Yes|no|?", "Boolean 1|0|_"),
        ("WAHR|WAHR", "Boolean 1|1"),
        ("Yes|No|None", "Text Yes|No|None"),
        ("T|N", "Text T|N"),
        ("M|F", "Text M|F"),
    ] {
        assert_eq!(read(&column(cells)), expected, "{cells}");
    }
}

#[test]
fn dates_are_seconds_since_1970() {
    // The values are those of `date -u -d 2024-01-31 +%s` and the like.
    for (cells, expected) in [
        ("2024-01-31|2024/1/31|31 Jan 2024|January 31, 2024|31-Jan-24|31JAN2024", "1706659200"),
        ("31/01/2024|31.01.2024|31.01.24", "1706659200"),
        ("1/31/2024|01/31/24", "1706659200"),
        ("01.02.2024|2024-02-01", "1706745600"),
        ("2024-02|Feb 2024", "1706745600"),
        (
            "2024-01-31 13:05|2024-01-31T13:05:00Z|2024-01-31 14:05:00+01:00|2024-01-31 08:05:00 -0500",
            "1706706300",
        ),
        ("1/31/2024 1:05 PM|1/31/2024 13:05:00", "1706706300"),
        ("1969-12-31 23:59:59.5", "-0.5"),
        ("01:30|1:30:00", "5400"),
    ] {
        let all = vec![expected; cells.split('|').count()].join("|");
        assert_eq!(read(&column(&format!("{cells}|NaT"))), format!("Date {all}|_"), "{cells}");
    }
}

#[test]
fn what_is_ambiguous_names_its_flag() {
    let number = column("5|1,234");
    assert_refused(&number, &["line 3, column \"x\"", "\"1,234\"", "--decimal"]);
    assert_eq!(read(&number.clone().decimal(DecimalMark::Point)), "Number 5|1234");
    assert_eq!(read(&number.decimal(DecimalMark::Comma)), "Number 5|1.234");
    assert_eq!(read(&column("1.234").decimal(DecimalMark::Comma)), "Number 1234");

    let date = column("01/01/1970|01/02/1970");
    assert_refused(&date, &["line 3, column \"x\"", "\"01/02/1970\"", "--dates"]);
    assert_eq!(read(&date.clone().dates(DateOrder::DayFirst)), "Date 0|2678400");
    assert_eq!(read(&date.dates(DateOrder::MonthFirst)), "Date 0|86400");
    assert_eq!(read(&column("02/01/1970|13/01/1970")), "Date 86400|1036800");
}

#[test]
fn other_columns_settle_a_decimal_mark() {
    assert_eq!(show(&reader("a;b\n1,234;0,5\n2;1,5\n")), "a: Number 1.234|2\nb: Number 0.5|1.5");
    let german = reader("a;b\n1.234;0,5\n2;1,5\n");
    assert_eq!(show(&german), "a: Number 1234|2\nb: Number 0.5|1.5");
    assert_mentions(&notes(&german), &["\"1.234\" is read as thousands", "--decimal point"]);
    assert_eq!(show(&reader("a,b\n\"1,234\",0.5\n")), "a: Number 1234\nb: Number 0.5");
}

#[test]
fn a_stray_cell_is_never_silently_a_category() {
    assert_refused(&column("1|2|oops|4"), &["line 4, column \"x\"", "\"oops\"", "--na", "--categorical"]);
    assert_refused(&column("2024-01-01|2024-02-30|2024-03-01"), &["line 3", "among dates"]);
    let censored: Vec<String> = (0..40).map(|number| format!("{number}.5|<LOD")).collect();
    assert_refused(&column(&censored.join("|")), &["line 3", "\"<LOD\""]);
    assert_eq!(read(&column("1|2|oops|-999.0").na(["oops", "-999"])), "Number 1|2|_|_");
    assert_eq!(read(&column("1|007|oops|1e3").categorical(["x"])), "Text 1|007|oops|1e3");
    assert_eq!(read(&column("1|2|3+|3+")), "Text 1|2|3+|3+");
    assert_mentions(&notes(&column("1|2|3+|3+")), &["mixed with text such as \"3+\""]);
    assert_mentions(&notes(&column("1.234|2.345|1,5")), &["\"1.234\" is read as decimals"]);
    assert_mentions(&notes(&column("0.5|2.5|1,5")), &["\"1,5\""]);
}

#[test]
fn labels_that_differ_in_case_or_spaces_are_not_silently_two() {
    let typed = column("sick|Sick |sick|not  sick|not sick|not sick|ＳＩＣＫ|sick.");
    assert_eq!(read(&typed), "Text sick|sick|sick|not sick|not sick|not sick|sick|sick");
    assert_mentions(&notes(&typed), &["column \"x\"", "\"Sick\"", "--categorical"]);
    for kept in [column("AA|Aa|aa"), column("AA|Aa|aa|b").categorical(["x"])] {
        assert!(read(&kept).starts_with("Text AA|Aa|aa"));
        assert_mentions(&notes(&kept), &["kept apart"]);
    }
}

#[test]
fn classes_keep_sensible_labels() {
    for (cells, levels) in [
        ("TRUE|FALSE", ["FALSE", "TRUE"]),
        ("True|false|true", ["false", "true"]),
        ("yes|no", ["no", "yes"]),
        ("1.0|0|1", ["0", "1"]),
    ] {
        let table = column(cells).read().unwrap();
        let labels = table.take_labels(0).unwrap();
        assert_eq!(labels.levels(), levels);
        assert_eq!(labels.codes()[..2], [1, 0]);
        assert!(table.take(0).is_none());
    }
}
