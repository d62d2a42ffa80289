//! The layouts in which pipelines write expression and microbiome tables.

use shadowsel_table::Reader;

use crate::{assert_mentions, assert_refused, notes, reader, show, source};

const LABELS: &str = "sample\tgroup\tage\nS1\tcase\t20\nS2\tcontrol\t30\nS3\tcase\t40\n";
const PLAIN: &str = "gene\tS1\tS2\tS3\nA\t1\t2\t3\nB\t4\t5.5\t6\n";
const STUDY: &str = "A: Number 1|2|3\nB: Number 4|5.5|6\ngroup: Text case|control|case\nage: Number 20|30|40";

fn study(table: &str, labels: &str) -> Reader {
    reader(table).transpose(true).labels(source("labels.tsv", labels))
}

fn subset(reader: &Reader, names: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    reader.write_subset(names, folder.path().join("out.csv")).unwrap();
    std::fs::read_to_string(folder.path().join("out.csv")).unwrap()
}

#[test]
fn what_is_no_sample_is_set_aside_with_a_note() {
    let long_preamble = format!("!Sample_protocol\t{0}\t{0}\t{0}\n", "x".repeat(9000)).repeat(250) + PLAIN;
    for (table, note) in [
        (
            "# From biom\n#OTU ID\tS1\tS2\tS3\ttaxonomy\nA\t1\t2\t3\tk__B; p__\nB\t4\t5.5\t6\tk__B\n",
            "\"taxonomy\"",
        ),
        ("#1.2\n2\t3\nName\tDescription\tS1\tS2\tS3\nA\tna\t1\t2\t3\nB\tna\t4\t5.5\t6\n", "\"Description\""),
        ("Hugo_Symbol\tEntrez_Gene_Id\tS1\tS2\tS3\nA\t7157\t1\t2\t3\nB\t\t4\t5.5\t6\n", "\"Entrez_Gene_Id\""),
        (
            "id\tmass\tformula\tS1\tS2\tS3\nA\t18.0\tH2O\t1\t2\t3\nB\t44.0\tCO2\t4\t5.5\t6\n",
            "\"mass\", \"formula\"",
        ),
        (
            "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tS1\tS2\tS3\n\
             A\t1\t10\t20\t+\t11\t1\t2\t3\nB\t2;2\t30;50\t40;60\t-;-\t22\t4\t5.5\t6\n",
            "5 annotation column(s)",
        ),
        (
            "!Series_title\t\"A study\"\n\n!Sample_title\t\"p 1\"\t\"p 2\"\t\"p 3\"\n!series_matrix_table_begin\n\
             \"ID_REF\"\t\"S1\"\t\"S2\"\t\"S3\"\n\"A\"\t1\t2\t3\n\"B\"\t4\t5.5\t6\n!series_matrix_table_end\n",
            "1 comment(s), the first on line 8",
        ),
        (&long_preamble, "skipped 250 row(s)"),
    ] {
        let study = study(table, LABELS);
        assert_eq!(show(&study), STUDY, "{note}");
        assert_mentions(&notes(&study), &[note]);
        assert_eq!(subset(&study, &["group"]), "sample,group\nS1,case\nS2,control\nS3,case\n");
    }
}

#[test]
fn annotations_are_known_without_a_second_file() {
    let table =
        reader("gene,about,S1,S2,S3\nclass,,a,b,a\nA,a kinase,1,2,NA\nB,a pump,4,5,NA\n").transpose(true);
    assert_eq!(show(&table), "class: Text a|b|a\nA: Number 1|2|_\nB: Number 4|5|_");
    assert_eq!(subset(&table, &["class"]), ",class\nS1,a\nS2,b\nS3,a\n");
}

#[test]
fn spare_rows_of_labels_are_skipped_before_their_cells_are_judged() {
    for (labels, note) in [
        (
            format!("{LABELS}S9\tcase\tunknown\nBlank\t\t\nBlank\t\t\n"),
            "3 row(s) whose ID is not in the table",
        ),
        (LABELS.replace("age\n", "age\n#q2:types\tcategorical\tnumeric\n"), "\"#q2:types\""),
        (LABELS.replace("sample\tgroup\tage\n", "#SampleID\tgroup\tage\n#A remark\n"), "1 comment(s)"),
    ] {
        assert_eq!(show(&study(PLAIN, &labels)), STUDY, "{labels}");
        assert_mentions(&notes(&study(PLAIN, &labels)), &[note]);
    }
}

#[test]
fn a_sample_without_a_label_is_refused_with_advice_that_works() {
    let table = "gene\tS0\tS1\tS2\tS3\nA\t0\t1\t2\t3\nB\t0\t4\t5.5\t6\n";
    assert_refused(&study(table, LABELS), &["\"S0\"", "an empty target", "--drop"]);
    let dropped = study(table, LABELS).drop(["S0"]);
    assert_eq!(show(&dropped), STUDY);
    assert_eq!(subset(&dropped, &["A"]), "sample,A\nS1,1\nS2,2\nS3,3\n");
    assert_mentions(&show(&study(table, &format!("{LABELS}S0\t\t\n"))), &["group: Text _|case|control|case"]);
}

#[test]
fn repeated_features_are_numbered() {
    let repeated = study(&format!("{PLAIN}A\t7\t8\t9.50\n"), LABELS);
    assert_eq!(show(&repeated), STUDY.replace("group", "A (2): Number 7|8|9.5\ngroup"));
    assert_mentions(&notes(&repeated), &["1 repeated name(s): \"A (2)\""]);
    assert_eq!(subset(&repeated, &["A (2)"]), "sample,A (2)\nS1,7\nS2,8\nS3,9.50\n");
    assert_eq!(repeated.drop(["A"]).names().unwrap(), ["B", "group", "age"]);
}
