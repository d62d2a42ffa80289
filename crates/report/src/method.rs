//! What decided a selection, and what kept a feature out.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// How a selection decided. The classic methods know only the model's scores, and the others have the scans too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Boruta's two binomial tests of the hits. It has no error rate.
    #[default]
    Classic,
    /// The max-T test of `--strict`, in which each trial is one permutation.
    ClassicStrict,
    /// The rule of `--fdr`: a q-value within the limit is accepted, whatever the hits.
    ClassicFdr,
    /// The binomial tests, among the features whose q-values are within the limit.
    HitsAndQValue,
    /// The binomial tests, with q-values only for the reader. It has no error rate.
    HitsAlone,
    /// The rule of `--fdr`.
    Fdr,
    /// The max-T test of `--strict`.
    Strict,
}

/// A method's test, whatever its evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    /// The binomial tests of the hits.
    Binomial,
    /// The max-T permutation test.
    MaxT,
    /// A limit on the q-values.
    Fdr,
}

impl Method {
    /// Its test.
    pub fn rule(self) -> Rule {
        match self {
            Self::Classic | Self::HitsAndQValue | Self::HitsAlone => Rule::Binomial,
            Self::ClassicStrict | Self::Strict => Rule::MaxT,
            Self::ClassicFdr | Self::Fdr => Rule::Fdr,
        }
    }

    /// Whether it has no q-values, so that the hits on one metric say all.
    pub(crate) fn has_only_hits(self) -> bool {
        matches!(self, Self::Classic | Self::ClassicStrict)
    }
}

/// Why a feature is not accepted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// It has one value, and was not tested.
    Constant,
    /// It has one value in each stratum, and was not tested.
    ConstantWithinStrata,
    /// It beat the shadows too seldom.
    Hits,
    /// Its q-value is too high or, under the strict rule, its adjusted p-value.
    QValue,
    /// It passes only if the rows are taken to be independent.
    Dependence,
}

impl Reason {
    /// The word that JSON and CSV use.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Constant => "constant",
            Self::ConstantWithinStrata => "constant-within-strata",
            Self::Hits => "hits",
            Self::QValue => "q-value",
            Self::Dependence => "dependence",
        }
    }

    /// Whether the feature took part in no trial for it.
    pub fn precludes_a_test(self) -> bool {
        matches!(self, Self::Constant | Self::ConstantWithinStrata)
    }
}

/// A method takes two keys in JSON. The first results have only the rule.
#[derive(Serialize, Deserialize)]
struct Stored {
    rule: Rule,
    method: Option<Method>,
}

pub(crate) fn serialize<S: Serializer>(method: &Method, serializer: S) -> Result<S::Ok, S::Error> {
    Stored { rule: method.rule(), method: Some(*method) }.serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Method, D::Error> {
    let Stored { rule, method } = Stored::deserialize(deserializer)?;
    Ok(method.unwrap_or(match rule {
        Rule::Binomial => Method::Classic,
        Rule::MaxT => Method::ClassicStrict,
        Rule::Fdr => Method::ClassicFdr,
    }))
}
