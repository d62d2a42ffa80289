//! `fixtures/record.py` wrote the answers.

use serde::de::DeserializeOwned;
use shadowsel_scan::{Codes, Pairs, Shuffles, Target, normal_scores};

use crate::{alone, assert_close, plain};

fn recorded<T: DeserializeOwned>(key: &str) -> T {
    let mut fixture: serde_json::Value = serde_json::from_str(include_str!("fixtures/scipy.json")).unwrap();
    serde_json::from_value(fixture[key].take()).unwrap()
}

fn columns() -> Vec<Codes> {
    let cells = recorded::<Vec<Vec<u8>>>("columns").into_iter().zip(recorded::<Vec<bool>>("is_categorical"));
    cells
        .map(|(cells, is_level)| if is_level { Codes::categorical(cells) } else { Codes::ordered(cells) })
        .collect()
}

#[test]
fn normal_scores_share_ranks_among_ties() {
    let values: Vec<f64> = columns()[0].cells().iter().copied().map(f64::from).collect();
    assert_close(&normal_scores(&values), &recorded::<Vec<f64>>("normal_scores"), 1e-7);
}

#[test]
fn columns_alone_score_as_in_correlation_anova_and_contingency_tests() {
    let targets = [
        (Target::numbers(recorded("number")).unwrap(), "against_number"),
        (Target::classes(recorded("halves")).unwrap(), "against_halves"),
    ];
    for (target, key) in targets {
        assert_close(alone(&columns(), &plain(&target), 0).observed(), &recorded::<Vec<f64>>(key), 1e-4);
    }
}

/// Pearson's statistic would give 100 for the last of these, where the exact score is 26.
#[test]
fn a_rare_flag_that_meets_a_rare_class_scores_near_fishers_exact_test() {
    let response = plain(&Target::classes((0..4000).map(|row| u32::from(row < 80)).collect()).unwrap());
    let flag = |met: usize| {
        Codes::ordered((0..4000).map(|row| 1 + u8::from((80 - met..120 - met).contains(&row))).collect())
    };
    let flags: Vec<Codes> = (3..13).map(flag).collect();
    assert_close(alone(&flags, &response, 0).observed(), &recorded::<Vec<f64>>("exact_rare"), 0.1);
}

#[test]
fn pairs_score_as_least_squares_does() {
    let columns: Vec<Codes> =
        recorded::<Vec<Vec<u8>>>("few_valued").into_iter().map(Codes::ordered).collect();
    let (expected, columns): (Vec<Vec<f64>>, _) = (recorded("pairs"), Vec::from_iter(&columns));
    let response = plain(&Target::classes(recorded("sides")).unwrap());
    let scan = |pairs: Pairs| pairs.scan(&columns, &response, Shuffles::new(9, 0)).unwrap();

    for (anchor, expected) in expected.iter().enumerate() {
        let found = scan(Pairs::new().with_anchors(vec![anchor]));
        let mut expected = expected.clone();
        expected[anchor] = expected.iter().copied().fold(0.0, f64::max);
        assert_close(found.scan().observed(), &expected, 1e-3);
        assert_eq!(found.pairs(), columns.len() - 1);
    }
    let all = scan(Pairs::new());
    let best: Vec<f64> = expected.iter().map(|scores| scores.iter().copied().fold(0.0, f64::max)).collect();
    assert_close(all.scan().observed(), &best, 1e-3);
    assert_eq!((all.partners()[0], all.partners()[3], all.pairs(), all.rows()), (Some(3), Some(0), 28, 240));
    assert_eq!(all.scan().shuffled().len(), 9);
}
