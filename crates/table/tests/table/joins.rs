//! Expression studies: genes in rows, and labels in a second file.

use shadowsel_table::Reader;

use crate::{assert_refused, reader, show, source};

const GENES: &str = "gene\t01\t1\ts3\nTP53\t1.5\t2\tNA\nMYC\t4\t5\t6\n";
const LABELS: &str = "sample,class,batch\ns3,c,2\n01,a,1\n1,b,1\n";
const JOINED: &str = "TP53: Number 1.5|2|_\nMYC: Number 4|5|6\nclass: Text a|b|c\nbatch: Number 1|1|2";

fn study(genes: &str, labels: &str) -> Reader {
    reader(genes).transpose(true).labels(source("labels.csv", labels))
}

#[test]
fn every_layout_of_a_study_gives_one_table() {
    let by_sample = |first: &str| {
        reader(format!("{first},TP53,MYC\n01,1.5,4\n1,2,5\ns3,,6\n")).labels(source("labels.csv", LABELS))
    };
    for joined in [
        study(GENES, LABELS),
        study(&GENES.replace("gene\t", ""), LABELS),
        study(&GENES.replace('\n', "\t\n"), &LABELS.replace("sample", "")),
        by_sample(""),
        by_sample("sample"),
    ] {
        assert_eq!(show(&joined), JOINED);
        assert_eq!(joined.read().unwrap().row_ids().unwrap(), ["01", "1", "s3"]);
    }
    for named in
        [study(GENES, "class,sample,batch\nc,s3,2\na,01,1\nb,1,1\n"), by_sample("sample"), by_sample("")]
    {
        assert_eq!(show(&named.id("sample")), format!("sample: Text 01|1|s3\n{JOINED}"));
    }
}

#[test]
fn cells_are_placed_in_their_own_file() {
    let table = study(GENES, LABELS).read().unwrap();
    assert_eq!(table.place(1, 0).to_string(), "t.csv, line 3, column \"MYC\"");
    assert_eq!(table.place(2, 0).to_string(), "labels.csv, line 3, column \"class\"");
    assert_refused(&study(&GENES.replace("\t5", "\tx"), LABELS), &["t.csv, line 3, column \"MYC\""]);
    assert_refused(&study(GENES, &LABELS.replace("c,2", "c,x")), &["labels.csv, line 2, column \"batch\""]);
}

#[test]
fn ids_that_do_not_pair_up_are_named() {
    assert_refused(&study(GENES, &LABELS.replace("s3", "s4")), &["no row in labels.csv", "\"s3\""]);
    assert_refused(&study(GENES, LABELS.split_once('\n').unwrap().1), &["\"s3\"", "add a header"]);
    assert_refused(&study(GENES, &format!("{LABELS}s3,a,1\n")), &["labels.csv, line 5", "repeated: \"s3\""]);
    assert_refused(&study(&GENES.replace("01", "s3"), LABELS), &["t.csv, line 1", "repeated: \"s3\""]);
    assert_refused(&study(GENES, &LABELS.replace("s3", "")), &["line 2", "no ID"]);
    assert_refused(&study(GENES, LABELS).id("smaple"), &["did you mean \"sample\"?"]);
    assert_refused(&reader("a,b\n1,2\n").labels(source("labels.csv", LABELS)), &["--id"]);
}
