//! The factors of a design. Each run draws every factor's level independently, so that no combination is left out
//! for not having occurred to us.

use shadowsel::forest::Random;

pub const FACTORS: &[(&str, &[&str])] = &[
    ("rule", &["default", "fdr", "strict"]),
    ("rows", &["120", "400", "1500"]),
    ("row order", &["sorted", "shuffled"]),
    (
        "target",
        &[
            "number",
            "two classes",
            "rare class",
            "three classes",
            "seven grades",
            "survival",
            "late entry",
            "two targets",
        ],
    ),
    ("location", &["0", "100"]),
    ("errors", &["normal", "skewed", "growing", "on a log scale"]),
    ("covariates", &["none", "normal", "skewed", "outlier", "missing cells", "levels and flags", "five"]),
    ("their effect", &["line", "steep line", "curve", "step", "product"]),
    ("groups", &["none", "pairs", "balanced", "unequal", "twelve"]),
    ("within groups", &["intercepts", "waves", "memory", "constant target"]),
    ("strata", &["none", "of four rows", "around groups", "across groups", "within groups", "two columns"]),
    ("weights", &["none", "mild", "heavy"]),
    ("columns", &["generated", "real", "counted flags"]),
    ("sets", &["none", "some"]),
];

/// A level for each of the [`FACTORS`].
pub struct Levels(Vec<&'static str>);

impl Levels {
    pub fn draw(random: &mut Random) -> Self {
        // The absence of a structure comes more often, or hardly any run would have one structure alone.
        let level = |(_, levels): &(&str, &[&'static str])| match levels[0] == "none" && random.unit() < 0.25
        {
            true => levels[0],
            false => levels[random.below(levels.len())],
        };
        Self(FACTORS.iter().map(level).collect())
    }

    pub fn of(&self, factor: &str) -> &'static str {
        self.0[FACTORS.iter().position(|(name, _)| *name == factor).expect("it is one of the factors")]
    }
}

impl std::fmt::Display for Levels {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let named = FACTORS.iter().zip(&self.0).map(|((factor, _), level)| format!("{factor}: {level}"));
        out.write_str(&Vec::from_iter(named).join("; "))
    }
}
