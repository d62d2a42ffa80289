//! Writing and reading the JSON format.

use std::collections::HashSet;
use std::io;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::ser::Formatter;

use crate::text::{is_unsafe, quoted, shortened};
use crate::{Decision, Feature, Method, Reason, Results, Rule};

/// Text that is not a usable result.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum ReadError {
    #[error("the result is empty or cut off; copy it again, or save it again with `select --save`")]
    CutOff,
    #[error("this is not a shadowsel result ({0}); give a file written by `select --save`")]
    NotAResult(String),
    #[error(
        "the result has format version {found}, and this program reads up to version {}; update shadowsel",
        Results::FORMAT_VERSION
    )]
    NewerVersion { found: u64 },
    #[error("the result is damaged: {0}; save it again with `select --save`")]
    Damaged(String),
}

impl Results {
    /// The result as JSON, with one line for each feature and a final newline.
    pub fn to_json(&self) -> String {
        let mut bytes = Vec::new();
        let mut serializer = serde_json::Serializer::with_formatter(&mut bytes, Outline::default());
        self.serialize(&mut serializer).expect("plain data always serialises to memory");
        bytes.push(b'\n');
        String::from_utf8(bytes).expect("serde_json writes UTF-8")
    }

    /// Reads and checks a result. Unknown keys are ignored.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, ReadError> {
        let json = json.as_ref();
        // The version comes first, since a newer format may have any shape.
        let header = Header::read(json)?;
        if header.format_version > Self::FORMAT_VERSION {
            return Err(ReadError::NewerVersion { found: header.format_version });
        }
        // Saved models have a format_version too.
        if header.rule.is_none() {
            return Err(ReadError::NotAResult("it names no decision rule".into()));
        }
        let mut results: Self =
            serde_json::from_slice(json).map_err(|error| ReadError::Damaged(describe(error)))?;
        results.check().map_err(ReadError::Damaged)?;
        if header.method.is_none() {
            results.upgrade();
        }
        Ok(results)
    }

    /// The first results named only their rule, and gave a reason only for a feature that was not tested.
    fn upgrade(&mut self) {
        if !self.evidence.is_empty() {
            self.method = match self.method.rule() {
                Rule::Binomial if self.q_limit.is_some() => Method::HitsAndQValue,
                Rule::Binomial => Method::HitsAlone,
                Rule::MaxT => Method::Strict,
                Rule::Fdr => Method::Fdr,
            };
        }
        for feature in self.features.iter_mut().filter(|feature| feature.decision != Decision::Accepted) {
            let misses_limit =
                self.q_limit.zip(feature.q_value).is_some_and(|(limit, q_value)| q_value > limit);
            let is_unsure = misses_limit || self.method == Method::Strict;
            feature.reason.get_or_insert(if is_unsure { Reason::QValue } else { Reason::Hits });
        }
    }

    fn check(&self) -> Result<(), String> {
        if !self.shadows.is_empty() && self.shadows.len() != self.trials {
            return Err(format!("it has {} trials but shadows for {}", self.trials, self.shadows.len()));
        }
        if self.q_limit.is_some_and(|limit| !(0.0..=1.0).contains(&limit)) {
            return Err("its limit on q-values is outside 0 to 1".into());
        }
        let mut names = HashSet::new();
        for feature in &self.features {
            let fault =
                if names.insert(&feature.name) { self.fault_of(feature) } else { Some("appears twice") };
            if let Some(fault) = fault {
                return Err(format!("feature {} {fault}", quoted(&feature.name)));
            }
        }
        Ok(())
    }

    fn fault_of(&self, feature: &Feature) -> Option<&'static str> {
        let shares = [Some(feature.hit_p_value), feature.adjusted_p_value, feature.stability];
        if feature.hits > feature.trials {
            Some("has more hits than trials")
        } else if feature.trials.max(feature.history.len()) > self.trials {
            Some("has more trials than the run")
        } else if ![0, self.classes.len()].contains(&feature.class_importance.len()) {
            Some("does not have one importance for each class")
        } else if ![0, self.targets.len()].contains(&feature.target_importance.len()) {
            Some("does not have one importance for each target")
        } else if shares.into_iter().flatten().any(|share| !share.is_nan() && !(0.0..=1.0).contains(&share)) {
            Some("has a p-value or stability outside 0 to 1")
        } else if feature.q_value.is_some_and(|q_value| !(0.0..=1.0).contains(&q_value)) {
            Some("has a q-value outside 0 to 1")
        } else if feature.scan_hits.len() > feature.hits {
            Some("has more hits from scans than hits in all")
        } else if feature.scan_hits.iter().any(|&trial| trial >= self.trials) {
            Some("has a hit in a trial that did not run")
        } else {
            None
        }
    }
}

/// The keys that tell a result from other JSON.
#[derive(Deserialize)]
struct Header {
    format_version: u64,
    rule: Option<IgnoredAny>,
    method: Option<IgnoredAny>,
}

impl Header {
    fn read(json: &[u8]) -> Result<Self, ReadError> {
        if json.trim_ascii_start().first().is_some_and(|&first| first != b'{') {
            return Err(ReadError::NotAResult("it is not a JSON object".into()));
        }
        serde_json::from_slice(json).map_err(|error| {
            // Skipping a value, as this type does, takes a cut inside a number for bad syntax.
            match serde_json::from_slice::<serde_json::Value>(json) {
                Err(error) if error.is_eof() => ReadError::CutOff,
                _ => ReadError::NotAResult(describe(error)),
            }
        })
    }
}

/// The parser's message quotes the file, which may hold anything at any length.
fn describe(error: serde_json::Error) -> String {
    shortened(&error.to_string(), 200)
}

/// Indents the two outer levels and packs the rest, so that a feature takes one line.
#[derive(Default)]
struct Outline {
    depth: usize,
    is_empty: bool,
}

impl Outline {
    const INDENTED_LEVELS: usize = 2;

    fn open<W: ?Sized + io::Write>(&mut self, writer: &mut W, bracket: &[u8]) -> io::Result<()> {
        self.depth += 1;
        self.is_empty = true;
        writer.write_all(bracket)
    }

    fn item<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.is_empty = false;
        if !first {
            writer.write_all(b",")?;
        }
        self.new_line(writer, self.depth)
    }

    fn close<W: ?Sized + io::Write>(&mut self, writer: &mut W, bracket: &[u8]) -> io::Result<()> {
        if !std::mem::take(&mut self.is_empty) {
            self.new_line(writer, self.depth - 1)?;
        }
        self.depth -= 1;
        writer.write_all(bracket)
    }

    fn new_line<W: ?Sized + io::Write>(&self, writer: &mut W, indent: usize) -> io::Result<()> {
        if self.depth > Self::INDENTED_LEVELS { Ok(()) } else { write!(writer, "\n{:1$}", "", 2 * indent) }
    }
}

impl Formatter for Outline {
    fn begin_array<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, b"[")
    }

    fn begin_array_value<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.item(writer, first)
    }

    fn end_array<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, b"]")
    }

    fn begin_object<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.open(writer, b"{")
    }

    fn begin_object_key<W: ?Sized + io::Write>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.item(writer, first)
    }

    fn begin_object_value<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(if self.depth > Self::INDENTED_LEVELS { b":" } else { b": " })
    }

    fn end_object<W: ?Sized + io::Write>(&mut self, writer: &mut W) -> io::Result<()> {
        self.close(writer, b"}")
    }

    /// JSON goes to terminals too, so characters that steer one are escaped. They read back unchanged.
    fn write_string_fragment<W: ?Sized + io::Write>(&mut self, writer: &mut W, text: &str) -> io::Result<()> {
        if text.bytes().all(|byte| byte.is_ascii_graphic()) {
            return writer.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|letter| match is_unsafe(letter) {
            true => write!(writer, "\\u{:04x}", u32::from(letter)),
            false => writer.write_all(letter.encode_utf8(&mut [0; 4]).as_bytes()),
        })
    }
}
