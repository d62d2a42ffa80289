//! Changes to a table that must change no clear-cut decision, on designs that are drawn from a seed.

use shadowsel::forest::Random;
use shadowsel::{Column, Data, Decision, Labels, Results, Selector};

use crate::{Table, select};

const ROWS: usize = 240;
/// Each combination of covariate, groups and strata, for a number, classes and a survival time.
const SEEDS: u64 = 24;

#[derive(Clone)]
struct Study {
    features: Vec<(String, Column)>,
    y: Column,
    event: Option<Column>,
    covariate: Option<Vec<f64>>,
    groups: Option<Column>,
    strata: Vec<Column>,
}

impl Study {
    /// `cause` acts on the target. The others follow whatever structure there is, and add nothing to it.
    fn draw(seed: u64) -> Self {
        let mut table = Table::new(ROWS, seed);
        let [is_adjusted, is_grouped, is_stratified] = [1, 2, 4].map(|bit| seed & bit != 0);
        let (covariate, cause) = (table.normals(), table.add_normal("cause"));
        let structured = |table: &mut Table| {
            let (by_group, by_stratum) = (table.normals(), table.normals());
            table.around(0.7, |row| {
                f64::from(is_adjusted) * covariate[row]
                    + f64::from(is_grouped) * by_group[row / 4]
                    + f64::from(is_stratified) * by_stratum[row % 3]
            })
        };
        for index in 0..4 {
            let follower = structured(&mut table);
            table.add(&format!("follower{index}"), follower);
        }
        let latent =
            Vec::from_iter(structured(&mut table).iter().zip(cause).map(|(rest, cause)| rest + 1.5 * cause));
        let numbers = |value: &dyn Fn(usize) -> f64| Column::Numbers((0..ROWS).map(value).collect());
        let class =
            |value: &f64| Some(["a", "b", "c"][usize::from(*value > -1.0) + usize::from(*value > 1.0)]);
        Self {
            y: match seed / 8 {
                0 => numbers(&|row| latent[row]),
                1 => Column::Categories(Labels::new(latent.iter().map(class))),
                _ => numbers(&|row| (-latent[row]).exp().min(3.0)),
            },
            event: (seed / 8 == 2).then(|| numbers(&|row| f64::from((-latent[row]).exp() < 3.0))),
            groups: is_grouped.then(|| numbers(&|row| (row / 4) as f64)),
            strata: Vec::from_iter(is_stratified.then(|| numbers(&|row| (row % 3) as f64))),
            covariate: is_adjusted.then_some(covariate),
            features: table.columns,
        }
    }

    fn select(&self) -> Results {
        let (mut builder, mut features) = (Data::builder("y", self.y.clone()), self.features.clone());
        if let Some(covariate) = &self.covariate {
            builder = builder.adjust(["covariate"]);
            features.push(("covariate".to_owned(), Column::Numbers(covariate.clone())));
        }
        if let Some(event) = &self.event {
            builder = builder.event("event", event.clone());
        }
        if let Some(groups) = &self.groups {
            builder = builder.groups("groups", groups.clone());
        }
        for strata in &self.strata {
            builder = builder.strata("strata", strata.clone());
        }
        let binner = builder.binner();
        let features = features.iter().map(|(name, column)| binner.feature(name, column));
        select(Selector::new().trees(5).threads(1), builder.features(features))
    }

    fn with_other_units_or_class_names(mut self) -> Self {
        self.y = match self.y {
            Column::Numbers(values) => {
                Column::Numbers(values.iter().map(|value| 5000.0 + 40.0 * value).collect())
            }
            classes => {
                let name = |&code: &u32| Some(["mid", "top", "low"][code as usize]);
                Column::Categories(Labels::new(classes.into_labels().codes().iter().map(name)))
            }
        };
        self
    }

    fn with_skewed_covariate(mut self) -> Self {
        self.covariate.iter_mut().flatten().for_each(|value| *value = (-2.0 * *value).exp());
        self
    }

    fn reordered(mut self) -> Self {
        let mut order: Vec<u32> = (0..ROWS as u32).collect();
        Random::new(0).shuffle(&mut order);
        let features = self.features.iter_mut().map(|(_, column)| column);
        for column in features
            .chain([&mut self.y])
            .chain(&mut self.event)
            .chain(&mut self.groups)
            .chain(&mut self.strata)
        {
            *column = column.take(&order);
        }
        self.covariate = self.covariate.map(|values| order.iter().map(|&row| values[row as usize]).collect());
        self
    }

    fn with_constant_stratum(mut self) -> Self {
        self.strata.push(Column::Numbers(vec![7.0; ROWS]));
        self
    }
}

#[test]
fn no_clear_cut_decision_changes() {
    type Change = fn(Study) -> Study;
    let changes: [(&str, Change); 4] = [
        ("units or names", Study::with_other_units_or_class_names),
        ("a skewed covariate", Study::with_skewed_covariate),
        ("the rows' order", Study::reordered),
        ("a constant stratum", Study::with_constant_stratum),
    ];
    let mut clear_rejections = 0;
    for seed in 0..SEEDS {
        let study = Study::draw(seed);
        let before = study.select();
        assert_eq!(before.features[0].decision, Decision::Accepted, "seed {seed}");
        for (name, change) in changes {
            for (old, new) in before.features.iter().zip(change(study.clone()).select().features) {
                let is_clear_cut =
                    old.decision != Decision::Tentative && !(0.02..0.3).contains(&old.q_value.unwrap());
                let [was_accepted, is_accepted] = [old, &new].map(|it| it.decision == Decision::Accepted);
                assert!(
                    !is_clear_cut || was_accepted == is_accepted,
                    "{name} changed {}, seed {seed}",
                    old.name
                );
                clear_rejections += usize::from(is_clear_cut && old.decision == Decision::Rejected);
            }
        }
    }
    assert!(clear_rejections > 300, "{clear_rejections} of 384");
}
