use shadowsel::report::BinValues;
use shadowsel::{BinnedColumn, Column, Data, Decision, Labels, Results};

use super::tables::{feature, planted, quick, uniform};

fn accepting(data: &Data, names: &[&str]) -> Results {
    let mut results = quick().start(data).unwrap().results();
    let named = results.features.iter_mut().filter(|feature| names.contains(&feature.name.as_str()));
    named.for_each(|feature| feature.decision = Decision::Accepted);
    results
}

#[test]
fn twins_are_grouped_and_a_curve_follows_its_true_effect() {
    let data = planted(800, None).build().unwrap();
    let results = accepting(&data, &["a", "twin", "b"]);
    let details = data.details(&results, Some(1), &()).unwrap();
    assert_eq!(details, data.details(&results, Some(3), &()).unwrap());

    let groups = details.correlated.unwrap();
    assert!(groups.len() == 1 && groups[0].features == ["a", "twin"] && groups[0].correlation > 0.99);
    let validation = details.validation.unwrap();
    assert!(validation.selected < 0.15 && validation.all < 0.2 && !validation.higher_is_better);

    // The SHAP value of an independent, additive term is the term less its mean.
    let effect = &details.effects[2];
    assert!(effect.feature == "b" && effect.bins.len() > 10);
    for (bin, mean) in effect.bins.iter().zip(&effect.outputs[0].means) {
        let BinValues::Number(b) = bin.values else { panic!("{bin:?}") };
        assert!((mean - (b - 0.5)).abs() < 0.1, "{mean} at {b}");
    }
    assert_eq!(effect.outputs[0].histogram.iter().sum::<usize>(), 800);
}

#[test]
fn each_output_names_its_class() {
    for (count, classes) in [(2, &["c1"][..]), (3, &["c0", "c1", "c2"])] {
        let data = planted(300, Some(count)).build().unwrap();
        let effects = data.details(&accepting(&data, &["a"]), None, &()).unwrap().effects;
        assert_eq!(effects[0].outputs.iter().map(|output| &output.class).collect::<Vec<_>>(), classes);
        let highest = &effects[0].outputs.last().unwrap().means;
        assert!(highest[0] < 0.0 && highest[highest.len() - 1] > 0.0);
    }
}

#[test]
fn no_row_stands_alone() {
    let mut income = uniform(200, 5);
    (income[0], income[1]) = (123_456.0, f64::NAN);
    let town =
        |row: usize| Some(if row < 12 { format!("hamlet {row}") } else { format!("city {}", row % 2) });
    let town = BinnedColumn::new("town", &Column::Categories(Labels::new((0..200).map(town))));
    let data = planted(200, None).features([feature("income", income), town]).build().unwrap();
    let effects = data.details(&accepting(&data, &["income", "town"]), None, &()).unwrap().effects;

    assert!(effects.iter().flat_map(|effect| &effect.bins).all(|bin| bin.rows >= 10));
    assert!(effects[0].bins.iter().all(|bin| matches!(bin.values, BinValues::Number(x) if x < 100_000.0)));
    let levels = ["city 0", "city 1", "other levels"].map(|level| BinValues::Level(level.into()));
    assert_eq!(effects[1].bins.iter().map(|bin| bin.values.clone()).collect::<Vec<_>>(), levels);
}

#[test]
fn another_table_is_refused_and_an_empty_selection_is_not() {
    let data = planted(50, None).build().unwrap();
    let results = accepting(&data, &[]);
    let details = data.details(&results, None, &()).unwrap();
    assert!(
        details.effects.is_empty() && details.validation.is_some_and(|scores| scores.all < scores.selected)
    );

    let refusal = |data: Data| data.details(&results, None, &()).unwrap_err().to_string();
    let without_b = ["a", "twin", "noise"].map(|name| feature(name, uniform(50, 1)));
    let other = Data::builder("y", Column::Numbers(uniform(50, 2))).features(without_b);
    assert!(refusal(other.build().unwrap()).contains("\"b\""));
    assert!(refusal(planted(50, Some(2)).build().unwrap()).contains("target"));
}

#[test]
fn counts_keep_their_values_and_every_accepted_column_has_an_effect() {
    let counts = feature("count", (0..200).map(|row| [0.0, 1.0, 2.0, 7.0][row % 4]).collect());
    let names: Vec<String> = (0..120).map(|index| format!("x{index}")).collect();
    let others = names.iter().zip(10..).map(|(name, seed)| feature(name, uniform(200, seed)));
    let data = planted(200, None).features(others.chain([counts])).build().unwrap();
    let accepted: Vec<&str> = names.iter().map(String::as_str).chain(["count"]).collect();
    let details = data.details(&accepting(&data, &accepted), None, &()).unwrap();

    assert!(details.effects.len() == 121 && !details.is_other_table);
    let values: Vec<_> = details.effects[120].bins.iter().map(|bin| bin.values.clone()).collect();
    assert_eq!(values, [0.0, 1.0, 2.0, 7.0].map(BinValues::Number));
}

#[test]
fn the_pair_that_acts_together_is_the_strongest() {
    let [a, b, c] = [1, 2, 3].map(|seed| uniform(1500, seed));
    let y = (0..1500).map(|row| 8.0 * (a[row] - 0.5) * (b[row] - 0.5) + c[row]).collect();
    let features = [("c", c), ("<a>", a), ("b", b)].map(|(name, values)| feature(name, values));
    let data = Data::builder("y", Column::Numbers(y)).features(features).build().unwrap();
    let results = accepting(&data, &["<a>", "b", "c"]);
    let details = data.details(&results, None, &()).unwrap();
    let [first, second, _] = &details.pairs[..] else { panic!("{:?}", details.pairs) };
    // The product has a mean size of 1/2, and the third column of 1/4.
    assert!(!first.features.contains(&"c".to_owned()) && (0.5..0.7).contains(&first.together), "{first:?}");
    assert!(second.together < 0.1 && first.alone.iter().all(|&alone| alone < 0.1));
    let page = results.to_html(Some(&details));
    assert!(page.contains("it is not a test") && !page.contains("<a>"));
}
