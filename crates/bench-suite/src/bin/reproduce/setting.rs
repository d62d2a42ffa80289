//! What the experiments share: the tables, and how large a run is.

use std::path::Path;

use anyhow::Result;
use shadowsel::{CrossValidation, Data, ImportanceChoice, PresetChoice, ScoreChoice, Selector};
use shadowsel_bench_suite::{Dataset, madelon};

pub struct Setting {
    pub quick: bool,
    pub madelon: Dataset,
    pub is_real_madelon: bool,
}

impl Setting {
    pub fn new(quick: bool, madelon_file: Option<&Path>) -> Result<Self> {
        let madelon = match madelon_file {
            Some(path) => Dataset::real_madelon(path)?.filter(|row| !quick || row < 600),
            None if quick => {
                let mut table = madelon(800, 0);
                table.columns.truncate(100);
                table.into()
            }
            None => madelon(4400, 0).into(),
        };
        Ok(Self { quick, madelon, is_real_madelon: madelon_file.is_some() })
    }

    pub fn size<T>(&self, quick: T, full: T) -> T {
        if self.quick { quick } else { full }
    }

    /// Our defaults, cut down in a quick run.
    pub fn defaults(&self) -> Selector {
        Selector::new().trees(self.size(Some(40), None)).trials(self.size(Some(30), None))
    }

    /// The article's BorutaShap with our forest: a contest on mean |SHAP| alone.
    pub fn classic(&self) -> Selector {
        self.defaults().importance(ImportanceChoice::Shap)
    }

    /// The article's method with our forest, and then with the forest and rule of its package, each with a name.
    pub fn both_ways(&self) -> [(&'static str, Selector); 2] {
        [("classic", self.classic()), ("preset", self.classic().preset(PresetChoice::BorutaShap))]
    }

    /// [Both ways](Self::both_ways), and then our defaults.
    pub fn all_ways(&self) -> [(&'static str, Selector); 3] {
        let [classic, preset] = self.both_ways();
        [classic, preset, ("defaults", self.defaults())]
    }
}

/// The complete rows, which the article's author used.
pub fn ozone() -> Result<Dataset> {
    let table = Dataset::read("datasets/ozone.csv", Some("V4"))?;
    Ok(table.filter(|row| table.columns.iter().all(|column| !column[row].is_nan())))
}

/// Cross-validation by accuracy or R², so that higher is always better.
pub fn validation(data: &Data) -> CrossValidation {
    CrossValidation::new().score(if data.classes().is_empty() {
        ScoreChoice::R2
    } else {
        ScoreChoice::Accuracy
    })
}
