//! The overrides for reading a table, which a result records so that other commands read it alike.

use std::path::{Path, PathBuf};

use crate::Results;
use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, value_parser};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use shadowsel_table::{DateOrder, DecimalMark, Reader, Source};

use crate::cli::lists;

/// A result holds no paths, so this stands for the second file.
const LABELS: &str = "LABELS";

#[derive(Args, Default, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
#[serde(default, rename_all = "kebab-case")]
pub struct Reading {
    /// The character between cells, or tab [default: detected]
    #[arg(long, value_name = "CHAR")]
    delimiter: Option<String>,
    /// The text's encoding, such as windows-1252 [default: UTF-8, or as a byte-order mark says]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// A workbook's sheet, by name or number [default: the first visible one with a table]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// The line of the header, from 1 [default: detected]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    header_line: Option<u64>,
    /// The first row is data; columns are named V1, V2 and so on
    #[arg(long)]
    no_header: bool,
    /// More spellings of a missing value, as a comma list
    #[arg(long, value_name = "TEXTS", allow_hyphen_values = true)]
    na: Vec<String>,
    /// The decimal mark, where numbers such as 1,234 leave it open
    #[arg(long, value_name = "MARK")]
    decimal: Option<Decimal>,
    /// The order in dates such as 01/02/2024
    #[arg(long, value_name = "ORDER")]
    dates: Option<Dates>,
    /// Features are in rows, and the header names the samples
    #[arg(long)]
    transpose: bool,
    /// A second table with the target and other columns, joined on the rows' IDs
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub labels: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Decimal {
    Point,
    Comma,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Dates {
    DayFirst,
    MonthFirst,
}

impl Reading {
    /// Opens a table, and reads none of it yet.
    pub fn open(&self, path: &Path) -> Result<Reader> {
        let mut reader = Reader::new(Source::open(path)?).transpose(self.transpose).no_header(self.no_header);
        reader = reader.na(self.na.iter().flat_map(|list| lists::split(list)));
        if let Some(labels) = &self.labels {
            ensure!(labels != path, "--labels must name a second file, not the table itself");
            reader = reader.labels(Source::open(labels)?);
        }
        let decimal = self.decimal.map(|mark| match mark {
            Decimal::Point => DecimalMark::Point,
            Decimal::Comma => DecimalMark::Comma,
        });
        let dates = self.dates.map(|order| match order {
            Dates::DayFirst => DateOrder::DayFirst,
            Dates::MonthFirst => DateOrder::MonthFirst,
        });
        reader = self.delimiter.iter().fold(reader, Reader::delimiter);
        reader = self.encoding.iter().fold(reader, Reader::encoding);
        reader = self.sheet.iter().fold(reader, Reader::sheet);
        reader = self.header_line.into_iter().fold(reader, Reader::header_line);
        reader = decimal.into_iter().fold(reader, Reader::decimal);
        Ok(dates.into_iter().fold(reader, Reader::dates))
    }

    pub fn record(&self, results: &mut Results) {
        results.settings.extend(self.given());
        if self.labels.is_some() {
            results.settings.insert("labels".to_owned(), json!(LABELS));
        }
    }

    /// Fills in what was not given from what the result records.
    pub fn or_recorded(self, results: &Results) -> Result<Self> {
        let mut settings = results.settings.clone();
        settings.extend(self.given());
        let recorded =
            serde_json::from_value(settings.into()).context("the result's settings are damaged")?;
        Ok(Self { labels: self.labels, ..recorded })
    }

    /// Whether the result was made with a second file, which is not given now.
    pub fn lacks_labels(&self, results: &Results) -> bool {
        self.labels.is_none() && results.settings.contains_key("labels")
    }

    fn given(&self) -> Map<String, Value> {
        let Value::Object(mut flags) = json!(self) else { unreachable!("a struct becomes an object") };
        flags.retain(|_, value| ![json!(null), json!(false), json!([])].contains(value));
        flags
    }
}
