//! Survival, covariates, several targets, sets of columns, and directions.

use shadowsel::report::{Direction, Feature};
use shadowsel::{Decision, Results};

use crate::folder::Expect::{Accepts, Refuses, Says};
use crate::folder::{Folder, check, in_repository};
use crate::tables::{Table, uniform};

fn feature<'a>(results: &'a Results, name: &str) -> &'a Feature {
    results.features.iter().find(|feature| feature.name == name).unwrap()
}

fn exponential(stream: u64, row: usize) -> f64 {
    -(uniform(stream, row) + 1e-4).ln()
}

/// `a` raises the hazard and `b` lowers it. `leaves` moves only the censoring.
fn survival() -> Table {
    let death = |row| exponential(10, row) * (3.0 * (uniform(1, row) - uniform(0, row))).exp();
    let leaving = |row| exponential(11, row) * if row % 2 == 0 { 0.5 } else { 5.0 };
    Table::new(300)
        .with("a", |row| uniform(0, row))
        .with("b", |row| uniform(1, row))
        .with("leaves", |row| row % 2)
        .noise(2)
        .with("y", |row| (death(row).min(leaving(row)) * 20.0).floor().max(0.0))
        .with("died", |row| u8::from(death(row) <= leaving(row)))
}

fn age(row: usize) -> f64 {
    4.0 * uniform(5, row) - 2.0
}

fn score(row: usize) -> f64 {
    age(row) + 0.5 * age(row).powi(2) + 2.0 * uniform(0, row) + uniform(6, row)
}

/// `a` adds to `age`, and two columns only follow it.
fn confounded() -> Table {
    Table::new(300)
        .with("a", |row| uniform(0, row) + 0.1 * age(row))
        .with("age", age)
        .with("follows", |row| age(row) + uniform(7, row))
        .with("bends", |row| age(row).powi(2) + uniform(8, row))
        .noise(2)
        .with("y", score)
}

/// `a` makes a number in the thousands, and `b` a class.
fn two_targets() -> Table {
    let class = |row| if uniform(1, row) + 0.3 * uniform(9, row) > 0.8 { "ill" } else { "well" };
    Table::plain().with("y", |row| -5000.0 * (uniform(0, row) + 0.3 * uniform(8, row))).with("state", class)
}

const GMT: &str = "first\tabout\ta\tn0\tgone\r\nboth\t\tn0\tn1\r\n\r\n";

fn with_sets(table: Table) -> Folder {
    let folder = Folder::with(table);
    folder.write("s.gmt", GMT);
    folder
}

#[test]
fn veteran_gives_the_published_answer() {
    let table = std::fs::read_to_string(in_repository("datasets/veteran.csv")).unwrap();
    let ran = check(
        table.replacen("time", "y", 1),
        "--event status",
        &[Accepts(&["celltype", "karno"]), Says("128 events")],
    );
    let results = ran.results();
    assert_eq!(feature(&results, "karno").direction, Some(Direction::Lower));
    // Of the four types, survdiff() finds this one furthest from its expected deaths.
    let cells = feature(&results, "celltype");
    assert_eq!((cells.level.as_deref(), cells.direction), (Some("squamous"), Some(Direction::Lower)));
}

#[test]
fn every_spelling_of_the_event_gives_one_result() {
    let expected = check(survival(), "--event died", &[Accepts(&["a", "b"])]).results();
    let died = survival().to_string().lines().skip(1).map(|line| line.ends_with('1')).collect::<Vec<_>>();
    let cases = [
        (["1", "2"], "", "2 is read as the event"),
        (["FALSE", "TRUE"], "", "survival"),
        (["no", "yes"], "--event-value yes", "survival"),
        (["1", "0"], "--event-value 0.0", "survival"),
        (["alive", "dead"], "--event-value dead", "where \"died\" is \"dead\""),
    ];
    for (words, flags, note) in cases {
        let table = survival().with("died", |row| words[usize::from(died[row])]);
        let results = check(table, &format!("--event died {flags}"), &[Says(note)]).results();
        assert_eq!(results.features, expected.features, "{words:?}");
    }
}

#[test]
fn hazards_that_cross_are_found() {
    let time = |row| exponential(10, row).abs().powf(if row % 2 == 0 { 0.6 } else { 1.6 });
    let table = Table::new(400).with("arm", |row| row % 2).noise(4).with("y", time).with("died", |_| 1);
    check(table, "--event died", &[Accepts(&["arm"])]);
}

#[test]
fn a_stratum_has_its_own_hazard() {
    let table =
        survival().with("site", |row| row % 3).with("marker", |row| (row % 3) as f64 + uniform(20, row));
    let time = |row| exponential(10, row).abs() * (2.0 * (row % 3) as f64 - 3.0 * uniform(0, row)).exp();
    let table = table.with("y", time).with("died", |row| u8::from(uniform(21, row) < 0.8));
    check(table.clone(), "--event died --drop site --independent", &[Accepts(&["a", "marker"])]);
    check(table, "--event died --strata site", &[Accepts(&["a"])]);
}

#[test]
fn bad_survival_data_is_refused_by_name() {
    let cases = [
        (survival().cell("y", 6, "-2"), "", "line 8, column \"y\": the survival time is -2"),
        (survival().cell("y", 6, "inf"), "", "the survival time is inf"),
        (survival().with("died", |_| 0), "", "there are no events"),
        (survival().cell("died", 0, "2"), "", "unclear which is the event; name it with --event-value"),
        (survival(), "--event-value 3", "is never \"3\""),
        (survival().with("y", |row| row % 2).with("died", |row| row % 2), "", "nothing to compare"),
        (survival(), "--target a", "the number of targets is 2"),
        (survival(), "--task classification", "--task is classification"),
        (survival(), "--keep died", "give it one role"),
        (survival(), "--score rmse", "one of c-index"),
        (survival(), "--learner smartcore", "for survival"),
    ];
    for (table, flags, message) in cases {
        check(table, &format!("--event died {flags}"), &[Refuses(message)]);
    }
    check(survival(), "--event-value 1", &[Refuses("--event")]);
}

#[test]
fn adjusting_rejects_what_keeping_accepts() {
    check(confounded(), "--keep age", &[Accepts(&["a", "follows", "bends"])]);
    let results = check(confounded(), "--adjust age", &[Accepts(&["a"])]).results();
    assert_eq!(
        (&results.kept[..], &results.adjusted_for[..]),
        (&["age".to_owned()][..], &["age".to_owned()][..])
    );

    let two = confounded().with("y", |row| if score(row) > 1.5 { "high" } else { "low" });
    let three =
        confounded().with("y", |row| ["low", "mid", "top"][(score(row) / 1.4).clamp(0.0, 2.0) as usize]);
    let times = confounded()
        .with("y", |row| exponential(10, row).abs() * (-score(row)).exp())
        .with("died", |row| row % 5 > 0);
    for (table, flags) in [(two, ""), (three, ""), (times, "--event died")] {
        check(table, &format!("--adjust age {flags}"), &[Accepts(&["a"])]);
    }
}

#[test]
fn the_targets_mean_has_no_bearing_on_what_adds_to_a_covariate() {
    for shift in [0.0, 100.0] {
        let table = Table::new(1000).with("age", age).with("follows", |row| age(row) + uniform(7, row));
        let table = table.with("months", |row| 12.0 * age(row));
        check(table.with("y", |row| shift + age(row) + uniform(6, row)), "--adjust age", &[Accepts(&[])]);
    }
}

#[test]
fn a_column_that_only_changes_a_covariates_effect_adds_to_it() {
    let table = confounded().with("y", |row| age(row) * (uniform(0, row) - 0.5) + 0.1 * uniform(6, row));
    check(table.with("a", |row| uniform(0, row)), "--adjust age", &[Accepts(&["a"])]);
}

#[test]
fn rows_without_a_covariate_are_counted_and_several_strata_are_recorded() {
    let table =
        confounded().cell("age", 3, "").cell("age", 9, "").with("s", |row| row % 2).with("t", |row| row % 3);
    let folder = Folder::with(table);
    let ran = folder.select("--adjust age --strata s --strata t --save r.json --report first.html");
    ran.meets(&[Accepts(&["a"]), Says("Dropped 2 rows without a covariate")]);
    assert_eq!((ran.results().rows, ran.results().strata_names()), (298, vec!["s", "t"]));
    folder.run("report r.json --data t.csv --out again.html").ok();
    assert_eq!(folder.read("again.html"), folder.read("first.html"));
    assert!(folder.run("subset r.json t.csv --out -").ok().starts_with("a,age,y,s,t\n"));
    check(confounded().with("age", |_| ""), "--adjust age", &[Refuses("do not adjust for it")]);
}

#[test]
fn bad_covariates_are_refused_by_name() {
    check(confounded(), "--adjust sex", &[Refuses("--adjust")]);
    check(confounded(), "--adjust y", &[Refuses("give it one role")]);
    let table = confounded().with("name", |row| format!("p{}", row % 200));
    check(table, "--adjust name", &[Refuses("199 coefficients")]);
}

#[test]
fn each_of_several_targets_finds_its_own_columns() {
    let table = two_targets().cell("state", 3, "");
    let results =
        check(table, "--target state", &[Accepts(&["a", "b"]), Says("1 row with no target")]).results();
    let (a, b) = (feature(&results, "a"), feature(&results, "b"));
    assert_eq!((a.target.as_deref(), a.direction), (Some("y"), Some(Direction::Lower)));
    assert_eq!((b.target.as_deref(), b.marks.as_deref()), (Some("state"), Some("ill")));
    assert!(a.target_importance[0] > 10.0 * b.target_importance[0]);
    assert!(b.target_importance[1] > 10.0 * a.target_importance[1]);
    assert!(results.to_csv().contains("importance_y,importance_state"));
    check(two_targets(), "--target y", &[Refuses("twice")]);
}

#[test]
fn a_set_gets_one_decision_and_stays_whole() {
    let folder = with_sets(Table::plain());
    let ran = folder.select("--sets s.gmt --subset out.csv --minimal");
    ran.meets(&[Accepts(&["first", "b"]), Says("1 column(s) that are not tested"), Says("2 sets")]);
    let results = ran.results();
    let columns: Vec<String> = results.features.iter().map(|it| it.columns.join(" ")).collect();
    assert_eq!(columns, ["a n0", "b", "n0 n1", "n2"]);
    assert!(folder.read("out.csv").starts_with("a,b,n0,y\n"));
    assert!(results.minimal.as_ref().unwrap().steps.iter().any(|step| step.feature == "first"));

    for table in [
        "column,set\na,first\nn0,first\nn0,both\nn1,both\n",
        "set\tcolumn\nboth\tn1\nfirst\ta\nboth\tn0\nfirst\tn0\n",
        "a;first\nn0;first\nn0;both\nn1;both\n",
    ] {
        folder.write("s.txt", table);
        assert_eq!(folder.select("--sets s.txt").results().features, results.features, "{table}");
    }
}

#[test]
fn a_large_set_of_noise_scores_no_higher_than_one_column() {
    let folder = Folder::with(
        Table::plain()
            .with("n0", |_| 0)
            .rename("n0", "constant")
            .rename("n1", "x")
            .rename("n2", "z")
            .noise(100),
    );
    folder.write("s.csv", (0..100).map(|column| format!("n{column},large\n")).collect::<String>());
    for flags in ["", "--importance shap", "--importance gain"] {
        let ran = folder.select(&format!("--sets s.csv {flags}"));
        ran.meets(&[Accepts(&["a", "b"])]);
        let results = ran.results();
        assert_eq!(feature(&results, "large").decision, Decision::Rejected);
        assert!(
            feature(&results, "large").median_importance < 0.1 * feature(&results, "a").median_importance
        );
    }
}

#[test]
fn bad_sets_are_refused_by_name() {
    let cases = [
        ("s.gmt", "first,a,b\n", "line 1 must hold"),
        ("s.gmt", "first\t\tA\tB\n", "no column of any set is tested"),
        ("s.gmt", "", "names no set"),
        ("s.csv", "a,b\n", "a set is named \"b\""),
        ("s.csv", "a,b,c\nd,e,f\n", "named column and set"),
    ];
    for (name, text, message) in cases {
        let folder = Folder::with(Table::plain());
        folder.write(name, text);
        folder.select(&format!("--sets {name}")).meets(&[Refuses(message)]);
    }
}

/// Each question with its flags, and the features that it accepts.
fn questions() -> [(Table, &'static str, &'static [&'static str]); 4] {
    [
        (survival(), "--event died", &["a", "b"]),
        (confounded(), "--adjust age", &["a"]),
        (two_targets(), "--target state", &["a", "b"]),
        (Table::plain(), "--sets s.gmt", &["first", "b"]),
    ]
}

#[test]
fn every_question_works_with_every_rule_and_structure() {
    let others = [
        "--fdr 0.05",
        "--strict",
        "--importance oob-shap",
        "--groups g",
        "--strata s",
        "--block 3",
        "--weights w",
    ];
    for (table, question, accepted) in questions() {
        for flags in others {
            let table = match flags.split(' ').nth(1) {
                Some("g") => table.clone().with("g", |row| row / 3),
                Some("s") => table.clone().with("s", |row| row % 3),
                Some("w") => table.clone().with("w", |row| row % 5),
                _ => table.clone(),
            };
            let results = with_sets(table).select(&format!("{question} {flags} --trees 30")).results();
            let found: Vec<&String> = results.with_decision(Decision::Accepted).map(|it| &it.name).collect();
            assert_eq!(found, accepted, "{question} {flags}");
        }
    }
}

#[cfg(unix)]
#[test]
fn every_question_resumes_reports_and_reproduces() {
    for (table, question, accepted) in questions() {
        let folder = with_sets(table);
        let flags = format!("{question} --trees 30 --minimal --repeats 2");
        let whole = folder.select(&format!("{flags} --threads 1 --save r.json --report first.html"));
        folder.select(&format!("{flags} --checkpoint c --trials 20")).ok();
        assert_eq!(folder.select(&format!("{flags} --checkpoint c --threads 3")).ok(), whole.ok());
        folder.select("--trees 30 --checkpoint c").meets(&[Refuses("other data")]);

        let results = whole.results();
        assert_eq!(results.minimal.as_ref().unwrap().steps.len(), accepted.len(), "{question}");
        let command = results.command().replace("FILE", "t.csv --format json").replace("SETS", "s.gmt");
        assert_eq!(folder.shell(&command).ok(), whole.ok());
        folder.run("report r.json --data t.csv --out again.html").ok();
        assert_eq!(folder.read("again.html"), folder.read("first.html"));
        assert!(folder.read("first.html").contains("SHAP values of a"));
        assert!(folder.run("subset r.json t.csv --out -").ok().starts_with("a,"));
    }
}

#[test]
fn a_checkpoint_knows_the_covariates_from_kept_columns() {
    let folder = Folder::with(confounded());
    folder.select("--keep age --trials 2 --checkpoint c").ok();
    folder.select("--adjust age --trials 2 --checkpoint c").meets(&[Refuses("the covariates")]);
}

#[test]
fn directions_tell_rises_from_falls_and_bends() {
    let target = |row| {
        let x = |stream| uniform(stream, row) - 0.5;
        10.0 * x(0) - x(1) + 6.0 * x(2).powi(2) + 0.3 * x(3)
    };
    let table = Table::new(600).with("a", |row| uniform(0, row)).with("weak", |row| uniform(1, row));
    let results =
        check(table.with("bends", |row| uniform(2, row)).noise(2).with("y", target), "", &[]).results();
    let directions: Vec<_> = results.features.iter().map(|feature| feature.direction).collect();
    assert_eq!(
        directions,
        [Some(Direction::Higher), Some(Direction::Lower), Some(Direction::Neither), None, None]
    );
    assert!(results.to_csv().lines().nth(1).unwrap().contains(",higher,,,,,"));
}

#[test]
fn a_marker_of_a_small_class_is_credited_to_it() {
    let class = |row: usize| match row % 40 {
        0 | 1 => "small",
        2..6 => "middling",
        _ => "large",
    };
    let shifted =
        |stream, which, shift: f64| move |row| uniform(stream, row) + shift * f64::from(class(row) == which);
    let table =
        Table::new(600).with("up", shifted(0, "small", 0.6)).with("down", shifted(1, "middling", -0.6));
    let results = check(table.noise(3).with("y", class), "", &[Accepts(&["up", "down"])]).results();
    let (up, down) = (feature(&results, "up"), feature(&results, "down"));
    assert_eq!((up.marks.as_deref(), up.direction), (Some("small"), Some(Direction::Higher)));
    assert_eq!((down.marks.as_deref(), down.direction), (Some("middling"), Some(Direction::Lower)));
    assert!(results.to_table().contains("share of y = small higher"));
    let [large, middling, small] = up.class_importance[..] else { panic!("there are three classes") };
    assert!(small > large.max(middling), "{:?}", up.class_importance);
}
