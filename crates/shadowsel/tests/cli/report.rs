//! What the report and the plot make of a real file.

use crate::folder::Expect::Refuses;
use crate::folder::Folder;

/// A date, a yes or no and a count, which all matter. Three rows have no target.
fn table(step: usize) -> String {
    let row = |row: usize| {
        let (year, is_member, children) = (2015 + row * step % 7, row.is_multiple_of(2), [0, 1, 5][row % 3]);
        let y = 0.9 * (year - 2015) as f64 + 4.0 * f64::from(is_member) + f64::from(children);
        let y = if row < 3 { String::new() } else { y.to_string() };
        format!("{year}-03-01,{},{children},{row},{y}\n", if is_member { "yes" } else { "no" })
    };
    format!("joined,member,children,code,y\n{}", String::from_iter((0..210).map(row)))
}

#[test]
fn charts_read_as_the_table_does_and_what_was_left_out_is_told() {
    let folder = Folder::with(table(1));
    folder.select("--drop code --report r.html").ok();
    let html = folder.read("r.html");
    let phrases =
        [">2015-03-01</text>", ">yes</text>", ">5</text>", "no target: 3 rows", "not tested: &quot;code"];
    for phrase in phrases {
        assert!(html.contains(phrase), "{phrase}");
    }
}

#[test]
fn another_table_of_the_same_shape_is_refused_unless_the_result_has_no_digest() {
    let folder = Folder::with(table(1));
    let mut results = folder.select("--drop code --save r.json").results();
    folder.write("other.csv", table(2));
    let report = "report r.json --data other.csv --out r.html";
    folder.run(report).meets(&[Refuses("give --data the same table")]);

    results.table_digest = None;
    folder.write("r.json", results.to_json());
    folder.run(report).ok();
    assert!(folder.read("r.html").contains("could not be checked"));
}

#[test]
fn a_plot_takes_a_count_a_title_and_a_size() {
    let folder = Folder::with(table(1));
    folder.select("--drop code --save r.json --plot p.pdf").ok();
    assert!(std::fs::read(folder.path("p.pdf")).unwrap().starts_with(b"%PDF"));
    let ran = folder.run("plot r.json --out - --top 2 --title Members --size 6x4in");
    for phrase in ["width=\"6in\"", ">Members<", "Accepted (2 of 3)"] {
        assert!(ran.ok().contains(phrase), "{phrase}");
    }
    folder.run("plot r.json --out - --top 0").meets(&[Refuses("--top"), Refuses("1 or more")]);
    folder.run("plot r.json --out - --size 6x4").meets(&[Refuses("--size"), Refuses("such as 6x4in")]);
}
